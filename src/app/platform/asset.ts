/** A file of public/. */
export async function asset(path: string): Promise<Uint8Array> {
  try {
    const response = await fetch(new URL(path, document.baseURI));
    if (!response.ok) throw new Error(`status ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    throw new Error(`Could not fetch ${path}. Check your connection and try again.`, { cause });
  }
}
