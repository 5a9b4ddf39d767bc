import { randomStream } from "../../core/random.ts";
import { entryOf, memoryStore, type RunStore } from "../../runs/run-store.ts";
import type { Summary } from "../summary.ts";
import { type Plan, summarize } from "../tasks.ts";
import { planFor, type Request } from "./request.ts";
import type { System } from "./system.ts";
import { externalUnits } from "./units.ts";
import { outcomeOf } from "./work.ts";

const FORM = {
  sender: "<b>scout</b>",
  receiver: "base",
  shape: [2],
  tokens: false,
  context: 2,
  silence: null,
};

/** A scout reports a wandering target, of which its base has a rough sight. */
export function follower(returns = ["success", "return"]): System {
  return ({ seed }, deliver) => {
    const random = randomStream("follower", seed);
    let target = Float32Array.of(random.normal(), random.normal());
    let heard: Float32Array = target;
    for (let step = 0; step < 6; step++) {
      target = target.map((value) => value + 0.2 * random.normal());
      const context = Float64Array.from(target, (value) => value + 0.2 * random.normal());
      [heard] = deliver([{ form: FORM, message: target, context }]);
    }
    const miss = Math.hypot(target[0] - heard[0], target[1] - heard[1]);
    const outcome = Object.entries({ success: Number(miss < 0.5), return: -miss });
    return Object.fromEntries(outcome.filter(([name]) => returns.includes(name)));
  };
}

/** What Python's `evaluate` does, with the system in this process and the run in memory. */
export async function runExternal(
  system: System,
  request: Partial<Request>,
): Promise<{ plan: Plan; store: RunStore; summary: Summary<Plan> }> {
  const { plan, evaluators } = planFor(system, { teams: 1, episodes: 30, traced: 5, ...request });
  const store = memoryStore();
  for (const unit of externalUnits(plan).sort((a, b) => a.rank - b.rank)) {
    const outcome = await outcomeOf(evaluators[unit.team - 1], unit, (key) => store.data(key));
    await store.put(entryOf(unit.key, outcome), outcome.data);
  }
  return { plan, store, summary: summarize(plan, await store.entries()) };
}
