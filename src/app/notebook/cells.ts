import { type Block, splitBlocks } from "./document.ts";

export interface Cell extends Block {
  id: number;
  /** The source that it came with. A cell that the reader added has none. */
  original?: string;
  /** Typed, but not yet run. */
  draft?: string;
}

export function cellsOf(blocks: Block[]): Cell[] {
  return blocks.map((block, index) => ({ ...block, id: index + 1, original: block.source }));
}

export function nextId(cells: Cell[]): number {
  return cells.reduce((most, { id }) => Math.max(most, id), 0) + 1;
}

export function markOf({ source, original, draft }: Cell): "Added" | "Edited" | undefined {
  if (original === undefined) return "Added";
  return (draft ?? source) === original ? undefined : "Edited";
}

/** What a saved file holds: drafts too, so that nothing typed is left out. */
export function blocksOf(cells: Cell[]): Block[] {
  return cells.flatMap(({ kind, source, draft = source }) =>
    kind === "note" ? splitBlocks(draft) : [{ kind, source: draft }],
  );
}

export function withDraft(cells: Cell[], id: number, draft: string): Cell[] {
  return cells.map((cell) => (cell.id === id ? { ...cell, draft } : cell));
}

/** Makes a cell's draft its source. A live fence typed in a note becomes a cell, as it would in a file. */
export function withDraftApplied(cells: Cell[], id: number): Cell[] {
  return cells.flatMap((cell): Cell[] => {
    if (cell.id !== id) return [cell];
    const { draft: source = cell.source, ...rest } = cell;
    const blocks = cell.kind === "note" ? splitBlocks(source) : [];
    if (blocks.every(({ kind }) => kind === "note")) return [{ ...rest, source }];
    return blocks.map((block, index) =>
      index === 0 && block.kind === "note" ? { ...rest, ...block } : { ...block, id: nextId(cells) + index },
    );
  });
}

export function withMoved(cells: Cell[], id: number, by: -1 | 1): Cell[] {
  const from = cells.findIndex((cell) => cell.id === id);
  return cells.toSpliced(from, 1).toSpliced(Math.max(0, from + by), 0, cells[from]);
}
