import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { openDB } from "idb";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { parsePlan } from "../../tasks/tasks.ts";
import { entryOf } from "../run-store.ts";
import { openDatabase } from "./database.ts";
import { memoryRuns } from "./runs.ts";

const plan = parsePlan({ task: "beacon", seeds: [1] });
const newRun = (name = "a") => ({ name, plan, status: "running" });
const bytes = Uint8Array.of(1, 2, 3);
const entry = (key) => entryOf(key, { result: { key }, data: bytes });

beforeEach(() => vi.stubGlobal("indexedDB", new IDBFactory()));
afterEach(() => vi.restoreAllMocks());

describe.each([
  ["IndexedDB", openDatabase],
  ["memory", async () => memoryRuns()],
])("runs in %s", (_, open) => {
  test("are listed newest first, and can be renamed", async () => {
    const runs = await open();
    const now = vi.spyOn(Date, "now").mockReturnValue(1);
    const old = await runs.create(newRun("old"));
    now.mockReturnValue(2);
    await runs.create(newRun("new"));
    await runs.update(old.id, { name: "renamed", status: "done" });
    expect((await runs.list()).map(({ name, status }) => [name, status])).toEqual([
      ["new", "running"],
      ["renamed", "done"],
    ]);
  });

  test("drop a unit's checkpoint when it is finished", async () => {
    const runs = await open();
    const store = runs.store((await runs.create(newRun())).id);
    await store.saveCheckpoint("u", bytes);
    expect(await store.checkpoint("u")).toEqual(bytes);
    await store.put(entry("u"), bytes);
    expect(await store.checkpoint("u")).toBeUndefined();
    expect(await store.entries()).toEqual(new Map([["u", entry("u")]]));
    expect(await store.data("u")).toEqual(bytes);
  });

  test("are deleted one at a time", async () => {
    const runs = await open();
    const [gone, kept] = [await runs.create(newRun()), await runs.create(newRun())];
    for (const { id } of [gone, kept]) await runs.store(id).put(entry("u"), bytes);
    await runs.delete(gone.id);
    expect(await runs.list()).toEqual([kept]);
    expect(await runs.store(kept.id).data("u")).toEqual(bytes);
    await expect(runs.update(gone.id, { name: "b" })).rejects.toMatchObject({ kind: "deleted" });
  });
});

test("a deleted run leaves nothing behind, even if a worker finishes late", async () => {
  const runs = await openDatabase();
  const { id } = await runs.create(newRun());
  await runs.store(id).put(entry("u"), bytes);
  await runs.store(id).saveCheckpoint("v", bytes);
  await runs.delete(id);
  await expect(runs.store(id).put(entry("v"), bytes)).rejects.toMatchObject({ kind: "deleted" });
  const raw = await openDB("replay-lab");
  for (const table of raw.objectStoreNames) expect(await raw.count(table)).toBe(0);
});

test("a full quota keeps finished units and the checkpoint, and no half of a unit", async () => {
  const runs = await openDatabase();
  const store = runs.store((await runs.create(newRun())).id);
  await store.put(entry("u"), bytes);
  await store.saveCheckpoint("v", bytes);
  // oxlint-disable-next-line typescript/unbound-method -- called with its own `this` below
  const { put } = IDBObjectStore.prototype;
  const full = vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(function (...args) {
    if (this.name === "data") throw new DOMException("", "QuotaExceededError");
    return put.apply(this, args);
  });
  await expect(store.put(entry("v"), bytes)).rejects.toMatchObject({ kind: "full" });
  expect([...(await store.entries()).keys()]).toEqual(["u"]);
  expect(await store.checkpoint("v")).toEqual(bytes);
  full.mockRestore();
  await store.put(entry("v"), bytes);
  expect([...(await store.entries()).keys()]).toEqual(["u", "v"]);
});

test("a browser with no IndexedDB is told apart", async () => {
  vi.stubGlobal("indexedDB", undefined);
  await expect(openDatabase()).rejects.toMatchObject({ kind: "unavailable" });
});

test("an older tab gives way to a newer version, and loses nothing", async () => {
  const notices = [];
  const runs = await openDatabase(({ kind }) => notices.push(kind));
  const record = await runs.create(newRun());
  const newer = await openDB("replay-lab", 2);
  expect(notices).toEqual(["outdated"]);
  await expect(runs.list()).rejects.toMatchObject({ kind: "outdated" });
  await expect(openDatabase()).rejects.toMatchObject({ kind: "outdated" });
  expect(await newer.getAll("runs")).toEqual([record]);
});

test("a newer tab says that an older one blocks it, and goes on when that closes", async () => {
  const record = await (await openDatabase()).create(newRun());
  const stubborn = await openDB("replay-lab");
  const open = indexedDB.open.bind(indexedDB);
  vi.spyOn(indexedDB, "open").mockImplementation((name, version) => open(name, version + 1));
  const notices = [];
  const runs = await openDatabase(({ kind }) => {
    notices.push(kind);
    stubborn.close();
  });
  expect(notices).toEqual(["blocked"]);
  expect(await runs.list()).toEqual([record]);
});
