import { proxy } from "comlink";
import { InputError } from "../core/input-error.ts";
import type { RunStore } from "./run-store.ts";
import type { Host, Outcome } from "../tasks/task.ts";
import { modelsIn, requireSameModel } from "./model-record.ts";
import type { Platform, WorkerHandle } from "./platform.ts";
import { revived } from "./pool.ts";
import type { Plan } from "../tasks/tasks.ts";
import type { LabWorker } from "./worker.ts";

/** Replays trials in a worker of its own, and stores nothing. Shipped teams need no store. */
export interface Inspector {
  /** The task's account of the trial at `index` of a unit. */
  inspect(plan: Plan, key: string, index: number, store?: RunStore): Promise<unknown>;
  /** Computes one unit, for a result that comes with no trials. `trialsOf` reads its data. */
  compute(plan: Plan, key: string, store?: RunStore): Promise<Outcome>;
  close(): void;
}

export function createInspector(platform: Platform): Inspector {
  let worker: WorkerHandle | undefined;
  let opened: { plan: Plan; store?: RunStore } | undefined;
  let outcome: Outcome;
  let queue: Promise<unknown> = Promise.resolve();

  function close(): void {
    worker?.terminate();
    worker = opened = undefined;
  }

  const hostFor = (store?: RunStore): Host => ({
    async data(key) {
      if (store) return store.data(key);
      throw new InputError("This result does not come with its teams. Run it here to see its trials.");
    },
    asset: (path) => platform.asset(path),
    checkpoint: async () => undefined,
    saveCheckpoint: async () => {},
    finish: async (_, finished) => void (outcome = finished),
    progress: async () => {},
    notice: async () => {},
    allowsCache: async () => true,
    recordModel: async (_, spec, identity) =>
      store && requireSameModel(spec, identity, modelsIn(await store.entries())),
  });

  /** One request at a time, as the worker has one plan open. */
  function ask<Answer>(
    plan: Plan,
    store: RunStore | undefined,
    request: (api: LabWorker) => Promise<Answer>,
  ): Promise<Answer> {
    const answer = queue.then(() => {
      const { api, crashed } = (worker ??= platform.spawn());
      const work = async (): Promise<Answer> => {
        if (opened?.plan !== plan || opened.store !== store)
          await api.open(plan, "cpu", proxy(hostFor(store)));
        opened = { plan, store };
        return request(api);
      };
      const died = crashed.catch((error: unknown) => {
        if (worker?.api === api) close();
        throw error;
      });
      return Promise.race([work(), died]);
    });
    queue = answer.catch(() => {});
    return answer.catch((error: unknown) => Promise.reject(revived(error)));
  }

  return {
    inspect: (plan, key, index, store) => ask(plan, store, (api) => api.inspect(key, index)),
    compute: (plan, key, store) => ask(plan, store, (api) => api.run([key]).then(() => outcome)),
    close() {
      close();
      queue = Promise.resolve();
    },
  };
}
