import { newObservations } from "../worlds/world.ts";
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
      actions: new Uint8Array(rows),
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
    for (let step = 0; step < this.setup.trainer.horizon; step++) {
      this.observeAll(step);
      await networks.predict(this.experience, step);
      this.actAll(step);
    }
    await this.bootstrap(networks);
    return this.experience;
  }

  private observe(environment: number): Float32Array {
    this.setup.world.observe(this.worldStates[environment], this.setup.settings, this.observations);
    return this.observations.row;
  }

  private observeAll(step: number): void {
    const { environments, experience } = this;
    const { speakers, sizes } = this.setup.world;
    const { length: width } = this.observations.row;
    for (let i = 0, row = step * environments.length; i < environments.length; i++, row++) {
      experience.observations.set(this.observe(i), row * width);
      for (let link = 0; link < speakers.length; link++) {
        experience.live[row * speakers.length + link] = environments[i][sizes.state + 1 + link];
      }
    }
  }

  private actAll(step: number): void {
    const { setup, state, environments } = this;
    const { world, settings } = setup;
    const { probabilities, actions, rewards, ended } = this.experience;
    const { streams, tally } = state;
    const clock = world.sizes.state;
    for (let i = 0, row = step * environments.length; i < environments.length; i++, row++) {
      const environment = environments[i];
      actions[row] = sampleAction(probabilities, row, world.sizes.actions, streams.actions.uniform());
      const { reward, success } = world.step(
        this.worldStates[i],
        actions[row],
        settings,
        streams.turns,
        false,
      );
      rewards[row] = reward;
      ended[row] = success || ++environment[clock] === settings.maxSteps ? 1 : 0;
      if (!ended[row]) continue;
      if (!success) this.cuts.push({ row, next: this.observe(i).slice() });
      if (environment.includes(1, clock + 1)) {
        tally.finished++;
        if (success) tally.successes++;
      }
      resetEnvironment(setup, state, environment);
    }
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
