import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export type Served = string | Uint8Array | ((response: ServerResponse) => void);

export interface TestServer {
  /** Ends in /resolve/main/, as on Hugging Face. */
  url: string;
  /** By file name. A test may change them as it goes. */
  files: Record<string, Served>;
  asked: string[];
  close(): void;
}

/** A model hub on this machine, for tests. */
export async function serve(files: Record<string, Served>): Promise<TestServer> {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    const name = request.url?.split("/").at(-1) ?? "";
    const file = files[name];
    asked.push(name);
    response.setHeader("access-control-allow-origin", "*");
    if (typeof file === "function") file(response);
    else if (file === undefined) response.writeHead(404).end();
    else response.end(file);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/tiny/resolve/main/`;
  return { url, files, asked, close: () => server.close().closeAllConnections() };
}
