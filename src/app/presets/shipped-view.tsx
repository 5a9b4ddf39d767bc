import type { JSX } from "preact";
import type { Route } from "../frame/router.ts";
import { shippedHref, shippedNames } from "../results/shipped.ts";
import { PresetPage } from "./preset-page.tsx";

/** A folder of results/ that has no view of its own. */
export default function ShippedView({ rest: name }: Route): JSX.Element {
  if (!shippedNames.includes(name)) {
    return (
      <>
        <h1>No such results</h1>
        <p class="lede">These are shipped:</p>
        <ul>
          {shippedNames.map((shipped) => (
            <li key={shipped}>
              <a href={shippedHref(shipped)}>{shipped}</a>
            </li>
          ))}
        </ul>
      </>
    );
  }
  return (
    <PresetPage
      key={name}
      preset={name}
      title={`Shipped results: ${name}`}
      action="Run this plan here"
      cost="You can close the tab and come back."
    >
      What the preset <code>{name}</code> gave. Your browser can compute every figure again.
    </PresetPage>
  );
}
