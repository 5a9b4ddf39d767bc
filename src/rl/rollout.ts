import { log } from "../core/math.ts";
import { listenerCount, newObservations } from "../worlds/world.ts";
import { type ActorCritic, type Batch, emptyBatch } from "./actor-critic.ts";
import { sampleAction } from "./policy.ts";
import {
  environmentsOf,
  resetEnvironment,
  type TrainingSetup,
  type TrainingState,
} from "./training-state.ts";

/** What happened at each [step, environment]. */
export interface Experience extends Batch {
  /** For each listener. */
  actions: Uint8Array;
  /** Where time ran out, with the discounted value of the state that it cut off. */
  rewards: Float64Array;
  /** 1 where the episode ended. */
  ended: Uint8Array;
  /** [environments]: the values after the last step. */
  lastValues: Float32Array;
}

/** Plays one team's environments for `horizon` steps at a time, restarting each as it ends. */
export class Rollout {
  private readonly experience: Experience;
  private readonly environments: Float64Array[];
  private readonly worldStates: Float64Array[];
  private readonly observations: ReturnType<typeof newObservations>;
  /** The episodes cut short in this rollout: the row, and the observation that would have come next. */
  private cuts: { row: number; next: Float32Array }[] = [];

  constructor(
    private readonly setup: TrainingSetup,
    private readonly state: TrainingState,
  ) {
    const { world, trainer } = setup;
    const rows = trainer.horizon * trainer.environments;
    this.experience = {
      ...emptyBatch(world, trainer),
      actions: new Uint8Array(rows * listenerCount(world)),
      rewards: new Float64Array(rows),
      ended: new Uint8Array(rows),
      lastValues: new Float32Array(trainer.environments),
    };
    this.environments = environmentsOf(world, state);
    this.worldStates = this.environments.map((row) => row.subarray(0, world.sizes.state));
    this.observations = newObservations(world);
  }

  /** The result is overwritten by the next call. */
  async collect(networks: ActorCritic): Promise<Experience> {
    const { experience, state } = this;
    experience.firstMemory.set(state.memory);
    this.drawNoise();
    for (let step = 0; step < this.setup.trainer.horizon; step++) {
      this.observeAll(step);
      await networks.predict(experience, step);
      this.actAll(step);
    }
    state.memory.set(experience.memory);
    await this.bootstrap(networks);
    return experience;
  }

  /** With Gumbel noise added, the greatest logit is a sample of their softmax. */
  private drawNoise(): void {
    const { noise } = this.experience;
    const { actions } = this.state.streams;
    for (let i = 0; i < noise.length; i++) noise[i] = -log(-log(actions.uniform() || Number.EPSILON));
  }

  private isLive(environment: Float64Array, link: number): boolean {
    const clock = this.setup.world.sizes.state;
    const fate = environment[clock + 1 + link];
    return fate === 1 || environment[clock] < -fate;
  }

  private observe(environment: number): Float32Array {
    const { world, settings } = this.setup;
    const { critic, row } = this.observations;
    world.observe(this.worldStates[environment], settings, this.observations);
    const links = world.criticSeesLinks ? world.speakers.length : 0;
    for (let link = 0; link < links; link++)
      critic[critic.length - links + link] = Number(this.isLive(this.environments[environment], link));
    return row;
  }

  private observeAll(step: number): void {
    const { environments } = this;
    const { observations, live, fresh } = this.experience;
    const { speakers, sizes, delayed } = this.setup.world;
    const { length: width } = this.observations.row;
    for (let i = 0, row = step * environments.length; i < environments.length; i++, row++) {
      const environment = environments[i];
      observations.set(this.observe(i), row * width);
      fresh[row] = environment[sizes.state] === 0 ? 1 : 0;
      for (let link = 0; link < speakers.length; link++)
        live[row * speakers.length + link] =
          this.isLive(environment, link) && !(delayed && fresh[row]) ? 1 : 0;
      // A delayed message is made from what its speaker saw a step ago.
      for (let j = 0, at = sizes.state + 1 + speakers.length; at < environment.length; j++, at++) {
        observations[row * width + j] = environment[at];
        environment[at] = this.observations.speakers[j];
      }
    }
  }

  private actAll(step: number): void {
    const { setup, state, environments } = this;
    const { world, settings } = setup;
    const { probabilities, actions, rewards, ended } = this.experience;
    const { streams, tally } = state;
    const { state: clock, actions: choices } = world.sizes;
    const { rewardScale = 1 } = world;
    const listeners = listenerCount(world);
    for (let i = 0, row = step * environments.length; i < environments.length; i++, row++) {
      const environment = environments[i];
      let joint = 0;
      for (let at = row * listeners, digit = 1; at < (row + 1) * listeners; at++, digit *= choices) {
        actions[at] = sampleAction(probabilities, at, choices, streams.actions.uniform());
        joint += digit * actions[at];
      }
      const { reward, success, final } = world.step(
        this.worldStates[i],
        joint,
        settings,
        streams.turns,
        false,
      );
      rewards[row] = rewardScale * reward;
      ended[row] = success || final || ++environment[clock] === settings.maxSteps ? 1 : 0;
      if (!ended[row]) continue;
      if (!success && !final) this.cuts.push({ row, next: this.observe(i).slice() });
      if (this.heardThroughout(environment)) {
        tally.finished++;
        if (success) tally.successes++;
      }
      resetEnvironment(setup, state, environment);
    }
  }

  /** Whether each listener had a link that lasted. */
  private heardThroughout(environment: Float64Array): boolean {
    const { world } = this.setup;
    const each = world.speakers.length / listenerCount(world);
    for (let link = 0, start = world.sizes.state + 1; link < world.speakers.length; link += each) {
      const lasting = environment.indexOf(1, start + link);
      if (lasting < 0 || lasting >= start + link + each) return false;
    }
    return true;
  }

  /** Asks the critic about each environment's latest state, and about each state that was cut off. */
  private async bootstrap(networks: ActorCritic): Promise<void> {
    const { cuts, experience } = this;
    const { environments, discount } = this.setup.trainer;
    const { length: width } = this.observations.row;
    const observations = new Float32Array((environments + cuts.length) * width);
    for (let i = 0; i < environments; i++) observations.set(this.observe(i), i * width);
    cuts.forEach(({ next }, i) => observations.set(next, (environments + i) * width));
    const values = await networks.valuesOf(observations);
    experience.lastValues.set(values.subarray(0, environments));
    cuts.forEach(({ row }, i) => (experience.rewards[row] += discount * values[environments + i]));
    this.cuts = [];
  }
}
