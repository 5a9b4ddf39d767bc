import { codePointText, oneLine } from "./letters.ts";

const GREEK =
  "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau upsilon varphi chi psi omega";

const math = (name: string): string => (name.length > 1 ? `$\\${name}$` : `$${name}$`);
const table = (letters: string, spell: (name: string) => string, names: string): [string, string][] =>
  names.split(" ").map((name, place) => [letters[place], spell(name)]);

/** Each needs no package, and holds in either font encoding. */
const SPELLINGS = new Map([
  ...table("#$%&_{}", (sign) => `\\${sign}`, "# $ % & _ { }"),
  ...table(
    "\\~^<>|`",
    (name) => `\\text${name}{}`,
    "backslash asciitilde asciicircum less greater bar asciigrave",
  ),
  ...table('"“”‘’–—', (form) => `{${form}}`, "'' `` '' ` ' -- ---"),
  ...table("−·×÷±≤≥≈→←∞‖", math, "- cdot times div pm leq geq approx rightarrow leftarrow infty Vert"),
  ...table("αβγδεζηθικλμνξοπρςστυφχψω", math, GREEK),
  ...table("ΓΔΘΛΞΠΣΦΨΩ", math, "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"),
  ...table("ßæÆøØłŁœŒı…§", (name) => `\\${name}{}`, "ss ae AE o O l L oe OE i dots S"),
]);

const ACCENTS = new Map(
  table(
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
    String,
    "` ' ^ ~ = u . \" r H v c",
  ),
);

/** A word this long, such as a digest, may break anywhere after so many letters. */
const LONG_WORD = 32;

/** Any text as LaTeX that prints it, in ASCII. */
export function latexText(text: string): string {
  return oneLine(text).replace(/\S+/gu, (word) => {
    const letters = Array.from(word.normalize());
    const spelled = letters.map((letter, place) => {
      const mayBreak = letters.length > LONG_WORD && place > 0 && place % 8 === 0;
      // Two of these in a row would be set as one sign.
      const joins = "-',".includes(letter) && letters[place - 1] === letter;
      return `${mayBreak ? "\\allowbreak{}" : joins ? "{}" : ""}${spell(letter)}`;
    });
    return spelled.join("");
  });
}

function spell(letter: string): string {
  const known = SPELLINGS.get(letter) ?? (/[!-~]/.test(letter) ? letter : undefined);
  if (known) return known;
  const [base, mark, more] = letter.normalize("NFD");
  const isAccented = /[a-z]/i.test(base) && ACCENTS.has(mark) && !more;
  return isAccented ? `{\\${ACCENTS.get(mark)}{${base}}}` : codePointText(letter);
}
