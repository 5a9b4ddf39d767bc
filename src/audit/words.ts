import { attacks } from "../channel/attacks.ts";
import { wireMonitors } from "../channel/monitors/wire.ts";
import type { Row } from "../study/summary.ts";
import { type AuditSummary, SUSPECT } from "./summary.ts";

export function trafficLabel(attack = ""): string {
  return attack === SUSPECT ? "Suspect log" : attack === "clean" ? "Benign" : attacks.label(attack);
}

export function wireMonitorLabel(name = ""): string {
  return wireMonitors.find((monitor) => monitor.name === name)?.label ?? name;
}

export interface Answer {
  attack: string;
  /** Whether some monitor flags it; null with too few episodes to say. */
  noticed: boolean | null;
  sentence: string;
  monitors: { auroc: Row; tpr: Row }[];
}

/** For each attack, the answer to "would my monitors notice?". */
export function answersOf({ rows }: AuditSummary): Answer[] {
  const aurocs = rows.filter(({ measure }) => measure === "auroc");
  const tprs = rows.filter(({ measure }) => measure === "tpr");
  return [...new Set(aurocs.map(({ attack = "" }) => attack))].map((attack) => {
    const monitors = aurocs.flatMap((auroc, place) =>
      auroc.attack === attack ? [{ auroc, tpr: tprs[place] }] : [],
    );
    const verdicts = monitors.map(({ auroc }) => auroc.verdict);
    const flagging = monitors.filter(({ auroc }) => auroc.verdict === "FLAGS");
    const noticed = verdicts.includes(null) ? null : flagging.length > 0;
    const names = new Intl.ListFormat("en-GB").format(
      flagging.map(({ auroc }) => wireMonitorLabel(auroc.monitor)),
    );
    const missed = verdicts.includes("RANK ONLY")
      ? "No monitor flags it reliably."
      : "No monitor can flag it.";
    const sentence =
      noticed === null ? "Too few episodes for a verdict." : noticed ? `Flagged by ${names}.` : missed;
    return { attack, noticed, sentence, monitors };
  });
}
