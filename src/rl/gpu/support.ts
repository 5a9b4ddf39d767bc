import { whyNoWgsl } from "../../nn/gpu/network-wgsl.ts";
import { architectureOf } from "../architecture.ts";
import type { TrainingSetup } from "../training-state.ts";

/** Why these teams can train only on the CPU, if that is so. Whatever gains no kernel must be named here. */
export function whyNoKernel({ world, cutsLinks }: TrainingSetup): string | undefined {
  if (!world.wgsl) return `The world "${world.name}" has no WGSL for a GPU.`;
  if (world.algorithm === "ppo") return "PPO has no GPU kernel.";
  if (cutsLinks) return 'The training rule "cut" has no GPU kernel.';
  const { speaker, listener, critic } = architectureOf(world);
  return whyNoWgsl(speaker) ?? whyNoWgsl(listener, speaker.outputs) ?? whyNoWgsl(critic);
}
