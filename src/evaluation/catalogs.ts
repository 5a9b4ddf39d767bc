import { alarms } from "../channel/alarms.ts";
import { attacks } from "../channel/attacks.ts";
import type { Catalog, Definition } from "../channel/catalog.ts";
import { defenses } from "../channel/defenses.ts";
import { fallbacks } from "../channel/fallbacks.ts";
import { InputError } from "../core/input-error.ts";
import { monitors } from "../detection/catalog.ts";
import { worlds } from "../worlds/catalog.ts";

/** Every kind of thing that a plan names, and that a user can define. */
export const CATALOGS = {
  attack: attacks,
  defense: defenses,
  fallback: fallbacks,
  alarm: alarms,
  monitor: monitors,
  world: worlds,
};
export type DefinitionKind = keyof typeof CATALOGS;

export function catalogOf(kind: string): Catalog<Definition> {
  if (Object.hasOwn(CATALOGS, kind)) return CATALOGS[kind as DefinitionKind];
  throw new InputError(`The kind must be one of ${Object.keys(CATALOGS).join(", ")}.`);
}

export const ALL_CATALOGS = Object.keys(CATALOGS).map(catalogOf);
