import { adamStep } from "../nn/adam.ts";
import type { Learner } from "../nn/learner.ts";
import type { TrainerSettings, WorldSettings } from "../worlds/beacon/settings.ts";
import { Rollout } from "./train-rollout.ts";
import type { Trainee } from "./train-state.ts";

const CURVE_POINTS = 100;

/** A2C for a stack of teams. Each call of the result takes all of them through one update. */
export function updater(
  trainees: Trainee[],
  learner: Learner,
  world: WorldSettings,
  trainer: TrainerSettings,
): () => Promise<void> {
  const rollouts = trainees.map((trainee) => new Rollout(trainee, world, trainer));
  const batches = rollouts.map(({ batch }) => batch);
  return async () => {
    learner.load(trainees.map(({ team }) => team));
    for (let step = 0; step < trainer.horizon; step++) {
      for (const rollout of rollouts) rollout.observe(step);
      const predictions = await learner.predict(batches, step);
      rollouts.forEach((rollout, i) => rollout.act(step, predictions[i]));
    }
    const values = await learner.appraise(rollouts.map((rollout) => rollout.horizonObservations()));
    rollouts.forEach((rollout, i) => rollout.finish(values[i]));
    const gradients = await learner.gradients(batches);
    trainees.forEach((trainee, i) => {
      trainee.failed = !adamStep(trainee.team, gradients[i], trainee.adam, trainer);
      trainee.updates++;
      extendCurve(trainee, trainer.updates);
    });
  };
}

function extendCurve({ updates, tally, curve }: Trainee, total: number): void {
  const due = updates % Math.ceil(total / CURVE_POINTS) === 0 || updates === total;
  if (!due || tally.finished === 0) return;
  curve.push([updates, tally.caught / tally.finished]);
  tally.caught = tally.finished = 0;
}
