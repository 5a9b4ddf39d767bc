import { needsSeveralLinks } from "../../channel/catalog.ts";
import { squaredDistance } from "../../core/math.ts";
import type { Monitor } from "../monitor.ts";

export const agreement: Monitor = {
  name: "agreement",
  label: "Agreement",
  summary: "How far a message lies from the nearest of the other senders' messages of that step.",
  needs: "context",
  pooling: "max",
  whyNot: (setup) =>
    needsSeveralLinks(setup) ??
    (setup.links === setup.receivers
      ? "needs a receiver with several senders, and each here has one"
      : undefined),
  // The nearest, so that one replayed link casts no doubt on two honest ones. A lone message contradicts nobody.
  fit:
    () =>
    () =>
    ({ message, peers = [] }) =>
      peers.length > 0 ? Math.min(...peers.map((peer) => squaredDistance(message, peer))) : 0,
};
