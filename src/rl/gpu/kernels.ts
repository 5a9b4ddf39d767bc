import { EPSILON, MEAN_DECAY, SQUARE_DECAY } from "../../nn/adam.ts";
import { MOST_QUADS, quadsOf, THREADS, TILE } from "../../nn/gpu/blocks.ts";
import type { KernelSource } from "../../nn/gpu/device.ts";
import { networksWgsl } from "../../nn/gpu/network-wgsl.ts";
import parts from "../../nn/gpu/parts.wgsl?raw";
import sum from "../../nn/gpu/sum.wgsl?raw";
import tile from "../../nn/gpu/tile.wgsl?raw";
import { range } from "../../stats/describe.ts";
import { observationLayout } from "../../worlds/world.ts";
import { architectureOf } from "../architecture.ts";
import { ENDING, REPORTS, type StackLayout } from "./layout.ts";
import actor from "./wgsl/actor.wgsl?raw";
import actorGradient from "./wgsl/actor-gradient.wgsl?raw";
import adam from "./wgsl/adam.wgsl?raw";
import advantages from "./wgsl/advantages.wgsl?raw";
import common from "./wgsl/common.wgsl?raw";
import criticGradient from "./wgsl/critic-gradient.wgsl?raw";
import load from "./wgsl/load.wgsl?raw";
import reduce from "./wgsl/reduce.wgsl?raw";
import rollout from "./wgsl/rollout.wgsl?raw";
import values from "./wgsl/values.wgsl?raw";
import { worldWgsl } from "./world-wgsl.ts";

/** Quads from one column of a tile to the next. The odd one spreads a row over the banks of workgroup memory. */
const PITCH = TILE + 1;

const QUADS = "array<vec4f>";
const TYPES = {
  batch: "Batch",
  teams: "array<Team>",
  environments: "array<f32>",
  observations: QUADS,
  steps: "array<Step>",
  parts: QUADS,
  gradients: QUADS,
  norms: "array<f32>",
  weights: QUADS,
  means: QUADS,
  squares: QUADS,
  reports: "array<Report>",
};

export type TensorName = keyof typeof TYPES;

export interface UpdateKernel extends KernelSource {
  /** For each team. */
  workgroups: number;
}

/** One update of A2C, in order. */
export async function updateKernels(layout: StackLayout): Promise<UpdateKernel[]> {
  const { setup, blocks, columns, padded, slots, spans } = layout;
  const { speaker, listener, critic } = architectureOf(setup.world);
  const ofActor = networksWgsl([speaker, listener], blocks);
  const ofCritic = networksWgsl([critic], blocks);
  const world = await worldWgsl(setup.world, setup.settings);

  // Only the rollout holds the world's code, which declares LINKS.
  const links = `const LINKS = ${setup.world.speakers.length}u;`;
  const withTile = (inputQuads: number, ...code: string[]): Code => ({
    code: [`const INPUT_QUADS = ${inputQuads}u;`, tile, ...code],
    quads: (2 * MOST_QUADS + inputQuads) * PITCH,
  });
  const withActor = (...code: string[]): Code => withTile(columns.end, ofActor.passes, actor, ...code);
  const withCritic = (...code: string[]): Code =>
    withTile(quadsOf(critic.inputs), ofCritic.passes, load, ...code);
  const withSum = (code: string): Code => ({ code: [sum, code], quads: THREADS });

  const kernel = (
    name: string,
    workgroups: number,
    { code, quads }: Code,
    reads: TensorName[],
    writes: TensorName[],
  ): UpdateKernel => ({
    name: `A2c${name}`,
    workgroups,
    code: [constantsOf(layout), common, ...code].join("\n"),
    workgroupBytes: 16 * quads,
    reads: typesOf(["batch", ...reads]),
    writes: typesOf(writes),
  });
  return [
    kernel(
      "Rollout",
      padded / TILE,
      withActor(world, packObservation(layout), rollout),
      ["weights", "teams"],
      ["environments", "observations", "steps"],
    ),
    kernel("Values", (slots * padded) / TILE, withCritic(values), ["weights", "observations"], ["steps"]),
    kernel("Advantages", 1, withSum(advantages), [], ["steps", "reports"]),
    kernel(
      "ActorGradient",
      layout.parts,
      withActor(links, load, parts, ofActor.store, actorGradient),
      ["weights", "observations", "steps"],
      ["parts"],
    ),
    kernel(
      "CriticGradient",
      layout.parts,
      withCritic(parts, ofCritic.store, criticGradient),
      ["weights", "observations", "steps"],
      ["parts"],
    ),
    kernel("Reduce", spans, withSum(reduce), ["parts"], ["gradients", "norms"]),
    kernel(
      "Adam",
      spans,
      { code: [adam], quads: 0 },
      ["gradients", "norms"],
      ["weights", "means", "squares", "reports"],
    ),
  ];
}

interface Code {
  code: string[];
  /** Of workgroup memory. */
  quads: number;
}

function typesOf(names: TensorName[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, TYPES[name]]));
}

function constantsOf(layout: StackLayout): string {
  const { setup, blocks, columns } = layout;
  const { world, settings, trainer } = setup;
  const counts = {
    THREADS,
    TILE,
    PITCH,
    MOST_QUADS,
    REPORTS,
    WEIGHT_QUADS: blocks.quads,
    ENVIRONMENTS: trainer.environments,
    HORIZON: trainer.horizon,
    MAX_STEPS: settings.maxSteps,
    PADDED: layout.padded,
    SLOTS: layout.slots,
    PARTS: layout.parts,
    SPANS: layout.spans,
    ACTIONS: world.sizes.actions,
    ACTION_QUADS: quadsOf(world.sizes.actions),
    SPEAKER_QUADS: columns.speaker,
    LISTENER_COLUMN: columns.listener,
    CRITIC_COLUMN: columns.critic,
    SHARES_COLUMN: columns.shares,
    OBSERVATION_QUADS: columns.end,
  };
  const numbers = {
    ENDING_NONE: ENDING.none,
    ENDING_SUCCESS: ENDING.success,
    ENDING_CUT: ENDING.cut,
    DISCOUNT: trainer.discount,
    GAE_LAMBDA: trainer.gaeLambda,
    VALUE_WEIGHT: trainer.valueWeight,
    ENTROPY_WEIGHT: trainer.entropyWeight,
    GRADIENT_CLIP: trainer.gradientClip,
    MEAN_DECAY,
    SQUARE_DECAY,
    EPSILON,
  };
  return [
    ...Object.entries(counts).map(([name, value]) => `const ${name} = ${value}u;`),
    ...Object.entries(numbers).map(([name, value]) => `const ${name} = ${value.toExponential()};`),
  ].join("\n");
}

/** Gathers what `observeWorld` wrote, and each link's share, into an observation's quads. */
function packObservation({ setup: { world }, places, columns }: StackLayout): string {
  const { listener, critic } = observationLayout(world);
  const numbers = range(4 * columns.end).map(() => "0");
  for (const [i, place] of places.entries()) {
    const [array, start] =
      i < listener ? ["speakers", 0] : i < critic ? ["listener", listener] : ["critic", critic];
    numbers[place] = `${array}[${i - start}]`;
  }
  for (const link of world.speakers.keys()) numbers[4 * columns.shares + link] = `each * live[${link}]`;
  const quads = range(columns.end).map(
    (quad) => `vec4f(${numbers.slice(4 * quad, 4 * quad + 4).join(", ")})`,
  );
  return `fn packObservation(each: f32) -> array<vec4f, OBSERVATION_QUADS> {
  return array(${quads.join(", ")});
}`;
}
