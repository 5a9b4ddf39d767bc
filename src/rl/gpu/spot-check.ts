import { norm, squaredDistance } from "../../core/math.ts";
import { adamStep } from "../../nn/adam.ts";
import { ThreadRandom } from "../../nn/gpu/random.ts";
import { range } from "../../stats/describe.ts";
import { newObservations } from "../../worlds/world.ts";
import { estimateAdvantages, lossGradient, standardise } from "../a2c.ts";
import { type ActorCritic, emptyBatch } from "../actor-critic.ts";
import { architectureOf } from "../architecture.ts";
import { sampleAction } from "../policy.ts";
import type { Experience } from "../rollout.ts";
import { environmentWidth, resetEnvironment, type TrainingState } from "../training-state.ts";
import { ENDING, STEP, type StackLayout } from "./layout.ts";
import { type Held, keyOf, type Scratch } from "./stack.ts";

/** One team's update, as the GPU made it. */
export interface Sample extends Scratch {
  /** For its key and its blackout rate. */
  state: TrainingState;
  update: number;
  /** Adam's, before the update. */
  decayed: Float64Array;
  before: Held;
  after: Held;
}

/** Far above float32 rounding, far below a real fault. */
const TOLERANCE = 0.01;
/** Rounding now and then tips an action or a catch, and that environment goes another way. */
const STRAY_SHARE = 0.05;

/** Throws unless the CPU engine, from the same start, makes the same update. */
export async function spotCheck(layout: StackLayout, networks: ActorCritic, sample: Sample): Promise<void> {
  const { errors, strays } = await compareWithCpu(layout, networks, sample);
  const wrong = Object.keys(errors).find((name) => !(errors[name] <= TOLERANCE));
  if (wrong) throw new Error(`Its ${wrong} disagreed with the CPU's.`);
  if (strays > 1 + STRAY_SHARE * layout.setup.trainer.environments) {
    throw new Error("Its episodes disagreed with the CPU's.");
  }
}

/** How far each result is from the CPU's, relative to its size, and how many environments went another way. */
export async function compareWithCpu(
  layout: StackLayout,
  networks: ActorCritic,
  sample: Sample,
): Promise<{ errors: Record<string, number>; strays: number }> {
  const { world, trainer } = layout.setup;
  const { before, after } = sample;
  const recorded = new Recording(layout, sample);
  networks.load(before.team);
  const experience = await experienceOf(recorded, networks);
  const { advantages, targets } = estimateAdvantages(experience, trainer);
  standardise(advantages);
  const atOutputs = lossGradient(experience, advantages, targets, trainer);
  const gradient = await networks.backpropagate(experience, atOutputs);
  const team = before.team.slice();
  const adam = {
    means: before.means.slice(),
    squares: before.squares.slice(),
    decayed: sample.decayed.slice(),
  };
  adamStep(team, gradient, adam, trainer);

  // Network by network, since the critic's gradient can dwarf the speaker's.
  const gradients = Object.values(architectureOf(world)).map(({ name, layers: [{ start }], end }) => [
    `gradients at the ${name}`,
    errorOf(sample.gradient.subarray(start, end), gradient.subarray(start, end), 1e-4 * norm(gradient)),
  ]);
  const step = (weights: Float32Array): Float32Array => weights.map((weight, i) => weight - before.team[i]);
  return {
    errors: {
      advantages: errorOf(recorded.field("advantage"), advantages),
      ...Object.fromEntries(gradients),
      "mean gradients": errorOf(after.means, adam.means),
      "mean squared gradients": errorOf(after.squares, adam.squares),
      // A step is rounded to the precision of the weight that it moves.
      "new weights": errorOf(step(after.team), step(team), 1e-4 * norm(team)),
    },
    strays: range(trainer.environments).filter((i) => !playsAlike(recorded, experience, i)).length,
  };
}

function errorOf(actual: Float32Array, expected: Float32Array, floor = Number.MIN_VALUE): number {
  return Math.sqrt(squaredDistance(actual, expected)) / (norm(expected) + floor);
}

/** Reads a sample's rollout in the CPU's layout. */
class Recording {
  constructor(
    readonly layout: StackLayout,
    readonly sample: Sample,
  ) {}

  /** [horizon, environments] */
  field(name: keyof typeof STEP): Float32Array {
    const { horizon, environments } = this.layout.setup.trainer;
    return new Float32Array(horizon * environments).map((_, row) =>
      this.at(Math.floor(row / environments), row % environments, name),
    );
  }

