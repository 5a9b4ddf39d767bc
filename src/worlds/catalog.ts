import { Catalog } from "../channel/catalog.ts";
import * as builtIn from "./all.ts";
import type { World } from "./world.ts";

/** A user's own world has a name outside this type. */
export type WorldName = (typeof builtIn)[keyof typeof builtIn]["name"];

export const worlds = new Catalog<World>("world", Object.values(builtIn));

/** A closed-loop plan's task is the name of its world. */
export function worldOf({ task }: { task: string }): World {
  return worlds.find(task).item;
}
