// The built-in worlds, a line each. The bench lists them in the order of their names.

export { beacon } from "./beacon/world.ts";
export { reference } from "./reference/world.ts";
export { scouts } from "./scouts/world.ts";
