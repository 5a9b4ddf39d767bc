import type { HasDefinitions } from "../channel/catalog.ts";
import type { Sentences } from "../tasks/methods/methods.ts";

/** The code that a result rests on. */
export function computedWith(version: string, { definitions = [] }: HasDefinitions): Sentences {
  return [
    [`Results were computed with Replay Lab ${version}`, { cite: "replaylab" }, "."],
    ...definitions.map(
      ({ kind, label, hash }) =>
        `The ${kind} “${label}” is our own${hash ? `, from a plugin whose SHA-256 hash is ${hash}` : ""}.`,
    ),
  ];
}
