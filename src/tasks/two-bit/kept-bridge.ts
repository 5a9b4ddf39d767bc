import { host as here } from "#model-host";
import { version } from "../../../package.json";
import type { Host, Outcome } from "../task.ts";

/**
 * Fits a bridge, unless an earlier run in this browser has. `from` is all that the bridge depends on, the models
 * being named by their contents.
 */
export async function keptBridge(host: Host, from: unknown[], fit: () => Promise<Outcome>): Promise<Outcome> {
  const shelf = (await host.allowsCache()) ? here.bridges : undefined;
  // A shelf's keys are URLs; this one is never fetched.
  const url = `https://bridge.invalid/${[version, ...from].join("/")}`;
  const [result, data] = await Promise.all([shelf?.get(`${url}.json`), shelf?.get(url)]);
  if (result && data) {
    await host.notice("An earlier run had fitted this bridge, so it was not fitted again.");
    return { result: JSON.parse(await result.text()), data: new Uint8Array(await data.arrayBuffer()) };
  }
  const fitted = await fit();
  // The run has its own copy, and must not lose it to a full shelf.
  await Promise.allSettled([
    shelf?.put(url, new Blob([fitted.data.slice()])),
    shelf?.put(`${url}.json`, new Blob([JSON.stringify(fitted.result)])),
  ]);
  return fitted;
}
