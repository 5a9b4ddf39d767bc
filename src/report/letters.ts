/** What stands for a letter that a font lacks, such as "[U+4E2D]". */
export function codePointText(letter: string): string {
  return `[U+${letter.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}]`;
}

/** A line break or a control character in a name would end its cell or its heading. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ");
}
