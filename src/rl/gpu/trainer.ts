import { withWebGpu } from "../../nn/gpu/webgpu.ts";
import { SimdActorCritic } from "../actor-critic-simd.ts";
import { hostTrainer, type Trainer } from "../trainer.ts";
import type { TrainingSetup } from "../training-state.ts";
import { TfjsActorCritic } from "./actor-critic-tfjs.ts";
import { CheckedActorCritic } from "./checked.ts";

/** One update in this many is repeated on the CPU, for one team. */
const CHECK_EVERY = 16;

/** Lends `work` a trainer on a GPU device of its own. Rejects if there is none, or once it fails. */
export function withGpuTrainer(
  setup: TrainingSetup,
  work: (trainer: Trainer) => Promise<void>,
): Promise<void> {
  const { world, trainer: size } = setup;
  const reference = new SimdActorCritic(world, size);
  let teams = 0;
  let updates = 0;
  // The last team goes first, since that is where too much work for the device goes wrong.
  const isChecked = (place: number): boolean => place === teams - 1 - ((updates / CHECK_EVERY) % teams);
  const trainer = hostTrainer(
    setup,
    (place) =>
      new CheckedActorCritic(new TfjsActorCritic(world, size), size, () =>
        isChecked(place) ? reference : undefined,
      ),
  );
  return withWebGpu((throwIfFailed) =>
    work({
      ...trainer,
      restore(states) {
        teams = states.length;
        trainer.restore(states);
      },
      async advance(count) {
        for (let done = 0; done < count; done++, updates++) await trainer.advance(1).finally(throwIfFailed);
        for (const state of await trainer.snapshot()) state.gpuUpdates += count;
      },
    }),
  );
}
