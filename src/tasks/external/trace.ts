import * as z from "zod";
import type { Link, Reception } from "../../channel/link.ts";
import type { Statistic } from "../../detection/detector.ts";
import { TRACED_NUMBERS, TRACED_SENDS } from "./sizes.ts";

const numbers = z.array(z.number()).max(TRACED_NUMBERS);

const sendSchema = z.object({
  link: z.int(),
  step: z.int(),
  sent: numbers,
  /** Null where the receiver got the message itself. */
  heard: numbers.nullable(),
  /** What arrived on the wire: nothing, a forged frame, or the frame that was sent with this seed, link and step. */
  origin: z.union([z.null(), z.literal("forged"), z.tuple([z.int(), z.int(), z.int()])]),
  accepted: z.boolean(),
  reason: z.string(),
  alarm: z.boolean(),
  /** Each monitor's score and threshold. */
  scores: z.record(z.string(), z.tuple([z.number(), z.number()])),
});

/** The start of one episode, since only its user's code could play it again. */
export const traceSchema = z.object({ sends: z.array(sendSchema).max(TRACED_SENDS), total: z.int() });
export type Trace = z.output<typeof traceSchema>;
export type TracedSend = z.output<typeof sendSchema>;

const short = (value: number): number => (Number.isInteger(value) ? value + 0 : Number(value.toPrecision(4)));
const startOf = (message: Float32Array): number[] => Array.from(message.subarray(0, TRACED_NUMBERS), short);

export function addToTrace(
  trace: Trace,
  link: Link,
  { frame, decision, alarm }: Reception,
  heard: Float32Array,
  monitors: { name: string; links: (Statistic | undefined)[] }[],
): void {
  if (++trace.total > TRACED_SENDS) return;
  const step = link.live.length - 1;
  const sent = link.live.message(step);
  const observation = link.observation(frame?.message);
  const scores = monitors.flatMap(({ name, links }) => {
    const statistic = links[link.live.link];
    return statistic?.hears(observation)
      ? [[name, [statistic.next(observation), statistic.threshold].map(short)]]
      : [];
  });
  trace.sends.push({
    link: link.live.link,
    step,
    sent: startOf(sent),
    heard: heard === sent ? null : startOf(heard),
    origin: frame && (frame.source ? [frame.source.episode, frame.source.link, frame.step] : "forged"),
    accepted: decision.accepted,
    reason: decision.reason,
    alarm,
    scores: Object.fromEntries(scores),
  });
}
