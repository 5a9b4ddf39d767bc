import { type Batch, emptyBatch, OBSERVATION, type Prediction } from "../nn/learner.ts";
import { ACTIONS, STATE_SIZE } from "../nn/networks.ts";
import type { TrainerSettings, WorldSettings } from "../worlds/beacon/settings.ts";
import { type Environment, newEnvironment, type Trainee } from "./train-state.ts";
import {
  distance,
  isCatch,
  moveBeacon,
  moveListener,
  reward,
  sampleAction,
  writeOwn,
  writeState,
} from "../worlds/beacon/world.ts";

/** What happened at each [step, environment]. */
export interface Returns {
  rewards: Float64Array;
  values: Float32Array;
  /** 1 where the episode ended. */
  ended: Uint8Array;
}

/** Plays one team's environments for an update, and turns what happened into a batch. */
export class Rollout {
  readonly batch: Batch;
  private readonly returns: Returns;
  /** The episodes cut short in this update: the row, and the observation that would have come next. */
  private cuts: { row: number; next: Float32Array }[] = [];

  constructor(
    private readonly trainee: Trainee,
    private readonly world: WorldSettings,
    private readonly trainer: TrainerSettings,
  ) {
    const rows = trainer.horizon * trainer.environments;
    this.batch = emptyBatch(trainer);
    this.returns = {
      rewards: new Float64Array(rows),
      values: new Float32Array(rows),
      ended: new Uint8Array(rows),
    };
  }

  observe(step: number): void {
    const { environments } = this.trainee;
    for (let i = 0, row = step * environments.length; i < environments.length; i++, row++) {
      this.write(environments[i], this.batch.observations, row);
      this.batch.heard[row] = environments[i].heard;
    }
  }

  act(step: number, { probabilities, values }: Prediction): void {
    const { world, trainee, batch, returns } = this;
    const { environments, streams, tally } = trainee;
    returns.values.set(values, step * environments.length);
    for (let i = 0, row = step * environments.length; i < environments.length; i++, row++) {
      const environment = environments[i];
      const { beacon, listener } = environment;
      const before = distance(beacon, listener);
      batch.actions[row] = sampleAction(probabilities, i * ACTIONS, streams.actions.uniform());
      moveListener(world, listener, batch.actions[row]);
      const caught = isCatch(world, beacon, listener);
      if (!caught) moveBeacon(world, beacon, streams.turns);
      returns.rewards[row] = reward(caught, before, distance(beacon, listener));
      returns.ended[row] = caught || ++environment.steps === world.maxSteps ? 1 : 0;
      if (!returns.ended[row]) continue;
      if (caught) tally.caught += environment.heard;
      else this.cuts.push({ row, next: this.write(environment, new Float32Array(OBSERVATION), 0) });
      tally.finished += environment.heard;
      environments[i] = newEnvironment(world, trainee.blackoutRate, streams.starts);
    }
  }

  /** The observations whose values the returns still need: each environment's latest, then each cut's next. */
  horizonObservations(): Float32Array {
    const { environments } = this.trainee;
    const observations = new Float32Array((environments.length + this.cuts.length) * OBSERVATION);
    environments.forEach((environment, i) => this.write(environment, observations, i));
    this.cuts.forEach(({ next }, i) => observations.set(next, (environments.length + i) * OBSERVATION));
    return observations;
  }

  /** Completes the batch, given the values of `horizonObservations`. */
  finish(values: Float32Array): void {
    const { batch, returns, trainer } = this;
    this.cuts.forEach(({ row }, i) => {
      returns.rewards[row] += trainer.discount * values[trainer.environments + i];
    });
    this.cuts = [];
    estimateAdvantages(returns, values.subarray(0, trainer.environments), trainer, batch);
    standardise(batch.advantages);
  }

  private write({ beacon, listener }: Environment, out: Float32Array, row: number): Float32Array {
    writeState(beacon, out, row * OBSERVATION);
    writeOwn(this.world, beacon, listener, out, row * OBSERVATION + STATE_SIZE);
    return out;
  }
}

/** Generalised advantage estimation. `lastValues` [environments] are those after the last step. */
export function estimateAdvantages(
  { rewards, values, ended }: Returns,
  lastValues: Float32Array,
  { discount, gaeLambda }: Pick<TrainerSettings, "discount" | "gaeLambda">,
  { advantages, targets }: Pick<Batch, "advantages" | "targets">,
): void {
  const environments = lastValues.length;
  const lastStep = rewards.length - environments;
  for (let row = rewards.length - 1; row >= 0; row--) {
    const next = row + environments;
    const future = row >= lastStep ? lastValues[row - lastStep] : values[next] + gaeLambda * advantages[next];
    targets[row] = rewards[row] + (ended[row] ? 0 : discount * future);
    advantages[row] = targets[row] - values[row];
  }
}

function standardise(values: Float32Array): void {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  const mean = total / values.length;
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] - mean) * (values[i] - mean);
  const scale = 1 / (Math.sqrt(squares / (values.length - 1)) + 1e-8);
  for (let i = 0; i < values.length; i++) values[i] = (values[i] - mean) * scale;
}
