import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { realpath, stat } from "node:fs/promises";
import { register } from "node:module";
import { join, posix, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { MessageChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import type { Definition, Own } from "../channel/catalog.ts";
import { InputError, messageOf } from "../core/input-error.ts";
import { ALL_CATALOGS } from "../evaluation/catalogs.ts";
import type { Platform } from "../runs/platform.ts";
import { explain } from "./files.ts";
import { bundleFolder, nodePlatform, platformWith } from "./platform.ts";
import type { HookData, LoadedFile } from "./plugin-hooks.ts";

const MARK = "replay-lab-load";
const API = pathToFileURL(join(bundleFolder, "index.js")).href;

/** Does `work` with a plugin's definitions in this thread, and on a platform whose workers have them too. */
export async function withPlugin<Result>(
  path: string | undefined,
  work: (platform: Platform) => Promise<Result>,
): Promise<Result> {
  if (path === undefined) return work(nodePlatform);
  const added = await loadPlugin(path);
  try {
    return await work(platformWith(resolve(path)));
  } finally {
    remove(added);
  }
}

let queue: Promise<unknown> = Promise.resolve();

/** Runs a plugin, and gives what it defined, each with the plugin's hash. */
export function loadPlugin(path: string): Promise<Own<Definition>[]> {
  // One at a time, since whatever is defined meanwhile counts as the plugin's.
  const loaded = queue.then(() => load(path));
  queue = loaded.catch(() => {});
  return loaded;
}

const everyOwn = (): Own<Definition>[] => ALL_CATALOGS.flatMap(({ own }) => own);

function remove(added: Own<Definition>[]): void {
  for (const catalog of ALL_CATALOGS) catalog.forget(added);
}

let loads = 0;

async function load(path: string): Promise<Own<Definition>[]> {
  if (!(await stat(path).catch(explain("read", path))).isFile()) {
    throw new InputError(`${path} is not a file. A plugin is an ES module, such as plugin.mjs.`);
  }
  const entry = pathToFileURL(await realpath(path));
  entry.searchParams.set(MARK, String(++loads));
  const port = hooksPort();
  const before = new Set(everyOwn());
  const addedSoFar = (): Own<Definition>[] => everyOwn().filter((own) => !before.has(own));
  try {
    await defineExports(await import(/* @vite-ignore */ entry.href));
  } catch (cause) {
    remove(addedSoFar());
    const place = cause instanceof SyntaxError ? placeOfSyntaxError(filesOf(entry, port)) : "";
    const message = messageOf(cause).replace(new RegExp(`\\?${MARK}=\\d+`, "g"), "");
    throw new InputError(`${path}: ${place}${message.replace(/\.?$/, ".")}`, { cause });
  }
  const added = addedSoFar();
  if (added.length === 0) {
    const lists = ALL_CATALOGS.map(({ kind }) => `${kind}s`).join(", ");
    throw new InputError(
      `${path} defines nothing. Export a list named one of ${lists}, or call define on a catalog imported from "replay-lab".`,
    );
  }
  const hash = hashOf(entry, filesOf(entry, port));
  for (const own of added) own.hash = hash;
  return added;
}

async function defineExports(exports: Record<string, unknown>): Promise<void> {
  if (typeof exports.default === "function") await exports.default(await import(/* @vite-ignore */ API));
  for (const catalog of ALL_CATALOGS) {
    const name = `${catalog.kind}s`;
    const items = exports[name] ?? [];
    if (!Array.isArray(items)) throw new InputError(`Its export "${name}" must be a list.`);
    const twice = items.find((item, at) => items.slice(0, at).some((other) => other.name === item?.name));
    if (twice) throw new InputError(`Its export "${name}" has the name "${twice.name}" twice.`);
    for (const item of items) catalog.define(item);
  }
}

let hooks: MessagePort | undefined;

function hooksPort(): MessagePort {
  if (hooks) return hooks;
  const { port1, port2 } = new MessageChannel();
  register<HookData>(pathToFileURL(join(bundleFolder, "plugin-hooks.js")), {
    data: { api: API, mark: MARK, port: port2 },
    transferList: [port2],
  });
  return (hooks = port1);
}

/** The files of one load. */
function filesOf(entry: URL, port: MessagePort): LoadedFile[] {
  const files: LoadedFile[] = [];
  for (let next; (next = receiveMessageOnPort(port)); ) files.push(next.message);
  return files.filter(({ url }) => new URL(url).searchParams.get(MARK) === entry.searchParams.get(MARK));
}

/** It names each file from the plugin's folder, so that moving the folder or renaming the plugin keeps it. */
function hashOf(entry: URL, files: LoadedFile[]): string {
  const lines = files.map(({ url, hash }) => {
    const name =
      url === entry.href ? "" : posix.relative(posix.dirname(entry.pathname), new URL(url).pathname);
    return `${hash} ${name}\n`;
  });
  return createHash("sha256").update(lines.sort().join("")).digest("hex");
}

/** A caught SyntaxError of a module has no file or line. Only Node's own report gives them. */
function placeOfSyntaxError(files: LoadedFile[]): string {
  for (const { url } of files.filter(({ url }) => !new URL(url).pathname.endsWith(".json"))) {
    const { stderr } = spawnSync(process.execPath, ["--check", fileURLToPath(url)], { encoding: "utf8" });
    const [, name, line] = /([^/\\\n]+):(\d+)\r?\n/.exec(stderr) ?? [];
    if (line) return `there is a syntax error on line ${line} of ${name}: `;
  }
  return "";
}
