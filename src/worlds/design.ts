import { remembered } from "../core/remembered.ts";
import { ALGORITHMS, type Algorithm, type World } from "./world.ts";

/** How a plan's teams are built and taught, where that is not the world's default. */
export interface Design {
  memory?: boolean;
  algorithm?: Algorithm;
}

export const ALGORITHM_LABELS: Record<Algorithm, string> = { a2c: "A2C", ppo: "PPO" };

/** A design in its one spelling, which leaves out whatever the world has anyway. */
export function designIn(world: World, { memory, algorithm }: Design): Design {
  const isOther = ALGORITHMS.some((known) => known === algorithm && known !== (world.algorithm ?? "a2c"));
  return { ...(memory === true && { memory }), ...(isOther && { algorithm }) };
}

const designed = new WeakMap<World, Map<string, World>>();

/** The same world for teams of this design: the same object each time, since caches go by it. */
export function withDesign(world: World, asked: Design): World {
  const design = designIn(world, asked);
  const { memory, algorithm } = design;
  const changes = [memory && "memory", algorithm && ALGORITHM_LABELS[algorithm]].filter(Boolean);
  if (changes.length === 0) return world;
  return remembered(
    remembered(designed, world, () => new Map()),
    changes.join("-").toLowerCase(),
    (name): World => ({
      ...world,
      ...design,
      label: `${world.label} with ${changes.join(" and ")}`,
      shipped: world.alsoShipped?.[name],
    }),
  );
}
