import { memoryStore, type RunStore } from "../../runs/run-store.ts";
import type { RunFiles } from "../../runs/store/run-folder.ts";

const urls = import.meta.glob<string>("../../../results/*/run.zip", {
  query: "?url&no-inline",
  import: "default",
  eager: true,
});

const opened = new Map<string, RunStore>();

/** The units of a shipped result that cannot be recomputed without a model; undefined for any other. */
export async function shippedStore(name: string): Promise<RunStore | undefined> {
  const url = Object.entries(urls).find(([path]) => path.endsWith(`/results/${name}/run.zip`))?.[1];
  if (url && !opened.has(name)) opened.set(name, await storeAt(url));
  return opened.get(name);
}

async function storeAt(url: string): Promise<RunStore> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`The shipped trials did not load (HTTP ${response.status}).`);
  const [{ unzipSync }, { readPlan }, { readUnits }] = await Promise.all([
    import("fflate"),
    import("../../runs/store/run-folder.ts"),
    import("../../runs/store/read-units.ts"),
  ]);
  // These zips are small and our own. Streaming each of their hundreds of files would take seconds.
  const unzipped = unzipSync(new Uint8Array(await response.arrayBuffer()));
  const files: RunFiles = {
    has: (path) => path in unzipped,
    list: async () => Object.keys(unzipped),
    read: async (path) => unzipped[path],
    stream: (path) => new Blob([unzipped[path].slice()]).stream(),
  };
  const store = memoryStore();
  await readUnits(files, await readPlan(files), ({ entry, data }) => store.put(entry, data));
  return store;
}
