import { once } from "node:events";
import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, sep } from "node:path";
import { pipeline } from "node:stream";
import { InputError } from "../core/input-error.ts";
import { explain } from "./files.ts";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".json": "application/json",
  ".webmanifest": "application/manifest+json",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".woff2": "font/woff2",
};

/** Serves a built page on loopback, and gives its address. Port 0 means any free one. `extras` are further files, by path. */
export async function serve(
  folder: string,
  port: number,
  extras?: ReadonlyMap<string, () => ReadableStream<Uint8Array>>,
): Promise<string> {
  if (!existsSync(join(folder, "index.html")))
    throw new InputError("The page is not built: run npm run build.");
  // A request only picks from this list, so no spelling of a path leads out of the folder.
  const files = new Map(
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [encodeURI(`/${name.replaceAll(sep, "/")}`), join(folder, name)]),
  );
  const server = createServer(({ method, url = "/" }, response) => {
    const [path] = url.split("?");
    const file = files.get(path === "/" ? "/index.html" : path);
    if (method !== "GET" && method !== "HEAD")
      return void response.writeHead(405, { allow: "GET, HEAD" }).end();
    const open = file ? () => createReadStream(file) : extras?.get(path);
    if (!open) return void response.writeHead(404, { "content-type": "text/plain" }).end("Not found\n");
    response.writeHead(200, {
      "content-type": TYPES[extname(file ?? path)] ?? "application/octet-stream",
      "cache-control": "no-cache",
      "x-content-type-options": "nosniff",
    });
    // A browser that leaves early is no fault of ours.
    pipeline(open(), response, () => {});
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch(explain("serve on", `port ${port}`));
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}
