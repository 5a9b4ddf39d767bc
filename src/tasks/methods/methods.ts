import type { WorkKey } from "./works.ts";

/** Plain text, or its pieces with citations between them. So no name of a user's can be taken for markup. */
export type Sentence = string | (string | { cite: WorkKey })[];

/** Sentences, among which those that do not apply may stand as false. */
export type Sentences = (Sentence | false | undefined)[];

/** An attack, a defense or a monitor that the tables name. */
export interface Term {
  kind: string;
  label: string;
  summary: string;
}

/** What a task says of a run in a paper. A report adds the version, the digest and the summary's own limits. */
export interface Methods {
  /** Who played what, and how often. */
  setup: Sentences;
  threat: Sentences;
  defenses: Sentences;
  /** How intervals and verdicts were made. */
  statistics: Sentences;
  limits: Sentences;
  terms: Term[];
  /** What a row's `n` counts, such as "teams". */
  unit: string;
}
