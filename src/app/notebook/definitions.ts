import type { Definition } from "../../channel/catalog.ts";
import { InputError, messageOf } from "../../core/input-error.ts";
import { ALL_CATALOGS, catalogOf } from "../../evaluation/catalogs.ts";

/** Returns the name, so that a cell that uses the result reruns when the definition is edited. */
export function define(kind: string, definition: Definition): string {
  try {
    catalogOf(kind).define(definition);
  } catch (cause) {
    throw new InputError(`lab.define: ${messageOf(cause)}`, { cause });
  }
  return definition.name;
}

/** The rest of the page runs in workers, which could not honour them. */
export function forgetDefinitions(): void {
  for (const catalog of ALL_CATALOGS) catalog.forget();
}
