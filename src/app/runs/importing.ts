import { signal } from "@preact/signals";
import { messageOf } from "../../core/input-error.ts";
import type { RunRecord } from "../../runs/store/runs.ts";
import { navigate, route } from "../frame/router.ts";
import { library } from "./library.ts";

/** This tab's import, which goes on while the reader is in another view. */
export const importing = signal<{ done?: number; error?: string }>({});

export async function importRun(file: File): Promise<void> {
  if (importing.peek().done !== undefined) return;
  importing.value = { done: 0 };
  try {
    const { importZip } = await import("../../runs/store/zip.ts");
    const name = file.name.replace(/\.zip$/i, "");
    const { id } = await importZip(file, name, await library(), (done) => (importing.value = { done }));
    importing.value = {};
    if (route.peek().name === "runs") navigate(`run/${id}`);
  } catch (error) {
    importing.value = { error: messageOf(error) };
  }
}

export function isPartlyImported({ importing: unended, status }: RunRecord): boolean {
  return Boolean(unended) && status === "paused";
}

/** Why a run holds only some of its zip, if it does. */
export function importTrouble(record: RunRecord): string | false {
  return (
    isPartlyImported(record) &&
    importing.value.done === undefined &&
    "Its import was cut short, unless another tab is still at it. Delete it and import the zip again, or resume it to compute the rest."
  );
}
