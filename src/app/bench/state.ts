import { computed, signal } from "@preact/signals";
import { route, setParams } from "../frame/router.ts";
import type { TeamFile } from "../runs/stored-teams.ts";
import { type Form, formOf, paramsOf } from "./form.ts";

/** The URL holds the controls, so a reload or a copied address keeps them. */
export const form = computed(() => formOf(route.value.params));

export function change(changes: Form): void {
  setParams(paramsOf(changes));
}

/** The `value` and `onChange` of the control for one field. */
export function bound(name: string): { value: string; onChange: (value: string) => void } {
  return { value: form.value[name], onChange: (value) => change({ [name]: value }) };
}

/** The user's own teams. A team's seed draws its episodes. */
export const ownTeams = signal<(TeamFile & { seed: number })[]>([]);
