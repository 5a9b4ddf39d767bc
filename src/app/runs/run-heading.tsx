import "./runs.css";
import type { ComponentChildren, JSX } from "preact";

/** For results that stand beside controls, which may have changed since. */
export function RunHeading({ name, children }: { name: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="row run-heading">
      <h2>{name}</h2>
      {children}
    </div>
  );
}
