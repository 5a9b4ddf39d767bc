/** Hands a file to the browser's downloads. */
export function saveFile(name: string, content: Blob | string | Uint8Array): void {
  const blob = content instanceof Blob ? content : new Blob([content as BlobPart]);
  const url = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  // The download has its own hold on the blob once it has begun.
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** "Stale replay · 2 teams" and "run.zip" give "stale-replay-2-teams-run.zip", which any system and shell takes. */
export function fileName(title: string, ending: string): string {
  const words = title.toLowerCase().match(/\d+\.\d+|[\p{L}\p{M}\p{N}]+/gu) ?? [];
  // At most four bytes a letter, in the 255 that a name may have.
  const stem = Array.from(words.join("-")).slice(0, 55).join("").replace(/-$/, "");
  return stem ? `${stem}-${ending}` : ending;
}
