import { InputError } from "../core/input-error.ts";

/** What every attack, defense, fallback, alarm and monitor says about itself. */
export interface Definition {
  name: string;
  /** Plain words, such as "Stale replay". */
  label: string;
  /** One sentence, shown wherever the term stands. */
  summary: string;
  /** The number that may follow a colon. Without one, a name means `initial`. */
  parameter?: Parameter;
  /** Why it does not apply in such a setup, if it does not, to follow its name: "needs several links". */
  whyNot?(setup: Setup): string | undefined;
}

/** What attacks, defenses and monitors can count on in a world. */
export interface Setup {
  /** Into one receiver. */
  links: number;
  /** The size of each block of what the receiver knows by itself. */
  context: readonly number[];
  /** The names of the world's settings. */
  settings: readonly string[];
  /** Whether the world says what its speakers are describing. */
  hasTruth: boolean;
}

export function needsSeveralLinks({ links }: Setup): string | undefined {
  return links > 1 ? undefined : "needs several senders, and this world has one";
}

export interface Parameter {
  label: string;
  min: number;
  max: number;
  whole: boolean;
  initial: number;
}

export function steps(label: string, initial: number, min = 0): Parameter {
  return { label, min, max: 1000, whole: true, initial };
}

export interface Found<Item> {
  item: Item;
  /** 0 for a definition with no parameter. */
  value: number;
  /** The name in its one spelling. */
  spec: string;
}

/** The definitions of one kind, found by names such as "delay:5". */
export class Catalog<Item extends Definition> {
  private readonly items = new Map<string, Item>();
  private readonly builtIn: Set<string>;
  private readonly kind: string;
  private readonly otherForms: string[];

  /** `otherForms` are names that are resolved elsewhere, but that a refusal should list. */
  constructor(kind: string, items: Item[], otherForms: string[] = []) {
    this.kind = kind;
    this.otherForms = otherForms;
    for (const item of items) this.items.set(item.name, item);
    this.builtIn = new Set(this.items.keys());
  }

  all(): Item[] {
    return [...this.items.values()];
  }

  /** Adds the user's own definition, in this thread only, or replaces an earlier one of theirs. */
  define(item: Item): void {
    if (this.builtIn.has(item.name) || !/^[a-z][a-z0-9-]*$/.test(item.name)) {
      throw new InputError(
        `A new ${this.kind} needs an unused name in lowercase letters, digits and hyphens.`,
      );
    }
    this.items.set(item.name, item);
  }

  /** Drops every definition that `define` added. */
  forget(): void {
    for (const name of this.items.keys()) if (!this.builtIn.has(name)) this.items.delete(name);
  }

  find(spec: string): Found<Item> {
    const [name, ...rest] = spec.split(":");
    const item = this.items.get(name);
    if (!item) {
      const names = this.all().map(({ name, parameter }) => (parameter ? `${name}:N` : name));
      throw new InputError(
        `unknown ${this.kind} "${spec}"; use one of ${[...names, ...this.otherForms].join(", ")}`,
      );
    }
    if (!item.parameter) {
      if (rest.length > 0) throw new InputError(`the ${this.kind} "${name}" takes no parameter`);
      return { item, value: 0, spec };
    }
    const { label, min, max, whole, initial } = item.parameter;
    const value = rest.length === 0 ? initial : Number(rest.join(":").trim() || Number.NaN);
    if (!(value >= min && value <= max) || (whole && !Number.isInteger(value))) {
      throw new InputError(
        `in "${spec}", the ${label} must be a ${whole ? "whole " : ""}number from ${min} to ${max}`,
      );
    }
    return { item, value, spec: `${name}:${value}` };
  }

  /** Plain words for a name, such as "Delay (5)". A name unknown here stays as it is. */
  label(spec: string): string {
    const [name, value] = spec.split(":");
    const label = this.items.get(name)?.label;
    if (label === undefined) return spec;
    return value === undefined ? label : `${label} (${value})`;
  }
}
