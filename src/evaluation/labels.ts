import { monitorAlarm } from "../channel/alarms.ts";
import { attacks } from "../channel/attacks.ts";
import type { Definition } from "../channel/catalog.ts";
import { monitorIn, UNDEFENDED } from "../channel/condition.ts";
import { monitorGate } from "../channel/defenses.ts";
import { layersLabel } from "../channel/layer-range.ts";
import type { RowKeys } from "../stats/rows.ts";
import { monitors } from "../detection/catalog.ts";
import { CATALOGS, type DefinitionKind } from "./catalogs.ts";

export type Kind = Exclude<DefinitionKind, "world">;

/** Plain words for a name of a plan, such as "Delay (5)". */
export function labelOf(kind: Kind, spec: string): string {
  const monitor = monitorIn(spec);
  if (monitor !== undefined) return `${labelOf("monitor", monitor)} ${kind === "defense" ? "gate" : "alarm"}`;
  return CATALOGS[kind].label(spec).replace("(cusum)", "(CUSUM)");
}

/** The one-line explanation of a name; empty for one unknown here. */
export function summaryOf(kind: Kind, spec: string): string {
  const monitor = monitorIn(spec);
  if (monitor !== undefined) return (kind === "defense" ? monitorGate : monitorAlarm)(monitor).summary;
  return CATALOGS[kind].wording(spec.split(":")[0])?.summary ?? "";
}

/** Everything of this kind that a user may choose by its name alone. */
export function choicesOf(kind: Kind): Definition[] {
  const around = kind === "defense" ? monitorGate : kind === "alarm" ? monitorAlarm : undefined;
  const monitored = around
    ? monitors.all().map((monitor) => ({ ...around(monitor.name), whyNot: monitor.whyNot?.bind(monitor) }))
    : [];
  return [
    // A saved replay needs its schedule, which only a plan can hold.
    ...CATALOGS[kind].all().filter(({ name }) => kind !== "attack" || name !== "schedule"),
    ...monitored.map((item) => ({ ...item, label: labelOf(kind, item.name) })),
  ];
}

/** The attack, and where a team has several links, which of them the attacker holds. */
export function attackLabel({ attack, links, senders, saved }: RowKeys): string {
  if (attack === undefined) return "";
  return `${labelOf("attack", attack)}${saved ? ` ${saved}` : ""}${senders ? ` on ${senders}` : onLinks(links)}`;
}

export function onLinks(links?: number): string {
  return links === undefined ? "" : ` on ${links} ${links === 1 ? "link" : "links"}`;
}

/** Names the attack and whatever else differs from an undefended, perfect link. */
export function conditionLabel(keys: RowKeys): string {
  const parts = (["defense", "fallback", "alarm"] as const).flatMap((kind) => {
    const spec = keys[kind];
    return spec === undefined || spec === UNDEFENDED[kind] ? [] : labelOf(kind, spec);
  });
  const faults = (["loss", "jitter"] as const).flatMap((fault) => {
    const share = keys[fault];
    return share ? `${Number((share * 100).toPrecision(3))}% ${fault}` : [];
  });
  return [...(keys.attack ? [attackLabel(keys)] : []), ...parts, ...faults].join(" · ");
}

export const CHANNEL_LABELS: Record<string, string> = { latent: "Latent message", text: "Plain text" };

/** How two language models talk. */
export function armLabel({ channel, variant, layers }: RowKeys): string {
  if (channel === "cache") return layers ? layersLabel(layers) : "Key-value cache";
  return `${CHANNEL_LABELS[channel ?? "latent"]}${variant === "hint" ? " with a hint (exploratory)" : ""}`;
}

/** What stands for an audit's suspect file wherever an attack is named. */
export const SUSPECT = "suspect";

/** An audit's words for the rows' `attack`. */
export function trafficLabel(attack = ""): string {
  return attack === SUSPECT ? "Suspect log" : attack === "clean" ? "Benign" : attacks.label(attack);
}
