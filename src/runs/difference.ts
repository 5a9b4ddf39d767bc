/** Where what a run claims first departs from what it should hold, in words; undefined if nowhere. */
export function difference(claimed: unknown, computed: unknown): string | undefined {
  // Through JSON, as the claim went.
  return search(claimed, JSON.parse(JSON.stringify(computed)), "");
}

function search(claimed: unknown, computed: unknown, path: string): string | undefined {
  if (claimed === computed) return undefined;
  if (!isContainer(claimed) || !isContainer(computed) || Array.isArray(claimed) !== Array.isArray(computed)) {
    return `${path} is ${shown(claimed)}, not ${shown(computed)}`;
  }
  const [theirs, ours] = [claimed, computed].map((value) => new Map(Object.entries(value)));
  for (const key of new Set([...ours.keys(), ...theirs.keys()])) {
    const inner = Array.isArray(claimed) ? `${path}[${key}]` : `${path && `${path}.`}${printable(key)}`;
    const found = search(theirs.get(key), ours.get(key), inner);
    if (found) return found;
  }
  return undefined;
}

function isContainer(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function shown(value: unknown): string {
  if (isContainer(value)) return Array.isArray(value) ? "a list" : "an object";
  return typeof value === "number" ? String(value) : printable(JSON.stringify(value) ?? "absent");
}

/** A run's own text, kept short and unable to add lines to a report. */
export function printable(text: string): string {
  return (text.length > 200 ? `${text.slice(0, 200)}…` : text).replace(/[\p{Cc}\p{Cf}]/gu, "\ufffd");
}
