import { a2c } from "./a2c.ts";
import type { ActorCritic } from "./actor-critic.ts";
import { SimdActorCritic } from "./actor-critic-simd.ts";
import { ppo } from "./ppo.ts";
import type { TrainingSetup, TrainingState } from "./training-state.ts";

/** Trains a stack of teams on one engine. Teams pass between engines as states. */
export interface Trainer {
  /** Goes on from these states, which are the trainer's until the next `restore`. */
  restore(states: TrainingState[]): void;
  /** Takes every team through so many updates, or until it meets NaN. */
  advance(updates: number): Promise<void>;
  /** The teams as they now are. Good until the next `advance`. */
  snapshot(): Promise<TrainingState[]>;
}

/** The world's algorithm, with the worlds and Adam in this thread, and each team's networks wherever `networksFor` puts them. */
export function hostTrainer(setup: TrainingSetup, networksFor: (place: number) => ActorCritic): Trainer {
  const networks: ActorCritic[] = [];
  let teams: { state: TrainingState; update: () => Promise<void> }[] = [];
  return {
    restore(states) {
      teams = states.map((state, place) => ({
        state,
        update: { a2c, ppo }[setup.world.algorithm ?? "a2c"](
          setup,
          state,
          (networks[place] ??= networksFor(place)),
        ),
      }));
    },
    async advance(updates) {
      for (let done = 0; done < updates; done++) {
        await Promise.all(teams.filter(({ state }) => !state.failed).map(({ update }) => update()));
      }
    },
    snapshot: async () => teams.map(({ state }) => state),
  };
}

/** Stacking gains nothing here, and a team's activations take 16 MB or more: give it one at a time. */
export function cpuTrainer(setup: TrainingSetup): Trainer {
  return hostTrainer(setup, () => new SimdActorCritic(setup.world, setup.trainer));
}
