import type { World } from "./world.ts";

/** A shipped team's file, under public/. */
export function shippedPath(
  { shipped }: World,
  { training, seed }: { training: string; seed: number },
): string {
  return `${shipped?.folder}/${training}-${seed}.safetensors`;
}
