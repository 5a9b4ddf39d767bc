import type { EngineName, Host, TaskWork } from "../tasks/task.ts";
import { type Plan, taskOf } from "../tasks/tasks.ts";

/** What a worker offers. It is told of a run once, so that a unit costs only its key. */
export interface LabWorker {
  open(plan: Plan, engine: EngineName, host: Host): Promise<void>;
  run(keys: string[]): Promise<void>;
  inspect(key: string, index: number): Promise<unknown>;
}

export function createLabWorker(): LabWorker {
  let job: { plan: Plan; engine: EngineName; host: Host; work: TaskWork<Plan, unknown> };
  return {
    async open(plan, engine, host) {
      job = { plan, engine, host, work: await taskOf(plan).work() };
    },
    run: (keys) => job.work.run(job.plan, keys, job.engine, job.host),
    inspect: (key, index) => job.work.inspect(job.plan, key, index, job.host),
  };
}

export const labWorker: LabWorker = createLabWorker();
