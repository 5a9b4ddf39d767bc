import { renameSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";

/** Many jobs may build at once: they write the same bytes, and no reader sees half a file. */
export function writeWhole(path, content, mode = 0o644) {
  const partial = `${path}.${hostname()}-${process.pid}`;
  writeFileSync(partial, content, { mode });
  renameSync(partial, path);
}
