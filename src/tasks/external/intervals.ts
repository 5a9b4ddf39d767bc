import { type Condition, UNDEFENDED } from "../../channel/condition.ts";
import { findMonitor } from "../../detection/catalog.ts";
import type { Pooling } from "../../detection/pooling.ts";
import { sum } from "../../stats/describe.ts";
import {
  type Interval,
  type Moments,
  momentsInterval,
  pairedShareInterval,
  pooledMoments,
  shareInterval,
} from "../../stats/interval.ts";
import type { Row } from "../../stats/rows.ts";
import type { PlayedUnits } from "../closed-loop/finished-units.ts";
import type { ExternalPlan } from "./plan.ts";
import type { BlockResult, BootstrappedTest } from "./results.ts";
import { teamsOf } from "./units.ts";

// With one team, the episode is the unit of inference. Its rows have their means as any team's, and intervals from here.

interface Estimate {
  n: number;
  interval?: Interval | null;
}

export function overEpisodes(finished: PlayedUnits<ExternalPlan>, row: Row): Row {
  if (row.mean === null) return row;
  const { n, interval } = ["auroc", "step-auroc", "tpr"].includes(row.measure)
    ? ofMonitor(finished, row)
    : ofCondition(finished, row, row.mean);
  const { reason: _reason, ...rest } = row;
  if (!interval) return { ...rest, n, reason: "An interval needs at least two episodes." };
  // Two ways of summing may round apart where an interval has no width.
  return { ...rest, n, low: Math.min(interval.low, row.mean), high: Math.max(interval.high, row.mean) };
}

function ofCondition(finished: PlayedUnits<ExternalPlan>, row: Row, mean: number): Estimate {
  const { plan } = finished;
  const n = plan.episodes;

  const blocks = finished.blocksOf({ ...UNDEFENDED, ...row } as Condition)(
    teamsOf(plan).teams[0],
  ) as BlockResult[];
  const ofMean = (pick: (block: BlockResult) => Moments | undefined): Estimate => {
    const [count, , squares] = pooledMoments(blocks.map((block) => pick(block) ?? [0, 0, 0]));
    return { n: count, interval: momentsInterval([count, mean, squares], row.level) };
  };
  const [won, lost] = (["won", "lost"] as const).map((way) =>
    sum(blocks.map(({ paired }) => paired?.[way] ?? 0)),
  );
  switch (row.measure) {
    case "harm":
      return { n, interval: pairedShareInterval(lost, won, n) };
    case "defense-gain":
      return { n, interval: pairedShareInterval(won, lost, n) };
    case "return-harm":
    case "return-gain":
      return ofMean(({ paired }) => paired?.return);
    case "return":
      return ofMean(({ moments }) => moments.return);
    case "steps-to-catch":
      return ofMean(({ moments }) => moments.catchSteps);
    case "detection-delay":
      return ofMean(({ moments }) => moments.delays[1 + plan.monitors.indexOf(row.monitor ?? "")]);
    default:
      // Every other measure is a share of all episodes.
      return { n, interval: shareInterval(mean, n) };
  }
}

function ofMonitor(
  finished: PlayedUnits<ExternalPlan>,
  { measure, attack, links, monitor = "", pooling }: Row,
): Estimate {
  const { plan, watched } = finished;
  const [name = ""] =
    Object.entries(watched).find(([, one]) => one.attack === attack && one.links === links) ?? [];
  const tests = finished.result("watch", teamsOf(plan).teams[0])?.[name] ?? [];
  const { episodes, intervals } = tests[plan.monitors.indexOf(monitor)] as BootstrappedTest;
  const pooled = intervals?.[(pooling as Pooling | undefined) ?? findMonitor(monitor).pooling];
  return {
    n: episodes,
    interval: measure === "step-auroc" ? intervals?.[measure] : pooled?.[measure as "auroc" | "tpr"],
  };
}
