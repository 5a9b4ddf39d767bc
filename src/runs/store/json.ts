import type * as z from "zod";
import { InputError, messageOf } from "../../core/input-error.ts";

/** Parses a JSON file, or throws an InputError that names it and, where the parser tells, the line. */
export function parseJson(bytes: Uint8Array, name: string): unknown {
  const text = new TextDecoder().decode(bytes);
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = messageOf(error)
      .replace(/ in JSON at position (\d+).*/, (_, at: string) => {
        return ` on line ${text.slice(0, Number(at)).split("\n").length}`;
      })
      .replace(/ is not valid JSON$/, "")
      .replace(/[\s\p{Cc}]+/gu, " ");
    throw new InputError(`${name} is not JSON in UTF-8: ${cause}.`);
  }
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
