import type { JSX } from "preact";
import { href } from "../frame/router.ts";
import { PresetPage } from "./preset-page.tsx";

export default function WorstCase(): JSX.Element {
  return (
    <PresetPage
      preset="worst-case"
      title="The worst replay that a search can find"
      action="Run the searches"
      cost="Searches against each team and defense, for some minutes. You can close the tab and come back."
    >
      The attacker sends only frames that were really sent, and rehearses on a copy of the team and its
      defense. These results are exploratory.{" "}
      <a href={href("shipped/worst-case-scouts")}>Scouts has its own</a>.
    </PresetPage>
  );
}
