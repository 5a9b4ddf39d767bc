import type { JSX } from "preact";
import { PresetPage } from "./preset-page.tsx";

export default function Study(): JSX.Element {
  return (
    <PresetPage
      preset="study"
      title="The Beacon study, replicated"
      action="Run the whole study"
      cost="Trains all 40 teams from nothing, in some minutes. You can close the tab and come back."
    >
      Does replay harm a team, do anomaly monitors notice it, and what does a message authentication code
      (MAC) buy? These are our answers beside the published ones, and your browser can compute every one
      again.
    </PresetPage>
  );
}
