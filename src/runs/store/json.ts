import type * as z from "zod";
import { InputError } from "../../core/input-error.ts";
import { jsonFault } from "./json-fault.ts";

/** Parses a JSON file, or throws an InputError that names it, the line and the cause. */
export function parseJson(bytes: Uint8Array, name: string): unknown {
  const text = new TextDecoder().decode(bytes);
  const fault = jsonFault(text);
  if (!fault) return JSON.parse(text);
  const line = text.slice(0, fault.at).split("\n").length;
  throw new InputError(`${name} is not JSON in UTF-8: ${fault.cause} on line ${line}.`);
}

/** Parses one of the JSON files that Replay Lab itself writes. */
export function parseStored<Schema extends z.ZodType>(
  schema: Schema,
  bytes: Uint8Array,
  name: string,
): z.output<Schema> {
  const json = parseJson(bytes, name);
  const format = (json as { format?: unknown } | null)?.format;
  if (typeof format === "number" && format > 1) {
    throw new InputError(`${name} has format ${format}, which needs a later Replay Lab.`);
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw new InputError(`${name} is damaged at "${path.join(".")}": ${message}.`);
}
