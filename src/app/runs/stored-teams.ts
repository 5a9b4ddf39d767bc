import type { RunStore } from "../../runs/run-store.ts";

export interface TeamFile {
  name: string;
  bytes: Uint8Array;
}

const PREFIX = "team.";

/** A run's finished teams, named as in a run folder. */
export async function storedTeams(store: RunStore): Promise<TeamFile[]> {
  const keys = [...(await store.entries()).keys()].filter((key) => key.startsWith(PREFIX));
  return Promise.all(
    keys.map(async (key) => ({
      name: `${key.slice(PREFIX.length)}.safetensors`,
      bytes: await store.data(key),
    })),
  );
}
