// JSON.parse lets the last of two equal keys win, and its refusals differ by browser and often have no place.

const SPACE = /[ \t\r\n]*/y;
// A string is only delimited here: JSON.parse judges what is inside it.
const TOKEN =
  /[{}[\],:]|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;

const WANTED = {
  value: "a value",
  key: "a name in double quotes",
  colon: "a colon",
  comma: "a comma or a closing bracket",
  end: "the end of the file",
};

/** The first reason why a text is not JSON with distinct keys, and its offset. */
export function jsonFault(text: string): { at: number; cause: string } | undefined {
  /** For each open bracket: an object's keys so far, or null for a list. */
  const open: (Set<string> | null)[] = [];
  let wanted: keyof typeof WANTED = "value";
  let last = { token: "", at: 0 };
  for (;;) {
    SPACE.lastIndex = last.at + last.token.length;
    SPACE.test(text);
    const at = (TOKEN.lastIndex = SPACE.lastIndex);
    if (at === text.length && wanted === "end") return undefined;
    const token = TOKEN.exec(text)?.[0] ?? "";
    const keys = open.at(-1);
    const string = token.startsWith('"') ? stringOf(token) : "";
    if (string === undefined) return { at, cause: "a text has a tab or a stray backslash (write \\\\ or /)" };

    const closes = open.length > 0 && token === (keys ? "}" : "]");
    if (closes && last.token === ",") return { at: last.at, cause: "a comma follows the last item" };
    if (closes && (wanted === "comma" || /^[{[]$/.test(last.token))) {
      open.pop();
      wanted = open.length > 0 ? "comma" : "end";
    } else if (wanted === "comma" && token === ",") wanted = keys ? "key" : "value";
    else if (wanted === "colon" && token === ":") wanted = "value";
    else if (wanted === "key" && token.startsWith('"')) {
      if (keys?.has(string)) return { at, cause: `${shown(token)} is given a second time` };
      keys?.add(string);
      wanted = "colon";
    } else if (wanted === "value" && /^[{[]/.test(token)) {
      open.push(token === "{" ? new Set() : null);
      wanted = token === "{" ? "key" : "value";
    } else if (wanted === "value" && /^[^,:}\]]/.test(token)) wanted = open.length > 0 ? "comma" : "end";
    else return { at, cause: unexpected(text.slice(at, at + 40), WANTED[wanted]) };
    last = { token, at };
  }
}

function stringOf(token: string): string | undefined {
  try {
    return JSON.parse(token);
  } catch {
    return undefined;
  }
}

function unexpected(rest: string, wanted: string): string {
  if (/^(\/[/*]|#)/.test(rest)) return "a comment, which JSON does not allow, begins";
  return `${wanted} is needed ${rest ? `at ${shown(rest.split(/[\r\n]/)[0])}` : "where the file ends"}`;
}

function shown(text: string): string {
  return text
    .slice(0, 40)
    .replace(/\p{Cc}/gu, " ")
    .trim();
}
