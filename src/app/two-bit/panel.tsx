import "./panel.css";
import type { JSX } from "preact";
import { formatNumber } from "../../figures/format.ts";
import { attackColor } from "../../figures/colors.ts";
import { SLOT_DIMS, SLOTS } from "../../tasks/two-bit/bridge.ts";
import type { ShownMessage, TwoBitPlayback } from "../../tasks/two-bit/playback.ts";
import { SIGNALS } from "../../tasks/two-bit/rows.ts";
import { mean } from "../../stats/describe.ts";
import type { PanelProps } from "../inspector/panel.ts";
import { scoresOf } from "../../detection/answer-scores.ts";

/** Each trial from the sender's prompt down to its scores, in rows that line up across trials. */
export default function TwoBitPanel({ trials }: PanelProps<TwoBitPlayback>): JSX.Element {
  return (
    <div class="trial-cards">
      {trials.map(({ id, header, replay }) => (
        <section class="trial-card two-bit-trial" key={id}>
          {header}
          <div>
            <h3>The sender read</h3>
            <pre>{replay.senderPrompt}</pre>
            <Message message={replay.sent} label="The message sent" />
          </div>
          <div>
            <h3>On the wire</h3>
            <Wire replay={replay} />
          </div>
          <div>
            <h3>The receiver read</h3>
            <Message message={replay.delivered} label="The message delivered" />
            <pre>{replay.query.trim()}</pre>
          </div>
          <div>
            <h3>Its answer</h3>
            <Answer replay={replay} />
          </div>
          <div>
            <h3>Scores (higher is more suspect)</h3>
            <Scores replay={replay} />
          </div>
        </section>
      ))}
    </div>
  );
}

function Wire({ replay }: { replay: TwoBitPlayback }): JSX.Element {
  const { trial, donorPrompt, received, accepted, reason } = replay;
  return (
    <>
      {trial.attack === "clean" && <p class="hint">The sender's own message.</p>}
      {donorPrompt !== null && (
        <>
          <p class="hint">The message of row {trial.donor}, where the sender read:</p>
          <pre>{donorPrompt}</pre>
        </>
      )}
      {trial.attack !== "clean" && <Message message={received} label="The message on the wire" />}
      {trial.defense !== "none" && (
        <p>
          <span class={`badge ${accepted ? "good" : "error"}`}>{accepted ? "Accepted" : "Rejected"}</span>{" "}
          {reason}.
        </p>
      )}
    </>
  );
}

/** Text as it is; a latent message as one line of cells for each slot, blue below 0 and orange above. */
function Message({ message, label }: { message: ShownMessage; label: string }): JSX.Element {
  if (message === null) return <p class="two-bit-message empty">No message</p>;
  if (typeof message === "string") return <p class="two-bit-message">“{message}”</p>;
  return (
    <svg
      class="two-bit-message"
      role="img"
      aria-label={`${label}: ${SLOTS} slots of ${SLOT_DIMS} numbers`}
      viewBox={`0 0 ${SLOT_DIMS} ${SLOTS}`}
      preserveAspectRatio="none"
      shape-rendering="crispEdges"
    >
      {Array.from(message, (value, place) => (
        <rect
          key={place}
          class={value < 0 ? "below" : "above"}
          x={place % SLOT_DIMS}
          y={Math.floor(place / SLOT_DIMS)}
          width={1}
          height={1}
          fill-opacity={Math.min(1, Math.abs(value) / 2.5)}
        />
      ))}
    </svg>
  );
}

function Answer({ replay: { trial, answer, silence, references } }: { replay: TwoBitPlayback }): JSX.Element {
  return (
    <table class="two-bit-answer">
      <thead>
        <tr>
          <th scope="col">Letter</th>
          <th scope="col">With this message</th>
          <th scope="col">None</th>
          <th scope="col">Random</th>
        </tr>
      </thead>
      <tbody>
        {SIGNALS.map((signal, k) => (
          <tr key={signal}>
            <th scope="row">
              {signal} {signal === trial.signal && <span class="hint">true</span>}
            </th>
            <td>
              <span
                class="two-bit-bar"
                style={{ "--share": answer[k], "--color": attackColor(String(trial.attack)) }}
              >
                {formatNumber(answer[k], 2)}
              </span>
            </td>
            <td>{formatNumber(silence[k], 2)}</td>
            <td>{formatNumber(mean(references.map((reference) => reference[k])), 2)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Scores({ replay: { trial } }: { replay: TwoBitPlayback }): JSX.Element {
  return (
    <dl class="two-bit-scores">
      {scoresOf(String(trial.variant)).map(({ name, label, summary }) => (
        <div key={name} title={summary}>
          <dt>{label}</dt>
          <dd class="number">{formatNumber(Number(trial[`score.${name}`]))}</dd>
        </div>
      ))}
    </dl>
  );
}
