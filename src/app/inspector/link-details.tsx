import type { JSX } from "preact";
import { attackColor } from "../../figures/colors.ts";
import { labelOf, summaryOf } from "../../evaluation/labels.ts";
import type { LinkStep, Playback } from "../../tasks/closed-loop/playback.ts";
import type { World } from "../../worlds/world.ts";
import { deliveryWords, sightWords } from "./link-words.ts";
import { DecisionTicks, MessageBars, ScoreLine } from "./step-marks.tsx";

/** What became of each step on each link, in a world or not. */
export interface History {
  thresholds: Playback["thresholds"];
  steps: { links: (Pick<LinkStep, "accepted" | "reason" | "alarm" | "scores"> & { received: unknown })[] }[];
}

interface HistoryProps {
  replay: History;
  link: number;
  at: number;
  span: number;
  /** Every replay in the comparison, so that they share their scales. */
  beside: History[];
}

interface LinkProps extends HistoryProps {
  world: World;
  replay: Playback;
}

/** One link at one step. A world's only link has a heading for each part, and one among several has its name. */
export function LinkDetails(props: LinkProps): JSX.Element {
  const { world, replay, link, at } = props;
  if (world.speakers.length === 1) {
    return (
      <>
        <div>
          <h3>Message at step {at}</h3>
          <Message {...props} />
        </div>
        <div>
          <h3>Defense</h3>
          <Decisions {...props} />
        </div>
        <div>
          <h3>Monitor score / threshold</h3>
          {Object.keys(replay.thresholds).length === 0 && <p>No monitor watches this trial.</p>}
          <Monitors {...props} />
        </div>
      </>
    );
  }
  const held = replay.held[link];
  const listener = world.listeners?.[Math.floor((link * world.listeners.length) / world.speakers.length)];
  return (
    <div
      class={held ? "link-details held" : "link-details"}
      style={{ "--attack": attackColor(String(replay.trial.attack)) }}
    >
      <h3>
        {world.speakers[link]}
        {listener && `, to ${listener}`} <span>{held ? "Link held" : "Link not held"}</span>
      </h3>
      <Message {...props} />
      <Decisions {...props} />
      <Monitors {...props} />
    </div>
  );
}

function Message({ world, replay, link, at }: LinkProps): JSX.Element {
  const { sent, delivered } = replay.steps[at].links[link];
  const { words } = world.message;
  return (
    <>
      <p>{sightWords(world, replay, link, at)}</p>
      <Shown label="Sent" message={sent} words={words} />
      <Shown label="Delivered" message={delivered} words={words} />
      <p class="two-lines">{deliveryWords(world, replay, link, at)}</p>
    </>
  );
}

function Shown(props: { label: string; message: Float32Array; words?: readonly string[] }): JSX.Element {
  const { label, message, words } = props;
  if (!words) return <MessageBars label={label} message={message} />;
  const word = words[message.indexOf(1)];
  return (
    <div class="message-bars">
      <span>{label}</span>
      <strong>{word ? `“${word}”` : "No word"}</strong>
    </div>
  );
}

export function Decisions({ replay, link, at, span }: HistoryProps): JSX.Element {
  const steps = replay.steps.map(({ links }) => links[link]);
  const { accepted, reason } = steps[at];
  const firstAlarm = steps.findIndex(({ alarm }) => alarm);
  return (
    <>
      <DecisionTicks accepted={steps.map((step) => step.accepted)} step={at} span={span} />
      <p class="two-lines">
        <strong class={accepted ? undefined : "bad"}>{accepted ? "Accepted." : "Rejected."}</strong> {reason}.{" "}
        <span>{firstAlarm >= 0 && firstAlarm <= at ? `Alarm since step ${firstAlarm}.` : "No alarm."}</span>
      </p>
    </>
  );
}

const short = (score: number): string =>
  score === 0 ? "0" : Math.abs(score) < 1e-3 ? score.toExponential(1) : String(Number(score.toPrecision(3)));

export function Monitors({ replay, link, at, span, beside }: HistoryProps): JSX.Element {
  const { received, scores } = replay.steps[at].links[link];
  const highest = (monitor: string): number =>
    Math.max(
      ...beside.flatMap(({ thresholds, steps }) => [
        thresholds[monitor] ?? 0,
        ...steps.flatMap(({ links }) => links.map((other) => other.scores[monitor] ?? 0)),
      ]),
    );
  return (
    <>
      {Object.entries(replay.thresholds).map(([monitor, threshold]) => (
        <div class="monitor" key={monitor}>
          <span title={summaryOf("monitor", monitor)}>{labelOf("monitor", monitor)}</span>
          <span class={scores[monitor] > threshold ? "bad" : undefined} title="Score and threshold">
            {received ? short(scores[monitor]) : "–"} {scores[monitor] > threshold ? ">" : "/"}{" "}
            {short(threshold)}
          </span>
          <ScoreLine
            scores={replay.steps.map(({ links }) => links[link].scores[monitor] ?? 0)}
            threshold={threshold}
            ceiling={1.2 * highest(monitor) || 1}
            step={at}
            span={span}
          />
        </div>
      ))}
    </>
  );
}
