import { InputError } from "../../core/input-error.ts";
import { remembered } from "../../core/remembered.ts";
import type { ClosedLoopPlan } from "../closed-loop/plan.ts";
import type { Playback } from "../closed-loop/playback.ts";
import { closedLoopWork } from "../closed-loop/work.ts";
import type { Host, TaskWork } from "../task.ts";
import { type SuitePlan, splitKey, suiteKey, underName } from "./plan.ts";

/** Units that run together are of one team or one stack, and so of one plan. */
function partWith(
  { plans }: SuitePlan,
  keys: string[],
): { name: string; part: ClosedLoopPlan; own: string[] } {
  const { name } = splitKey(keys[0]);
  if (!Object.hasOwn(plans, name)) throw new InputError(`This run has no unit "${keys[0]}".`);
  return { name, part: plans[name], own: keys.map((key) => splitKey(key).key) };
}

/** The last one is kept, since a plan's work keeps its last team for as long as its host lives. */
const lastHost = new WeakMap<Host, Map<string, Host>>();

function hostOf(host: Host, name: string): Host {
  const kept = remembered(lastHost, host, () => new Map<string, Host>());
  if (!kept.has(name)) kept.clear();
  return remembered(kept, name, () => ({
    data: (key) => host.data(suiteKey(name, key)),
    asset: (path) => host.asset(path),
    checkpoint: (key) => host.checkpoint(suiteKey(name, key)),
    saveCheckpoint: (key, bytes) => host.saveCheckpoint(suiteKey(name, key), bytes),
    finish: (key, outcome) => host.finish(suiteKey(name, key), outcome),
    progress: (progress) => host.progress({ ...progress, key: suiteKey(name, progress.key) }),
    notice: (message) => host.notice(message),
    allowsCache: () => host.allowsCache(),
    recordModel: (key, spec, identity) => host.recordModel(suiteKey(name, key), spec, identity),
  }));
}

export const suiteWork: TaskWork<SuitePlan, Playback> = {
  run(suite, keys, engine, host) {
    const { name, part, own } = partWith(suite, keys);
    return closedLoopWork.run(part, own, engine, hostOf(host, name));
  },

  time(suite, keys, engine) {
    const { part, own } = partWith(suite, keys);
    return closedLoopWork.time(part, own, engine);
  },

  outcomeOfWeights(suite, key, weights) {
    const { part, own } = partWith(suite, [key]);
    return closedLoopWork.outcomeOfWeights(part, own[0], weights);
  },

  async inspect(suite, key, index, host) {
    const { name, part, own } = partWith(suite, [key]);
    const playback = await closedLoopWork.inspect(part, own[0], index, hostOf(host, name));
    return { ...playback, trial: underName(name, playback.trial) };
  },
};
