import type { Context } from "../channel/link.ts";
import { memoryWidth } from "../rl/architecture.ts";
import { sum } from "../stats/describe.ts";
import type { TeamInWorld } from "./episode.ts";

/** A listener's action probabilities for each of several messages, each heard alone, in one situation. */
export function responder({
  world,
  policy,
}: TeamInWorld): (context: Context, messages: Float32Array[]) => Float32Array {
  const width = sum(world.sizes.listener) + world.message.dims;
  const remembered = memoryWidth(world);
  // By the number of messages.
  const buffers: Record<"inputs" | "memory" | "answers", Float32Array>[] = [];
  return (context, messages) => {
    const { inputs, memory, answers } = (buffers[messages.length] ??= {
      inputs: new Float32Array(messages.length * width),
      memory: new Float32Array(messages.length * remembered),
      answers: new Float32Array(messages.length * world.sizes.actions),
    });
    for (let row = 0, at = 0; row < messages.length; at = ++row * width) {
      for (const block of context) for (let i = 0; i < block.length; i++) inputs[at++] = block[i];
      inputs.set(messages[row], at);
      if (context.memory) memory.set(context.memory, row * remembered);
    }
    return policy.act(inputs, answers, context.memory && memory);
  };
}
