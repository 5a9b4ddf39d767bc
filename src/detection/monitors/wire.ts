import type { Monitor } from "../monitor.ts";
import { knn } from "./knn.ts";
import { pca } from "./pca.ts";
import { repeat } from "./repeat.ts";

/** The monitors that need nothing but messages, and so serve any channel and any log. */
export const wireMonitors: Monitor[] = [knn, pca, repeat];
