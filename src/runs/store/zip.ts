import {
  BlobReader,
  configure,
  type FileEntry,
  TextReader,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from "@zip.js/zip.js/lib/zip-core-custom.js";
import { type Plan, summarize, unitsOf } from "../../tasks/tasks.ts";
import { InputError, messageOf } from "../../core/input-error.ts";
import type { RunStore } from "../run-store.ts";
import type { Shard } from "../schedule.ts";
import { jsonText, trialsStream } from "./exports.ts";
import { readUnits, requireUnits } from "./read-units.ts";
import { type RunFiles, readPlan, stampText, unitFiles } from "./run-folder.ts";
import type { RunRecord, Runs } from "./runs.ts";

// This build of zip.js leaves compression to the platform's own streams.
configure({ useWebWorkers: false });

const MEGABYTE = 1_000_000;

/** What a zip may inflate to. zip.js stops any file at its declared size, so these can be checked first. */
const LIMITS = [
  // Unit results stay in memory.
  { what: "JSON files", pattern: /\.json$/, each: 100 * MEGABYTE, total: 500 * MEGABYTE },
  { what: "safetensors files", pattern: /\.safetensors$/, each: 250 * MEGABYTE, total: 4000 * MEGABYTE },
];

/** The finished part of a run as a zip of its run folder. It holds one unit at a time. */
export function zipStream(
  plan: Plan,
  store: Pick<RunStore, "entries" | "data">,
  shard?: Shard,
): ReadableStream<Uint8Array> {
  return piped(async (writable) => {
    // Taken once, so that the files agree though the run goes on.
    const entries = await store.entries();
    const zip = new ZipWriter(writable, { keepOrder: true, extendedTimestamp: false });
    await zip.add("plan.json", new TextReader(jsonText(plan)));
    await zip.add("run.json", new TextReader(stampText(plan, shard)));
    await zip.add("summary.json", new TextReader(jsonText(summarize(plan, entries))));
    for (const { key } of unitsOf(plan)) {
      const entry = entries.get(key);
      if (!entry) continue;
      for (const [path, bytes] of unitFiles({ entry, data: await store.data(key) })) {
        await zip.add(path, new Uint8ArrayReader(bytes));
      }
    }
    await zip.add("trials.jsonl", trialsStream(plan, { ...store, entries: async () => entries }));
    await zip.close();
  });
}

/** The run folder in a zip: at its top, or further down, as when someone zips the folder itself. */
export async function openZip(file: Blob): Promise<RunFiles> {
  // Names are only looked up, never written to disk, so none is unsafe.
  const zip = new ZipReader(new BlobReader(file), { checkCrc32: true, filenameValidation: "tolerant" });
  const listed = await zip.getEntries().catch((error: unknown) => {
    throw new InputError(`The file is not a zip, or was cut short (${messageOf(error)}).`);
  });
  // Windows PowerShell writes backslashes.
  const all = listed.flatMap((entry) =>
    entry.directory ? [] : [{ path: entry.filename.replaceAll("\\", "/"), entry }],
  );
  const root = rootOf(all.map(({ path }) => path));
  const inside = all.filter(({ path }) => path.startsWith(root));
  const entries = new Map(inside.map(({ path, entry }) => [path.slice(root.length), entry]));
  checkSizes([...entries.values()]);

  async function inflate<Result>(path: string, read: (entry: FileEntry) => Promise<Result>): Promise<Result> {
    const entry = entries.get(path);
    if (!entry) throw new InputError(`The zip holds no ${path}.`);
    return read(entry).catch((error: unknown) => {
      throw new InputError(`${path} cannot be read from the zip (${messageOf(error)}).`);
    });
  }
  return {
    has: (path) => entries.has(path),
    read: (path) => inflate(path, (entry) => entry.getData(new Uint8ArrayWriter())),
    stream: (path) => piped((writable) => inflate(path, (entry) => entry.getData(writable))),
  };
}

/** Adds the run in a zip to the page's runs. If it fails, it leaves nothing behind. */
export async function importZip(
  file: Blob,
  name: string,
  runs: Runs,
  onProgress?: (done: number) => void,
): Promise<RunRecord> {
  const files = await openZip(file);
  const plan = await readPlan(files);
  requireUnits(files, plan);
  const { id } = await runs.create({ name, plan, status: "paused", imported: true });
  try {
    const store = runs.store(id);
    const { summary } = await readUnits(files, plan, async ({ entry, data }, done) => {
      await store.put(entry, data);
      onProgress?.(done);
    });
    return await runs.update(id, { status: summary.digest === null ? "paused" : "done" });
  } catch (error) {
    await runs.delete(id);
    throw error;
  }
}

function rootOf(paths: string[]): string {
  const found = paths.flatMap((path) => /^(.*\/)?(?:plan|summary)\.json$/.exec(path)?.slice(1, 2) ?? []);
  const roots = [...new Set(found.map((root) => root ?? ""))];
  if (roots.length === 0) throw new InputError("The zip holds no plan.json, so it is not a run.");
  if (roots.length > 1)
    throw new InputError(`The zip holds ${roots.length} runs. Zip one run folder at a time.`);
  return roots[0];
}

function checkSizes(entries: FileEntry[]): void {
  for (const { what, pattern, each, total } of LIMITS) {
    const sizes = entries.filter(({ filename }) => pattern.test(filename)).map((e) => e.uncompressedSize);
    if (sizes.some((size) => size > each) || sizes.reduce((a, b) => a + b, 0) > total) {
      throw new InputError(
        `The zip inflates too far: its ${what} may hold ${each / MEGABYTE} MB each and ${total / MEGABYTE} MB in all.`,
      );
    }
  }
}

/** What `write` writes, as a stream that fails with `write`'s own error. */
function piped(
  write: (writable: WritableStream<Uint8Array>) => Promise<unknown>,
): ReadableStream<Uint8Array> {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const writer = writable.getWriter();
  write(new WritableStream({ write: (chunk) => writer.write(chunk) }))
    .then(
      () => writer.close(),
      (error: unknown) => writer.abort(error),
    )
    // Closing fails only if the reader has already cancelled.
    .catch(() => {});
  return readable;
}
