import { monitors } from "../../detection/catalog.ts";
import { alarms } from "../../channel/alarms.ts";
import { attacks } from "../../channel/attacks.ts";
import type { Catalog, Definition } from "../../channel/catalog.ts";
import { defenses } from "../../channel/defenses.ts";
import { fallbacks } from "../../channel/fallbacks.ts";
import type { Plan } from "../../tasks/tasks.ts";
import { InputError } from "../../core/input-error.ts";

const CATALOGS = new Map<string, Catalog<Definition>>([
  ["attack", attacks],
  ["defense", defenses],
  ["fallback", fallbacks],
  ["alarm", alarms],
  ["monitor", monitors],
]);
const MONITOR_DEFAULTS = { needs: "context", pooling: "max" };

/** The names that cells have defined. Only this thread knows them. */
const ownNames = new Set<string>();

/** Returns the name, so that a cell that uses the result reruns when the definition is edited. */
export function define(kind: string, definition: Partial<Definition> & Record<string, unknown>): string {
  const catalog = CATALOGS.get(kind);
  if (!catalog)
    throw new InputError(`lab.define: the kind must be one of ${[...CATALOGS.keys()].join(", ")}.`);
  const method = kind === "monitor" ? "fit" : "start";
  const name = definition?.name;
  if (typeof name !== "string" || typeof definition[method] !== "function") {
    throw new InputError(`lab.define: every ${kind} needs a name and a ${method} function.`);
  }
  catalog.define({
    label: name,
    summary: "",
    ...(kind === "monitor" && MONITOR_DEFAULTS),
    ...definition,
    name,
  });
  ownNames.add(name);
  return name;
}

export function usesOwnDefinition(plan: Plan): boolean {
  return JSON.stringify(plan)
    .split(/[":]/)
    .some((word) => ownNames.has(word));
}

/** The rest of the page runs in workers, which could not honour them. */
export function forgetDefinitions(): void {
  for (const catalog of CATALOGS.values()) catalog.forget();
  ownNames.clear();
}
