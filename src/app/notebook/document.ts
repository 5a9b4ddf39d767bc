import MarkdownIt from "markdown-it";
import { InputError } from "../../core/input-error.ts";

/** `echo` is a code cell that shows its source. */
export type CellKind = "note" | "code" | "echo";

export interface Block {
  kind: CellKind;
  source: string;
}

const FENCE_KINDS = new Map<string, CellKind>([
  ["js", "code"],
  ["js echo", "echo"],
]);
const FRONT_MATTER = /^---\nformat: *(.*?) *\n---(?:\n|$)/;
const markdown = new MarkdownIt();

export function parseNotebook(text: string): Block[] {
  const unix = text.replace(/\r\n?/g, "\n");
  const [header = "", format = "1"] = FRONT_MATTER.exec(unix) ?? [];
  if (format !== "1") {
    throw new InputError(`This notebook is in format ${format}, and this Replay Lab reads format 1.`);
  }
  return splitBlocks(unix.slice(header.length));
}

/** Cuts Markdown at its live fences, and before each heading so that a note stays short to edit. */
export function splitBlocks(text: string): Block[] {
  const lines = text.split("\n");
  const blocks: Block[] = [];
  let from = 0;
  const endNote = (to: number): void => {
    const source = lines
      .slice(from, to)
      .join("\n")
      .replace(/^\s*\n/, "")
      .trimEnd();
    if (source) blocks.push({ kind: "note", source });
    from = to;
  };
  for (const { type, level, map, info, content, markup } of markdown.parse(`${text}\n`, {})) {
    if (level > 0 || !map) continue;
    if (type === "heading_open") endNote(map[0]);
    if (type !== "fence") continue;
    const kind = FENCE_KINDS.get(info.trim());
    if (kind) {
      endNote(map[0]);
      blocks.push({ kind, source: content.replace(/\n$/, "") });
      from = map[1];
    } else if (map[1] - map[0] === content.split("\n").length) {
      // A fence left open would swallow the cells that follow it in a saved file.
      lines.push(markup);
    }
  }
  endNote(lines.length);
  return blocks;
}

export function formatNotebook(blocks: Block[]): string {
  return `${["---\nformat: 1\n---", ...blocks.map(formatBlock)].join("\n\n")}\n`;
}

function formatBlock({ kind, source }: Block): string {
  if (kind === "note") return source;
  const longest = (source.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${kind === "echo" ? "js echo" : "js"}\n${source}\n${fence}`;
}

export function titleOf(blocks: Block[]): string {
  const heading = blocks.find(({ kind, source }) => kind === "note" && source.startsWith("# "));
  return heading?.source.split("\n")[0].slice(2).trim() || "Untitled notebook";
}
