import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import type { RunStore } from "../run-store.ts";
import type { Entry } from "../../tasks/task.ts";
import { newestFirst, type RunRecord, type Runs, recordOf } from "./runs.ts";
import { StorageError, storageErrorOf } from "./storage-error.ts";

type UnitKey = [run: string, unit: string];

// Entries lie apart from their bulk, so that opening a run reads no trials.
interface Schema extends DBSchema {
  runs: { key: string; value: RunRecord };
  entries: { key: UnitKey; value: Entry };
  data: { key: UnitKey; value: Uint8Array };
  checkpoints: { key: UnitKey; value: Uint8Array };
}

const UNIT_TABLES = ["entries", "data", "checkpoints"] as const;
const TABLES = ["runs", ...UNIT_TABLES] as const;

type Connection = IDBPDatabase<Schema>;
type Transaction = IDBPTransaction<Schema, typeof TABLES, "readwrite">;

interface Access {
  read<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result>;
  /** Commits all of `work` or none of it. */
  write<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result>;
}

/**
 * Opens the stored runs, or rejects with a StorageError. `onNotice` hears that this tab waits for an
 * older one (`blocked`), or has given way to a newer one (`outdated`).
 */
export async function openDatabase(onNotice?: (notice: StorageError) => void): Promise<Runs> {
  const access = await connect(onNotice);
  return {
    list: async () => newestFirst(await access.read((connection) => connection.getAll("runs"))),
    get: (id) => access.read((connection) => connection.get("runs", id)),
    create: (run) => access.write((transaction) => save(transaction, recordOf(run))),
    update: (id, changes) =>
      access.write(async (transaction) =>
        save(transaction, { ...(await existing(transaction, id)), ...changes }),
      ),
    delete: (id) =>
      access.write(async (transaction) => {
        await transaction.objectStore("runs").delete(id);
        for (const table of UNIT_TABLES) await transaction.objectStore(table).delete(keysOf(id));
      }),
    store: (id) => storeOf(access, id),
  };
}

function storeOf(access: Access, id: string): RunStore {
  return {
    async entries() {
      const entries = await access.read((connection) => connection.getAll("entries", keysOf(id)));
      return new Map(entries.map((entry) => [entry.key, entry]));
    },
    async data(key) {
      const data = await access.read((connection) => connection.get("data", [id, key]));
      if (!data) throw new Error(`Unit ${key} is not stored: it is unfinished, or its run was deleted.`);
      return data;
    },
    put: (entry, data) =>
      access.write(async (transaction) => {
        await existing(transaction, id);
        await transaction.objectStore("entries").put(entry, [id, entry.key]);
        await transaction.objectStore("data").put(data, [id, entry.key]);
        await transaction.objectStore("checkpoints").delete([id, entry.key]);
      }),
    checkpoint: (key) => access.read((connection) => connection.get("checkpoints", [id, key])),
    saveCheckpoint: (key, bytes) =>
      access.write(async (transaction) => {
        await existing(transaction, id);
        await transaction.objectStore("checkpoints").put(bytes, [id, key]);
      }),
  };
}

/** Arrays sort after all strings, so this range holds every unit of one run. */
function keysOf(id: string): IDBKeyRange {
  return IDBKeyRange.bound([id], [id, []]);
}

async function existing(transaction: Transaction, id: string): Promise<RunRecord> {
  const record = await transaction.objectStore("runs").get(id);
  if (!record) throw new StorageError("deleted");
  return record;
}

async function save(transaction: Transaction, record: RunRecord): Promise<RunRecord> {
  await transaction.objectStore("runs").put(record);
  return record;
}

async function connect(onNotice?: (notice: StorageError) => void): Promise<Access> {
  let outdated = false;
  let connection: Connection;
  try {
    connection = await openDB<Schema>("replay-lab", 1, {
      upgrade(created, oldVersion) {
        if (oldVersion >= 1) return;
        created.createObjectStore("runs", { keyPath: "id" });
        for (const table of UNIT_TABLES) created.createObjectStore(table);
      },
      blocked: () => onNotice?.(new StorageError("blocked")),
      blocking() {
        // Closing lets pending writes commit, and then lets the newer tab upgrade.
        outdated = true;
        connection.close();
        onNotice?.(new StorageError("outdated"));
      },
    });
  } catch (error) {
    throw storageErrorOf(error, "unavailable");
  }
  const read: Access["read"] = async (work) => {
    try {
      return await work(connection);
    } catch (error) {
      throw storageErrorOf(error, outdated ? "outdated" : "failed");
    }
  };
  return { read, write: (work) => read(() => commit(connection.transaction(TABLES, "readwrite"), work)) };
}

async function commit<Result>(
  transaction: Transaction,
  work: (transaction: Transaction) => Promise<Result>,
): Promise<Result> {
  // A request that fails aborts its transaction, but one that throws would let the rest commit.
  const working = work(transaction).catch((error: unknown) => {
    if (!transaction.error) transaction.abort();
    throw error;
  });
  const [result, done] = await Promise.allSettled([working, transaction.done]);
  // A full quota shows only as the reason why the transaction aborted.
  if (result.status === "rejected") throw transaction.error ?? result.reason;
  if (done.status === "rejected") throw done.reason;
  return result.value;
}
