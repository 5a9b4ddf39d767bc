import { vi } from "vitest";

/** Gives Node the browser globals that web-llm needs. Returns the cached files by URL. */
export function stubBrowser(gpu: unknown): Map<string, Blob> {
  const files = new Map<string, Blob>();
  const urlOf = (request: Request | string): string => (typeof request === "string" ? request : request.url);
  // No add(): web-llm must find every file cached. Each cache sees only its own.
  const names = new Map<string, string>();
  const open = async (name: string): Promise<unknown> => ({
    keys: async () => [...files.keys()].filter((url) => names.get(url) === name).map((url) => ({ url })),
    match: async (request: Request | string) => {
      const file = files.get(urlOf(request));
      return file && names.get(urlOf(request)) === name ? new Response(file) : undefined;
    },
    async put(url: string, response: Response) {
      files.set(url, await response.blob());
      names.set(url, name);
    },
    delete: async (url: string) => files.delete(url),
  });
  vi.stubGlobal("caches", { open });
  vi.stubGlobal("navigator", { gpu });
  vi.stubGlobal("location", { origin: "http://127.0.0.1" });
  // Where its runtime notices Node, it overwrites its own exports.
  vi.stubGlobal("process", Object.create(process, { versions: { value: {} } }));
  return files;
}
