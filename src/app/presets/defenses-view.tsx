import type { JSX } from "preact";
import { Loaded, useAsync } from "../controls/async.tsx";
import { href } from "../frame/router.ts";
import { linkerFor } from "../inspector/linker.ts";
import { Answer } from "../results/answer.tsx";
import { loadShipped } from "../results/shipped.ts";
import { WorstCases } from "../results/worst-case.tsx";
import { PresetRun } from "./preset-page.tsx";

const NAMED = "Which defense keeps the success and still declares the replay?";

export default function Defenses(): JSX.Element {
  const searched = useAsync(() => loadShipped("worst-case"), []);
  return (
    <>
      <h1>Which defense survives the worst replay?</h1>
      <p class="lede">
        A defense is three choices: what it accepts, when it raises an alarm, and what the listener gets
        instead. Here a search attacks each one. These experiments go beyond the study, so they are
        exploratory.
      </p>
      <Loaded state={searched}>
        {(summary) => (
          <div class="results">
            <Answer summary={summary} />
            <WorstCases summary={summary} link={linkerFor({ shipped: "worst-case" }, summary)} />
          </div>
        )}
      </Loaded>
      <p>
        <a href={href("worst-case")}>See every team's replay, or run the searches here</a>.
      </p>
      <h2>{NAMED}</h2>
      <p>
        More defenses, and faulty links, against named attacks alone. A worst case below is only the worst of
        those, and an alarm counts however late it comes, so both flatter a monitor.
      </p>
      <PresetRun
        preset="defenses"
        title={NAMED}
        action="Run these experiments"
        cost="Plays the shipped teams, for some minutes. You can close the tab and come back."
      />
    </>
  );
}
