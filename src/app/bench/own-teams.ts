import { decodeTeam } from "../../rl/team.ts";
import { InputError, messageOf } from "../../core/input-error.ts";
import type { TeamFile } from "../runs/stored-teams.ts";

/** A team is 91 kB in float32. This leaves room for float64 and an optimiser's state. */
const LARGEST_FILE = 16_000_000;

/** Checks the files that a user chose, so that a fault shows before any run starts. */
export async function readTeams(files: File[]): Promise<(TeamFile & { seed: number })[]> {
  const teams: TeamFile[] = [];
  for (const file of files) {
    try {
      if (file.size > LARGEST_FILE) throw new InputError("A team's file may be at most 16 MB.");
      const bytes = new Uint8Array(await file.arrayBuffer());
      decodeTeam(bytes);
      teams.push({ name: file.name, bytes });
    } catch (error) {
      throw new InputError(`${file.name}: ${messageOf(error)}`);
    }
  }
  return seeded(teams);
}

/** Files named as we export them keep their seeds, and so their episodes. Others count from 1. */
export function seeded(teams: TeamFile[]): (TeamFile & { seed: number })[] {
  const sorted = teams.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  const named = sorted.map(({ name }) => Number(/^(?:blackout|plain)-(\d+)\.safetensors$/.exec(name)?.[1]));
  const usable = !named.includes(Number.NaN) && new Set(named).size === named.length;
  return sorted.map((team, index) => ({ ...team, seed: usable ? named[index] : index + 1 }));
}
