import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Plan } from "../../tasks/tasks.ts";
import type { Summary } from "../../tasks/summary.ts";
import { useAction } from "../controls/async.tsx";
import { copyText } from "../controls/copy-text.ts";
import { Notice } from "../controls/notice.tsx";
import { counted } from "../controls/words.ts";
import { href, route } from "../frame/router.ts";
import { VIEW_PARAMETERS } from "./section.ts";
import "./results.css";

/** Makes a link that carries a finished run's results, and copies it. */
export function ShareLink({ summary }: { summary: Summary<Plan> }): JSX.Element {
  async function fragment(): Promise<string> {
    const { encodeLink } = await import("../../runs/share/link.ts");
    const view = [...route.peek().params].filter(([name]) => VIEW_PARAMETERS.some((known) => known === name));
    return href("results", { ...Object.fromEntries(view), d: encodeLink(summary) });
  }
  return (
    <CopyLink
      about={summary.digest}
      label="Link to these results"
      holds="the plan, the results and the digest"
      fragment={fragment}
    />
  );
}

interface CopyLinkProps {
  /** The link is shown until this changes. Null while there is nothing to link to. */
  about: string | null;
  label: string;
  holds: string;
  fragment: () => Promise<string>;
}

export function CopyLink({ about, label, holds, fragment }: CopyLinkProps): JSX.Element {
  const [made, setMade] = useState<{ about: string | null; address: string; copied: boolean }>();
  const share = useAction(async () => {
    const address = new URL(await fragment(), location.href).href;
    setMade({ about, address, copied: await copyText(address) });
  });
  const shown = made?.about === about && made;

  return (
    <>
      <button type="button" disabled={about === null} onClick={() => share.run()}>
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
                aria-label={label}
                value={shown.address}
                onFocus={(event) => event.currentTarget.select()}
              />
              <p class="hint" role="status">
                {shown.copied ? "Copied." : "Copy this address."} Its{" "}
                {counted(shown.address.length, "character")} hold {holds}; nothing is uploaded.
              </p>
            </>
          )}
        </div>
      )}
    </>
  );
}
