import type { ComponentType } from "preact";
import type { Route } from "./router.ts";

export interface View {
  title: string;
  /** Its name in the header, if it has one there. */
  nav?: string;
  load(): Promise<{ default: ComponentType<Route> }>;
}

/** Every view by the first part of its route, in the header's order. */
export const views = new Map<string, View>([
  ["", { title: "Bench", nav: "Bench", load: () => import("../bench/view.tsx") }],

  // study

  // defenses

  // two-bit

  // audit

  // notebook

  // runs

  // trials

  // results and compare
]);
