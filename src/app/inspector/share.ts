import { encodeWith } from "../../runs/share/link.ts";
import { InputError } from "../../core/input-error.ts";
import { href, route } from "../frame/router.ts";
import { loadSummary } from "../runs/watch.ts";

/** This view as a fragment that opens in any browser: a stored run is replaced by its plan and means. */
export async function portableFragment(): Promise<string> {
  const { run, link: shared, ...view } = Object.fromEntries(route.peek().params);
  // The payload goes last, as its checksum shows where an address ends.
  if (run === undefined) return href("trials", { ...view, link: shared });
  const summary = await loadSummary(run);
  if (summary.digest === null) throw new InputError("Only a finished run can be shared as a link.");
  const link = encodeWith(summary, "means");
  if (!link) throw new InputError("This run has too many results for a link. Export it as a zip instead.");
  return href("trials", { ...view, link });
}
