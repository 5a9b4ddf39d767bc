import { type Log, messagesOf } from "../../logs/log.ts";

/** Episodes to score. Their messages are made when asked for, so that replays take little memory. */
export interface Traffic {
  /** A part of the benign log, the suspect file, or an attack. */
  name: string;
  log: Log;
  /** The episodes of `log` that these are, or were made from. */
  episodes: Uint32Array;
  deliveries(index: number): Delivery[];
}

export interface Delivery {
  message: Float32Array;
  /** The log's row that it is a copy of. A made-up message has the row that it replaces. */
  row: number;
}

export function loggedTraffic(name: string, log: Log, episodes: Uint32Array): Traffic {
  const deliveries = (index: number): Delivery[] =>
    messagesOf(log, episodes[index]).map((message, step) => ({
      message,
      row: log.starts[episodes[index]] + step,
    }));
  return { name, log, episodes, deliveries };
}
