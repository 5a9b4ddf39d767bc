import { Catalog } from "../channel/catalog.ts";
import type { Monitor } from "./monitor.ts";
import { agreement } from "./monitors/agreement.ts";
import { consistency } from "./monitors/consistency.ts";
import { contextKnn, contextPca } from "./monitors/context.ts";
import { influence } from "./monitors/influence.ts";
import { residual } from "./monitors/residual.ts";
import { wireMonitors } from "./monitors/wire.ts";
import type { Pooling } from "./pooling.ts";

export const monitors = new Catalog<Monitor>("monitor", [
  ...wireMonitors,
  contextKnn,
  contextPca,
  influence,
  consistency,
  agreement,
  residual,
]);

/** A monitor's name may end in ":cusum", which replaces its own pooling. */
export function findMonitor(spec: string): { monitor: Monitor; pooling: Pooling; spec: string } {
  const name = spec.replace(/:cusum$/, "");
  const { item } = monitors.find(name);
  return { monitor: item, pooling: name === spec ? item.pooling : "cusum", spec };
}
