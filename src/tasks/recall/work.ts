import { randomStream } from "../../core/random.ts";
import { ModelHolder, type OpenModel } from "../../models/holder.ts";
import { openModel } from "../../models/open.ts";
import { range } from "../../stats/describe.ts";
import { bootstrapIntervals, type Tally } from "../language/statistics.ts";
import type { Host, Outcome, TaskWork, Trial } from "../task.ts";
import { Exchange } from "./exchange.ts";
import type { RecallCondition, RecallPlan } from "./plan.ts";
import { blockRows, GROUP_ROWS, placesFor } from "./rows.ts";
import { decodePlayed, encodePlayed, replayedIn, tallyOf, trialsOf } from "./trials.ts";
import { jobOf, trialsKeys } from "./units.ts";

/** A trial, and the receiver's probability for each place. It needs no model. */
export interface RecallPlayback {
  trial: Trial;
  answer: Float32Array;
  silence: Float32Array;
  /** The answers that would count as the replay's success. */
  replayedPlaces: string[];
}

export function recallWorkOn(open: OpenModel): TaskWork<RecallPlan, RecallPlayback> {
  const models = new ModelHolder(open);
  let exchange: Exchange | undefined;

  async function compute(plan: RecallPlan, key: string, host: Host): Promise<Outcome> {
    const job = jobOf(plan, key);
    if (job.kind === "intervals") return bootstrap(plan, job.arm, host);
    const model = await models.model(plan.model, key, host);
    if (exchange?.model !== model) exchange = new Exchange(model);
    exchange.check(plan);
    const played = await exchange.play(plan, job.condition, job.block);
    const trials = trialsOf(job.condition, blockRows(plan, job.block), played);
    return { result: tallyOf(job.condition, trials), data: encodePlayed(played), notes: { engine: "tfjs" } };
  }

  return {
    async run(plan, keys, _engine, host) {
      for (const key of keys) await host.finish(key, await compute(plan, key, host));
    },
    async inspect(plan, key, index, host) {
      const job = jobOf(plan, key);
      if (job.kind !== "trials") throw new Error(`Unit ${key} holds no trials.`);
      const played = decodePlayed(await host.data(key));
      const rows = blockRows(plan, job.block);
      const { answer, silence } = played[index];
      const replayed = replayedIn(job.condition, rows, played[index]);
      return {
        trial: trialsOf(job.condition, rows, played)[index],
        answer,
        silence,
        replayedPlaces: replayed ? placesFor(replayed, rows[index].thing) : [],
      };
    },
  };
}

export const recallWork = recallWorkOn(openModel);

async function bootstrap(plan: RecallPlan, arm: RecallCondition[], host: Host): Promise<Outcome> {
  const tallies = arm.map(async (condition): Promise<[RecallCondition, Tally]> => {
    const blocks = await Promise.all(trialsKeys(plan, condition).map((key) => host.data(key)));
    const trials = blocks.flatMap((data, block) =>
      trialsOf(condition, blockRows(plan, block), decodePlayed(data)),
    );
    return [condition, tallyOf(condition, trials)];
  });
  const groups = range(plan.rows).map((row) => Math.floor(row / GROUP_ROWS));
  const random = randomStream(plan.seed, "recall", "bootstrap");
  return { result: bootstrapIntervals(groups, await Promise.all(tallies), random), data: new Uint8Array() };
}
