import { memoryStore, type RunStore } from "../../runs/run-store.ts";

const urls = import.meta.glob<string>("../../../results/*/run.zip", {
  query: "?url&no-inline",
  import: "default",
  eager: true,
});

/** The units of a shipped result that cannot be recomputed without a model; undefined for any other. */
export async function shippedStore(name: string): Promise<RunStore | undefined> {
  const url = Object.entries(urls).find(([path]) => path.endsWith(`/results/${name}/run.zip`))?.[1];
  if (!url) return undefined;
  const response = await fetch(url);
  if (!response.ok) throw new Error(`The shipped trials did not load (HTTP ${response.status}).`);
  const [{ openZip }, { readPlan }, { readUnits }] = await Promise.all([
    import("../../runs/store/zip.ts"),
    import("../../runs/store/run-folder.ts"),
    import("../../runs/store/read-units.ts"),
  ]);
  const files = await openZip(await response.blob());
  const store = memoryStore();
  await readUnits(files, await readPlan(files), ({ entry, data }) => store.put(entry, data));
  return store;
}
