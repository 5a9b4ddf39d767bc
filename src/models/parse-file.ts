import * as z from "zod";
import { InputError, messageOf } from "../core/input-error.ts";

export type Parser<Value> = (file: Blob) => Promise<Value>;

export function json<Schema extends z.ZodType>(schema: Schema): Parser<z.output<Schema>> {
  return async (file) => schema.parse(JSON.parse(await file.text()));
}

/** Parses a model's file. One that is refused is forgotten, or the next try would find it in the cache again. */
export async function parseFile<Value>(
  title: string,
  file: Blob,
  parse: Parser<Value>,
  forget: () => Promise<unknown>,
): Promise<Value> {
  try {
    return await parse(file);
  } catch (error) {
    await forget();
    const issue = error instanceof z.ZodError && error.issues[0];
    const reason = issue ? [...issue.path, issue.message].join(": ") : messageOf(error);
    throw new InputError(
      `${title} can't be used (${reason.replace(/\.$/, "")}). Fetch it again, or choose another model.`,
    );
  }
}
