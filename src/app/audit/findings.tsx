import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { AuditSummary, LogFacts } from "../../tasks/audit/summary.ts";
import { answersOf, auditAnswer } from "../../tasks/audit/words.ts";
import { wireMonitors } from "../../detection/monitors/wire.ts";
import { detectionFigures, monitorFigures } from "../../figures/audit.ts";
import type { Chart } from "../../figures/chart.ts";
import { formatEstimate } from "../../figures/format.ts";
import { jsonText } from "../../runs/store/exports.ts";
import { useAction } from "../controls/async.tsx";
import { Segmented } from "../controls/fields.tsx";
import { Notice } from "../controls/notice.tsx";
import { saveFile } from "../controls/save-file.ts";
import { counted } from "../controls/words.ts";
import { useChoice } from "../results/choice.tsx";
import { Figure } from "../results/figure.tsx";
import { trafficLabel } from "../../evaluation/labels.ts";
import type { Finished } from "./state.ts";
import { Suspects } from "./suspects.tsx";

export function Findings({ summary, api }: Finished): JSX.Element {
  const choice = useChoice(
    "monitor",
    wireMonitors.map(({ name, label }) => ({ value: name, label })),
  );
  const monitor = choice.value;
  const overview = useMemo(() => detectionFigures(summary), [summary]);
  const detail = useMemo(() => monitorFigures(summary, monitor), [summary, monitor]);
  const saveScores = useAction(async () => saveFile("audit-scores.csv", await api.scores()));
  const falseAlarms = summary.rows.find((row) => row.measure === "false-alarm" && row.monitor === monitor);
  return (
    <>
      <h2>{summary.suspect ? "Do the monitors tell the logs apart?" : "Would your monitors notice?"}</h2>
      <p class="answer">{auditAnswer(summary)}</p>
      {summary.warnings.map(({ message }) => (
        <Notice key={message} kind="warning">
          {message}
        </Notice>
      ))}
      <div class="audit-pair">
        <div>
          <dl class="audit-answers">
            {answersOf(summary).map(({ attack, noticed, sentence }) => (
              <div key={attack}>
                <dt>{trafficLabel(attack)}</dt>
                <dd class={noticed === false ? "missed" : ""}>{sentence}</dd>
              </div>
            ))}
          </dl>
          <div class="row">
            <button type="button" onClick={() => saveFile("audit-summary.json", jsonText(summary))}>
              Save summary (JSON)
            </button>
            <button type="button" onClick={() => saveScores.run()}>
              Save scores (CSV)
            </button>
          </div>
          <Notice kind="error">{saveScores.error}</Notice>
        </div>
        <ul class="audit-notes hint">
          {[method(summary), VERDICT_RULE, ...summary.notes].map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      </div>
      <Figures charts={overview} />

      <h2>One monitor up close</h2>
      <div class="audit-pair">
        <Segmented
          label="Monitor"
          hint={`${wireMonitors.find(({ name }) => name === monitor)?.summary} False alarms on the benign test episodes: ${falseAlarms && formatEstimate(falseAlarms)}.`}
          {...choice}
        />
      </div>
      <Figures charts={detail} />
      <Suspects summary={summary} api={api} monitor={monitor} />
    </>
  );
}

const VERDICT_RULE =
  "A monitor flags an attack if its AUROC is at least 0.90, that interval lies above 0.80, and it raises an alarm on at least half of the episodes.";

function method({ benign, suspect, split }: AuditSummary): string {
  const facts = ({ name, episodes, messages }: LogFacts): string =>
    `${name} has ${counted(messages, "message")} of ${counted(benign.dims, "number")} in ${counted(episodes, "episode")}`;
  const [fit, calibration, test, donor] = [split.fit, split.calibration, split.test, split.donor].map(
    (count) => count.toLocaleString("en"),
  );
  const parts = `${facts(benign)}: ${fit} to fit the monitors, ${calibration} to set their thresholds, and ${test} to test them.`;
  return `${parts} ${suspect ? facts(suspect) : `The other ${donor} are the attacker's recordings`}.`;
}

function Figures({ charts }: { charts: Chart[] }): JSX.Element {
  return (
    <div class="audit-pair audit-figures">
      {charts.map((chart) => (
        <Figure key={chart.name} {...chart} />
      ))}
    </div>
  );
}
