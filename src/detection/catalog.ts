import { Catalog, type HasDefinitions } from "../channel/catalog.ts";
import type { Monitor } from "./monitor.ts";
import { agreement } from "./monitors/agreement.ts";
import { combined } from "./monitors/combined.ts";
import { consistency } from "./monitors/consistency.ts";
import { contextKnn, contextPca } from "./monitors/context.ts";
import { influence } from "./monitors/influence.ts";
import { motion } from "./monitors/motion.ts";
import { residual } from "./monitors/residual.ts";
import { wireMonitors } from "./monitors/wire.ts";
import type { Pooling } from "./pooling.ts";
import { guardMonitor } from "./monitor-guard.ts";

const BUILT_IN: Monitor[] = [
  ...wireMonitors,
  contextKnn,
  contextPca,
  influence,
  consistency,
  agreement,
  residual,
  motion,
  combined,
];

export const monitors = new Catalog("monitor", BUILT_IN, {
  guard: guardMonitor,
  describe: ({ needs, pooling }) => ({ needs, pooling }),
  methods: () => ["fit"],
});

/** The monitors that serve any log: the wire monitors, then the user's that need no more. */
export function messageMonitors(): Monitor[] {
  const own = monitors.all().filter(({ name, needs }) => monitors.ownNamed(name) && needs === "messages");
  return [...wireMonitors, ...own];
}

/** A monitor's name may end in ":cusum", which replaces its own pooling. */
export function findMonitor(
  spec: string,
  plan?: HasDefinitions,
): { monitor: Monitor; pooling: Pooling; spec: string } {
  const name = spec.replace(/:cusum$/, "");
  const { item } = monitors.find(name, plan);
  return { monitor: item, pooling: name === spec ? item.pooling : "cusum", spec };
}
