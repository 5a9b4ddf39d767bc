import { Catalog, type HasDefinitions, type Setup } from "../channel/catalog.ts";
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

/** The monitors that a log with this setup can feed, with the user's last. */
export function logMonitors(setup: Setup): Monitor[] {
  const canFeed = ({ needs }: Monitor): boolean =>
    needs === "messages" || (needs === "context" && setup.context.length > 0);
  const own = monitors.all().filter((monitor) => monitors.ownNamed(monitor.name) && canFeed(monitor));
  return [...wireMonitors, motion, residual, agreement, combined, ...own].filter(
    (monitor) => !monitor.whyNot?.(setup),
  );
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
