import { UNDEFENDED } from "../../channel/condition.ts";
import { distinct } from "../../figures/rows.ts";
import { ROW_KEYS } from "../../stats/rows.ts";
import { InputError } from "../../core/input-error.ts";
import type { RunRecord } from "../../runs/store/runs.ts";
import type { Row, Summary } from "../../tasks/summary.ts";

/** For each key, a value or a list of values. Null asks for rows without that key. */
export type Keys = Record<string, unknown>;

const KEYS = ["measure", ...ROW_KEYS] as const;
const DEFAULTS: Keys = { ...UNDEFENDED, training: "blackout" };

/** A row leaves out a default alarm, loss and jitter. */
const LEFT_OUT: Keys = { alarm: UNDEFENDED.alarm, loss: UNDEFENDED.loss, jitter: UNDEFENDED.jitter };

export function having<Item extends object>(items: Item[], keys: Keys): Item[] {
  const wanted = Object.entries(keys).filter(([, values]) => values !== undefined);
  return items.filter((item) =>
    wanted.every(([key, values]) => [values].flat().includes((item as Keys)[key] ?? LEFT_OUT[key] ?? null)),
  );
}

export function rows(summary: Pick<Summary, "rows">, keys: Keys = {}): Row[] {
  const unknown = Object.keys(keys).find((key) => !KEYS.some((known) => known === key));
  if (unknown) throw new InputError(`Rows have no key "${unknown}"; use ${KEYS.join(", ")}.`);
  return having(summary.rows, keys);
}

/** The one row with these keys. Where rows differ in a key that is left out, its default is meant. */
export function row(summary: Pick<Summary, "rows">, keys: Keys): Row {
  let found = rows(summary, keys);
  if (found.length === 0) throw new InputError(`No row has ${JSON.stringify(keys)}.`);
  for (const key of KEYS) {
    if (found.every((other) => other[key] === found[0][key])) continue;
    const usual = having(found, { [key]: DEFAULTS[key] ?? null });
    if (usual.length === 0) {
      throw new InputError(
        `Several rows match. Name one ${key}: ${distinct(found, (other) => other[key]).join(", ")}.`,
      );
    }
    found = usual;
  }
  return found[0];
}

/** The one run with this id, or else with this name. */
export function runNamed(records: RunRecord[], name: string): RunRecord {
  const byId = records.filter((run) => run.id === name);
  const found = byId.length > 0 ? byId : records.filter((run) => run.name === name);
  if (found.length === 0) {
    const names = records.map((run) => `"${run.name}"`).join(", ");
    throw new InputError(`No stored run is named "${name}". This browser has ${names || "none"}.`);
  }
  if (found.length > 1) {
    const ids = found.map(({ id, created }) => `"${id}" (${new Date(created).toLocaleString()})`).join(", ");
    throw new InputError(
      `${found.length} stored runs are named "${name}". Rename one, or give its id: ${ids}.`,
    );
  }
  return found[0];
}