  at(step: number, environment: number, name: keyof typeof STEP): number {
    return this.sample.steps[(step * this.layout.padded + environment) * STEP.width + STEP[name]];
  }

  observed(slot: number, environment: number, place: number): number {
    const { padded, columns } = this.layout;
    return this.sample.observations[4 * columns.end * (slot * padded + environment) + place];
  }

  /** [slots, environments, an observation's width] */
  observations(from: number, to: number): Float32Array {
    const { places, setup } = this.layout;
    const { environments } = setup.trainer;
    const rows = new Float32Array((to - from) * environments * places.length);
    for (let slot = from, at = 0; slot < to; slot++) {
      for (let i = 0; i < environments; i++) {
        for (const place of places) rows[at++] = this.observed(slot, i, place);
      }
    }
    return rows;
  }
}

/** The GPU's observations, actions and rewards, with the CPU's predictions for them. */
async function experienceOf(recorded: Recording, networks: ActorCritic): Promise<Experience> {
  const { layout } = recorded;
  const { world, trainer } = layout.setup;
  const { horizon, environments, discount } = trainer;
  const links = world.speakers.length;
  const batch = { ...emptyBatch(world, trainer), observations: recorded.observations(0, horizon) };
  const later = await networks.valuesOf(recorded.observations(horizon, layout.slots));
  const rewards = new Float64Array(recorded.field("reward"));
  for (let step = 0, row = 0; step < horizon; step++) {
    for (let i = 0; i < environments; i++, row++) {
      for (let link = 0; link < links; link++) {
        batch.live[row * links + link] =
          recorded.observed(step, i, 4 * layout.columns.shares + link) > 0 ? 1 : 0;
      }
      if (recorded.at(step, i, "ending") !== ENDING.cut) continue;
      rewards[row] += discount * later[(layout.cutSlot(step) - horizon) * environments + i];
    }
    await networks.predict(batch, step);
  }
  return {
    ...batch,
    rewards,
    actions: new Uint8Array(recorded.field("action")),
    ended: new Uint8Array(recorded.field("ending")),
    lastValues: later.subarray(0, environments),
  };
}

/** Whether the world's TypeScript, on the same random numbers, plays one environment as its WGSL did. */
function playsAlike(recorded: Recording, { probabilities, live }: Experience, index: number): boolean {
  const { layout, sample } = recorded;
  const { world, settings, trainer } = layout.setup;
  const random = new ThreadRandom(keyOf(sample.state), sample.update, index);
  const drawing = { ...sample.state, streams: { ...sample.state.streams, starts: random } };
  const width = environmentWidth(world);
  const rowOf = ({ environments }: Held): Float32Array =>
    environments.subarray(index * width, (index + 1) * width);
  const environment = new Float64Array(rowOf(sample.before));
  const clock = world.sizes.state;
  const [state, links] = [environment.subarray(0, clock), environment.subarray(clock + 1)];
  const seen = newObservations(world);
  const near = (a: number, b: number): boolean => Math.abs(a - b) <= TOLERANCE * Math.max(0.1, Math.abs(a));
  const observesAlike = (slot: number): boolean => {
    world.observe(state, settings, seen);
    return layout.places.every((place, i) => near(seen.row[i], recorded.observed(slot, index, place)));
  };
  for (let step = 0; step < trainer.horizon; step++) {
    const row = step * trainer.environments + index;
    if (!observesAlike(step) || links.some((isLive, link) => isLive !== live[row * links.length + link]))
      return false;
    const action = sampleAction(probabilities, row, world.sizes.actions, random.uniform());
    const { reward, success } = world.step(state, action, settings, random, false);
    const isLate = ++environment[clock] === settings.maxSteps;
    const ending = success ? ENDING.success : isLate ? ENDING.cut : ENDING.none;
    if (action !== recorded.at(step, index, "action") || ending !== recorded.at(step, index, "ending"))
      return false;
    if (!near(reward, recorded.at(step, index, "reward"))) return false;
    if (ending === ENDING.cut && !observesAlike(layout.cutSlot(step))) return false;
    if (ending !== ENDING.none) resetEnvironment(layout.setup, drawing, environment);
  }
  return (
    observesAlike(trainer.horizon) && rowOf(sample.after).every((value, i) => near(environment[i], value))
  );
}
