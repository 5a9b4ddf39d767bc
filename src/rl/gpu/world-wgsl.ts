import random from "../../nn/gpu/random.wgsl?raw";
import { sum } from "../../stats/describe.ts";
import type { Settings, World } from "../../worlds/world.ts";

/** A world's own WGSL, after all that it may use. */
export async function worldWgsl(world: World, settings: Settings): Promise<string> {
  const { speakers, sizes } = world;
  const names = Object.keys(world.settings);
  return /* wgsl */ `${random}
struct Settings { ${names.map((name) => `${name}: f32`).join(", ")} }
struct Transition { reward: f32, success: bool }

const settings = Settings(${names.map((name) => settings[name].toExponential()).join(", ")});
const LINKS = ${speakers.length}u;
const STATE = ${sizes.state}u;

var<private> state: array<f32, STATE>;
var<private> speakers: array<f32, ${speakers.length * sizes.speaker}>;
var<private> listener: array<f32, ${sum(sizes.listener)}>;
var<private> critic: array<f32, ${sizes.critic}>;

${await world.wgsl?.()}`;
}
