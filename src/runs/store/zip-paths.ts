import { InputError } from "../../core/input-error.ts";
import { printable } from "../difference.ts";

/** The path at which each name in a zip would be unpacked. Refuses two that would land on one file. */
export function unpackedPaths(names: string[]): string[] {
  const seen = new Set<string>();
  return names.map((name) => {
    // Windows PowerShell writes backslashes.
    const parts = name.split(/[/\\]/).filter((part) => part !== "" && part !== ".");
    while (parts[0] === "..") parts.shift();
    // Some tools follow these steps, and some drop them.
    if (parts.includes(".."))
      throw new InputError(`The zip holds a path with ".." in it: ${printable(name)}.`);
    // macOS and Windows ignore case, and Windows a dot or a space at the end.
    const file = parts
      .map((part) => part.replace(/[. ]+$/, ""))
      .join("/")
      .normalize()
      .toLowerCase();
    if (seen.size === seen.add(file).size) {
      throw new InputError(
        `The zip holds ${printable(parts.join("/"))} twice, so unpacking it could give either.`,
      );
    }
    return parts.join("/");
  });
}

/** The run's folder, ending in a slash unless it is the top. A plan or a summary alone may be a bystander's. */
export function rootOf(paths: string[]): string {
  for (const name of ["run.json", "plan.json", "summary.json"]) {
    const roots = paths
      .filter((path) => `/${path}`.endsWith(`/${name}`))
      .map((path) => path.slice(0, -name.length));
    const [outermost] = roots.sort((a, b) => a.length - b.length);
    if (outermost === undefined) continue;
    if (roots.every((root) => root.startsWith(outermost))) return outermost;
    throw new InputError(`The zip holds ${roots.length} runs. Zip one run folder at a time.`);
  }
  throw new InputError("The zip holds no plan.json, so it is not a run.");
}
