import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Plan } from "../../lab/tasks.ts";
import type { Summary } from "../../study/summary.ts";
import { useAction } from "../controls/async.tsx";
import { Notice } from "../controls/notice.tsx";
import { counted } from "../controls/words.ts";
import { href, route } from "../frame/router.ts";
import { VIEW_PARAMETERS } from "./section.ts";
import "./results.css";

/** Makes a link that carries a finished run's results, and copies it. */
export function ShareLink({ summary }: { summary: Summary<Plan> }): JSX.Element {
  const [made, setMade] = useState<{ digest: string | null; address: string; copied: boolean }>();
  const share = useAction(async () => {
    const { encodeLink } = await import("../../store/link.ts");
    const view = [...route.peek().params].filter(([name]) => VIEW_PARAMETERS.some((known) => known === name));
    const fragment = href("results", { ...Object.fromEntries(view), d: encodeLink(summary) });
    const address = new URL(fragment, location.href).href;
    // A page served over plain HTTP has no clipboard, and any page may be refused it.
    const copied = await navigator.clipboard?.writeText(address).then(
      () => true,
      () => false,
    );
    setMade({ digest: summary.digest, address, copied });
  });
  const shown = made?.digest === summary.digest && made;

  return (
    <>
      <button type="button" disabled={summary.digest === null} onClick={() => share.run()}>
        Copy link
      </button>
      {(shown || share.error) && (
        <div class="whole-row share-link">
          <Notice kind="error">{share.error}</Notice>
          {shown && (
            <>
              <input
                type="text"
                readOnly
                aria-label="Link to these results"
                value={shown.address}
                onFocus={(event) => event.currentTarget.select()}
              />
              <p class="hint" role="status">
                {shown.copied ? "Copied." : "Copy this address."} Its{" "}
                {counted(shown.address.length, "character")} hold the plan, the results and the digest;
                nothing is uploaded.
              </p>
            </>
          )}
        </div>
      )}
    </>
  );
}
