import type { RunStore } from "../../runs/run-store.ts";

export interface TeamFile {
  name: string;
  bytes: Uint8Array;
}

const PREFIX = "team.";

export function teamKeys(entries: Map<string, unknown>): string[] {
  return [...entries.keys()].filter((key) => key.startsWith(PREFIX));
}

/** A run's finished teams, named as in a run folder. One that met NaN has no weights. */
export async function storedTeams(store: RunStore): Promise<TeamFile[]> {
  const files = await Promise.all(
    teamKeys(await store.entries()).map(async (key) => ({
      name: `${key.slice(PREFIX.length)}.safetensors`,
      bytes: await store.data(key),
    })),
  );
  return files.filter(({ bytes }) => bytes.length > 0);
}
