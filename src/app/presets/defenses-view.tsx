import type { JSX } from "preact";
import { href } from "../frame/router.ts";
import { PresetPage } from "./preset-page.tsx";

export default function Defenses(): JSX.Element {
  return (
    <PresetPage
      preset="defenses"
      title="Which defense keeps the success and still declares the replay?"
      action="Run these experiments"
      cost="Plays the shipped teams, for some minutes. You can close the tab and come back."
    >
      A defense is three choices: what it accepts, when it raises an alarm, and what the listener gets
      instead. These experiments go beyond the study, so they are exploratory. A worst case is only the worst
      of these attacks: <a href={href("notebook/defenses")}>one more defeats the Consistency monitor</a>.
    </PresetPage>
  );
}
