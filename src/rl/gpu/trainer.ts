import { norm } from "../../core/math.ts";
import { countStep } from "../../nn/adam.ts";
import { type Device, withDevice } from "../../nn/gpu/device.ts";
import { SimdActorCritic } from "../actor-critic-simd.ts";
import type { Trainer } from "../trainer.ts";
import { countUpdate, type TrainingSetup, type TrainingState } from "../training-state.ts";
import { REPORT, REPORTS, StackLayout } from "./layout.ts";
import { type Sample, spotCheck } from "./spot-check.ts";
import { type Batch, Stack } from "./stack.ts";

/**
 * How much work is queued before we wait for it. The page draws, and a pause takes hold, between two waits, and a
 * system resets a GPU that is busy for about 2 s. It is above the 100 ms at which some browsers poll for the end.
 */
const QUEUE_MS = 150;

/** The CPU repeats one team's update this often, and also at a stack's first and last. */
const CHECK_EVERY = 128;

/** Lends `work` a trainer for up to so many teams. Rejects if there is no GPU, or once it fails. */
export function withGpuTrainer<Result>(
  setup: TrainingSetup,
  teams: number,
  work: (trainer: Trainer) => Promise<Result>,
): Promise<Result> {
  return withDevice(async (device) => {
    const stack = new Stack(device, new StackLayout(setup, teams));
    await stack.compile();
    const networks = new SimdActorCritic(setup.world, setup.trainer);
    return work(new GpuTrainer(device, stack, (sample) => spotCheck(stack.layout, networks, sample)));
  });
}

/** `advance` only queues its updates, and `snapshot` waits for them and their checks. Teams must be equally far on. */
export class GpuTrainer implements Trainer {
  /** All but their counts, curves and Adam's decay are out of date between snapshots. */
  private states: TrainingState[] = [];
  /** The update that is submitted next, counting from 0. */
  private update = 0;
  private checks = 0;
  private samples: Promise<Sample>[] = [];
  /** In updates of one team: what is queued, and what takes about QUEUE_MS. */
  private queued = 0;
  private budget = 1;
  private queuedAt = 0;

  constructor(
    private readonly device: Device,
    private readonly stack: Stack,
    private readonly check: (sample: Sample) => Promise<void>,
  ) {}

  restore(states: TrainingState[]): void {
    this.states = states;
    this.update = states[0].updates;
    this.checks = 0;
    this.stack.load(states);
  }

  async advance(updates: number): Promise<void> {
    for (let done = 0; done < updates; done++) {
      await this.submitUpdate();
      if (this.update - this.states[0].updates === REPORTS) await this.countUpdates();
    }
  }

  async snapshot(): Promise<TrainingState[]> {
    const [held] = await Promise.all([this.stack.readHeld(0, this.states.length), this.countUpdates()]);
    for (const [place, { team, means, squares, environments }] of held.entries()) {
      const size = norm(team) + norm(means) + norm(squares) + norm(environments);
      if (!(size > 0 && Number.isFinite(size))) throw new Error("Its weights were all zero, or not finite.");
      const state = this.states[place];
      state.team = team;
      state.adam = { ...state.adam, means, squares };
      state.environments.set(environments);
    }
    return this.states;
  }

  private async submitUpdate(): Promise<void> {
    const { states, stack, update } = this;
    const { updates: total, learningRate } = stack.layout.setup.trainer;
    const decayed = states[0].adam.decayed.slice();
    const [corrections] = states.map(({ adam }) => countStep(adam.decayed, learningRate));
    const isChecked = this.checks === 0 || update % CHECK_EVERY === 0 || update === total - 1;
    // The last team goes first, since that is where too much work for the device goes wrong.
    const checked = isChecked ? states.length - 1 - (this.checks++ % states.length) : -1;
    for (let first = 0; first < states.length; ) {
      const teams = Math.min(states.length - first, stack.capacity, this.budget);
      const batch = { first, teams, update, ...corrections };
      if (this.queued === 0) this.queuedAt = performance.now();
      if (checked >= first && checked < first + teams) this.submitSampled(batch, checked, decayed);
      else stack.submit(batch);
      first += teams;
      this.queued += teams;
      if (this.queued >= this.budget) await this.pace();
    }
    this.update++;
  }

  private submitSampled(batch: Batch, place: number, decayed: Float64Array): void {
    const { stack } = this;
    const known = { state: this.states[place], update: batch.update, decayed };
    const before = stack.readHeld(place, 1);
    stack.submit(batch);
    const sample = Promise.all([
      before,
      stack.readHeld(place, 1),
      stack.readScratch(place - batch.first),
    ]).then(([[before], [after], scratch]) => ({ ...known, ...scratch, before, after }));
    // It is awaited later, and must not count as unhandled until then.
    sample.catch(() => {});
    this.samples.push(sample);
  }

  /** Waits for a full queue, and sizes the next by how long this one took. */
  private async pace(): Promise<void> {
    const { queued } = this;
    await this.finish();
    const fitting = (queued * QUEUE_MS) / (performance.now() - this.queuedAt);
    this.budget = Math.ceil(Math.min(fitting, 4 * queued));
  }

  /** The CPU checks its samples while the GPU works on. */
  private async finish(): Promise<void> {
    for (const sample of this.samples.splice(0)) await this.check(await sample);
    await this.device.finish();
    this.queued = 0;
  }

  /** Brings the teams' counts and curves up to what has been submitted. */
  private async countUpdates(): Promise<void> {
    const [reports] = await Promise.all([this.stack.readReports(this.states.length), this.finish()]);
    for (const [place, state] of this.states.entries()) {
      while (state.updates < this.update) {
        const at = (place * REPORTS + (state.updates % REPORTS)) * REPORT.width;
        if (reports[at + REPORT.update] !== state.updates + 1) throw new Error("It left out an update.");
        if (!Number.isFinite(reports[at + REPORT.gradientNorm]))
          throw new Error("Its gradients were not finite.");
        state.tally.successes += reports[at + REPORT.successes];
        state.tally.finished += reports[at + REPORT.finished];
        state.gpuUpdates++;
        countUpdate(state, this.stack.layout.setup.trainer.updates);
      }
    }
  }
}
