import type { Definition } from "../../channel/catalog.ts";
import { InputError, messageOf } from "../../core/input-error.ts";
import { catalogOf } from "../../evaluation/catalogs.ts";

/** A cell, with the variables that it reads and makes. */
export interface CellLinks {
  inputs: string[];
  outputs: string[];
  rerun(): void;
}

interface Known extends CellLinks {
  /** Over all its evaluations, so that a circle is seen before it has closed again. */
  defines: Set<string>;
  mentions: Set<string>;
  latest?: AbortSignal;
}

/** What one evaluation of a cell does with definitions. */
export interface Definer {
  /** Gives the name. The definition lasts until the evaluation is outdated. */
  define: (kind: string, definition: Definition) => string;
  /** Runs the cell again whenever another changes a definition that these plans or conditions name. */
  follow: (naming: unknown) => void;
}

/** A notebook's own definitions. The runtime follows variables, but a plan may name a definition by a string. */
export class Definitions {
  private readonly cells = new Set<Known>();

  add(links: CellLinks): { begin(outdated: AbortSignal): Definer; remove(): void } {
    const cell: Known = { ...links, defines: new Set(), mentions: new Set() };
    this.cells.add(cell);
    return {
      begin: (outdated) => {
        cell.latest = outdated;
        return {
          define: (kind, definition) => this.define(cell, outdated, kind, definition),
          follow(naming) {
            for (const word of JSON.stringify([naming]).split(/[":]/)) cell.mentions.add(word);
          },
        };
      },
      remove: () => void this.cells.delete(cell),
    };
  }

  private define(cell: Known, outdated: AbortSignal, kind: string, definition: Definition): string {
    outdated.throwIfAborted();
    try {
      catalogOf(kind).define(definition);
    } catch (cause) {
      throw new InputError(`lab.define: ${messageOf(cause)}`, { cause });
    }
    const { name } = definition;
    const added = catalogOf(kind).own.slice(-1);
    outdated.addEventListener("abort", () => {
      catalogOf(kind).forget(added);
      this.changed(name, cell);
    });
    cell.defines.add(name);
    this.changed(name, cell);
    return name;
  }

  private changed(name: string, definer: Known): void {
    // Running one of these again would run the definer again, for ever.
    const upstream = new Set([definer]);
    for (const reader of upstream) for (const cell of this.cells) if (reads(reader, cell)) upstream.add(cell);
    for (const cell of this.cells) {
      if (followed(cell, name) && !cell.latest?.aborted && !upstream.has(cell)) cell.rerun();
    }
  }
}

const followed = ({ mentions, defines }: Known, name: string): boolean =>
  mentions.has(name) && !defines.has(name);

function reads(reader: Known, { outputs, defines }: Known): boolean {
  return (
    outputs.some((name) => reader.inputs.includes(name)) ||
    [...defines].some((name) => followed(reader, name))
  );
}
