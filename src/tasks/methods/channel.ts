// What every task that uses the catalog's attacks, defenses and monitors says of them.
import { type AttackLevel, attacks } from "../../channel/attacks.ts";
import type { HasDefinitions } from "../../channel/catalog.ts";
import { type Condition, monitorIn, UNDEFENDED } from "../../channel/condition.ts";
import { counted, listed } from "../../core/words.ts";
import { findMonitor } from "../../detection/catalog.ts";
import type { Pooling } from "../../detection/pooling.ts";
import { CATALOGS } from "../../evaluation/catalogs.ts";
import { type Kind, labelOf, summaryOf } from "../../evaluation/labels.ts";
import type { Methods, Sentence, Sentences, Term } from "./methods.ts";

export interface ChannelUse extends HasDefinitions {
  conditions: Condition[];
  /** Those that look on. */
  monitors: string[];
  /** In place of each monitor's own. */
  pooling?: Pooling | null;
  /** How many clean episodes the attacker has recorded. */
  recordings: number;
  /** The budget of one search. */
  searchEpisodes?: number;
  warnWithin?: number;
  /** How the monitors were fitted and tested, said only if there are any. */
  monitoring: Sentences;
}

const PARTS = ["defense", "fallback", "alarm"] as const;

const unique = <Item>(items: Item[]): Item[] => [...new Set(items)];
const nameOf = (spec: string): string => (monitorIn(spec) === undefined ? spec.split(":")[0] : spec);
const quoted = (kind: Kind, specs: string[]): string =>
  listed(unique(specs.map(nameOf)).map((name) => `“${labelOf(kind, name)}”`));

export function channelMethods(use: ChannelUse): Pick<Methods, "threat" | "defenses" | "limits" | "terms"> {
  const { conditions, warnWithin } = use;
  const specsOf = (kind: (typeof PARTS)[number]): string[] =>
    unique(conditions.map((condition) => condition[kind])).filter((spec) => spec !== UNDEFENDED[kind]);
  const played = unique(conditions.map(({ attack }) => attack)).filter((spec) => spec !== "clean");
  const guarding = [...specsOf("defense"), ...specsOf("alarm")].flatMap((spec) => monitorIn(spec) ?? []);
  const monitors = unique([...use.monitors, ...guarding]);
  const isOwn = (spec: string): boolean =>
    use.definitions?.some(({ name }) => name === nameOf(spec)) ?? false;
  const hasTag = specsOf("defense").some((spec) => spec.startsWith("mac") && !isOwn(spec));
  const searches = played.some((spec) => attacks.find(spec, use).item.searches);
  const faults = (["loss", "jitter"] as const).filter((fault) => conditions.some((one) => one[fault] > 0));

  return {
    threat: [
      ...(played.length > 0 ? threatModel(played, use) : ["No attack was played."]),
      searches && [
        `The search played at most ${counted(use.searchEpisodes ?? 0, "episode")} for each team and condition, and compared messages by their slow features`,
        { cite: "wiskott2002" },
        ".",
      ],
      faults.length > 0 && `Where a table says so, the link also had ${listed(faults)} of its own.`,
    ],
    defenses: [
      specsOf("defense").length > 0 &&
        `We tested ${quoted("defense", specsOf("defense"))}. Unless a table names another fallback or alarm, a rejected message became zeros, and the first frame that was rejected or late raised the alarm.`,
      hasTag && ["Tags were HMAC-SHA256", { cite: "krawczyk1997" }, "."],
      ...(monitors.length > 0 ? [monitorList(monitors, use), ...use.monitoring] : []),
      warnWithin !== undefined &&
        `A failure counts as unwarned if no alarm was raised within ${counted(warnWithin, "step")} of the attack's first.`,
    ],
    limits: [
      searches
        ? "A search bounds the worst case from one side only: a worse replay may exist."
        : played.length > 0 &&
          "The attacks were fixed in advance. One that adapts to a defense may do more harm.",
      hasTag && "A tag's rejections hold by construction. What is measured is the outcome that they leave.",
      monitors.length > 0 &&
        "Nothing reported for a monitor holds against an attacker who can forge messages.",
      use.monitors.length > 0 &&
        played.includes("foreign") &&
        "Foreign messages are ordinary ones, so a monitor that sees only one link's messages in one episode is at chance on them by construction.",
    ],
    terms: [
      ...termsOf("attack", played),
      ...PARTS.flatMap((kind) => termsOf(kind, specsOf(kind))),
      ...termsOf("monitor", monitors),
    ],
  };
}

/** As docs/threat-model.md has it. */
function threatModel(played: string[], use: ChannelUse): Sentences {
  const levelOf = (spec: string): AttackLevel | undefined => {
    const { level, alters } = attacks.find(spec, use).item;
    return alters ? "forgery" : level;
  };
  const at = (level?: AttackLevel): string =>
    quoted(
      "attack",
      played.filter((spec) => levelOf(spec) === level),
    );
  const rungs: [AttackLevel, string][] = [
    ["wire", "the episode's frames so far and the defense's public settings"],
    ["recordings", `recordings of ${counted(use.recordings, "clean episode")} of the same team`],
    ["truth", "what the speakers were describing when each episode began, where the world says"],
    ["rehearsal", "a copy of the team, its world and its defense, to practise on in other episodes"],
  ];
  let told = 0;
  const knowledge = rungs.map(([level], rung) => {
    if (!at(level)) return false;
    const more = rungs.slice(told, rung + 1).map(([, what]) => what);
    const sentence = `For ${at(level)} (level “${level}”) it may ${told > 0 ? "also " : ""}use ${more.join("; and ")}.`;
    told = rung + 1;
    return sentence;
  });
  return [
    "At each step, on each link that it holds, the attacker passes on one frame that was really sent, or nothing. It has no key, cannot make or edit a message, cannot see a frame before it is sent, and never sees the receiver's observations, actions or alarm.",
    use.conditions.some(({ links }) => links !== undefined) &&
      "It holds every link, unless a table gives a smaller number.",
    ...knowledge,
    at("forgery") && `Outside this model, ${at("forgery")} may send what nobody sent.`,
    at(undefined) && `The plan does not record what ${at(undefined)} may use.`,
  ];
}

function monitorList(monitors: string[], use: ChannelUse): Sentence {
  const found = monitors.map((spec) => ({ spec, pooling: use.pooling ?? findMonitor(spec, use).pooling }));
  const poolings = unique(found.map(({ pooling }) => pooling));
  const pieces = poolings.flatMap((pooling, place): Exclude<Sentence, string> => {
    const labels = found
      .filter((one) => one.pooling === pooling)
      .map(({ spec }) => `“${labelOf("monitor", spec)}”`);
    const way = { max: "maximum", mean: "mean", min: "minimum", cusum: "largest CUSUM" }[pooling];
    return [
      `${place > 0 ? "; " : ""}for ${listed(labels)}, their ${way}`,
      ...(pooling === "cusum" ? [{ cite: "page1954" } as const] : []),
    ];
  });
  return ["A monitor scores each step, and pools an episode's scores into one: ", ...pieces, "."];
}

function termsOf(kind: Kind, specs: string[]): Term[] {
  return unique(specs.map(nameOf)).map((name) => {
    const parameter = CATALOGS[kind].wording(name)?.parameter;
    const number = parameter ? ` In the tables, the number in brackets is N, the ${parameter.label}.` : "";
    return { kind, label: labelOf(kind, name), summary: summaryOf(kind, name) + number };
  });
}
