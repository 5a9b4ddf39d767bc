import type { ComponentChildren } from "preact";

/** The words that lead to docs/glossary.md, with the anchor of each one's entry. */
export const TERMS = new Map([
  ...["alarm", "auroc", "digest", "frame", "gate", "mac", "monitor", "tpr", "verdict"].map(
    (word) => [word, word] as const,
  ),
  ["silent", "silent-failure"],
  ["unwarned", "unwarned-failure"],
]);

const WORD = new RegExp(`\\b((?:${[...TERMS.keys()].join("|")})s?)\\b`, "i");

/** Text in which each term's first use links to the glossary. */
export function withTerms(text = ""): ComponentChildren {
  const unlinked = new Map(TERMS);
  return text.split(WORD).map((piece) => {
    const word = piece.toLowerCase().replace(/s$/, "");
    const anchor = unlinked.get(word);
    if (!unlinked.delete(word)) return piece;
    return (
      <a key={word} class="term" href={`#/glossary?term=${anchor}`}>
        {piece}
      </a>
    );
  });
}
