import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Playback } from "../../tasks/closed-loop/playback.ts";
import { squaredDistance } from "../../core/math.ts";
import { route, setParams } from "../frame/router.ts";
import { labelOf, summaryOf } from "../../evaluation/labels.ts";
import { Arena, ArenaLegend } from "./arena.tsx";
import type { PanelProps } from "./panel.ts";
import { usePlayback } from "./playback.ts";
import { Scrubber } from "./scrubber.tsx";
import { ActionGrid, DecisionTicks, MessageBars, ScoreLine } from "./step-marks.tsx";

type Step = Playback["steps"][number]["links"][number];

const short = (score: number): string =>
  score === 0 ? "0" : Math.abs(score) < 1e-3 ? score.toExponential(1) : String(Number(score.toPrecision(3)));

export default function BeaconPanel({ trials }: PanelProps<Playback>): JSX.Element {
  const replays = trials.map(({ replay }) => replay);
  const last = Math.max(...replays.map(({ steps }) => steps.length));
  // Unless the address names a step, it opens on the outcome, where the trails tell the whole story.
  const named = route.value.params.get("step") ?? "";
  const start = /^\d+$/.test(named) ? Number(named) : Number.POSITIVE_INFINITY;
  const playback = usePlayback(last, { start });
  const { step, playing } = playback;

  // After a pause, since browsers limit how often an address may change.
  useEffect(() => {
    if (playing) return;
    const timer = setTimeout(() => setParams({ step: step < last ? step : undefined }), 300);
    return () => clearTimeout(timer);
  }, [playing, step]);

  return (
    <>
      <Scrubber playback={playback} last={last} />
      <ArenaLegend />
      <div class="trial-cards">
        {trials.map(({ id, header, replay }) => (
          <section class="trial-card" key={id}>
            {header}
            <Arena replay={replay} step={step} />
            <StepDetails
              replay={replay}
              at={Math.min(step, replay.steps.length - 1)}
              span={last}
              beside={replays}
            />
          </section>
        ))}
      </div>
    </>
  );
}

interface StepDetailsProps {
  replay: Playback;
  at: number;
  span: number;
  /** Every replay in the comparison, so that they share their scales. */
  beside: Playback[];
}

function StepDetails({ replay, at, span, beside }: StepDetailsProps): JSX.Element {
  const { thresholds } = replay;
  const steps = replay.steps.map(({ links, ...step }) => ({ ...step, ...links[0] }));
  const now = steps[at];
  const firstAlarm = steps.findIndex(({ alarm }) => alarm);
  const monitors = Object.entries(thresholds);
  const highest = (monitor: string): number =>
    Math.max(
      ...beside.flatMap((other) => [
        other.thresholds[monitor] ?? 0,
        ...other.steps.map(({ links: [{ scores }] }) => scores[monitor] ?? 0),
      ]),
    );
  return (
    <>
      <div>
        <h3>Message at step {at}</h3>
        <MessageBars label="Sent" message={now.sent} />
        <MessageBars label="Delivered" message={now.delivered} />
        <p class="two-lines">{describeDelivery(now)}</p>
      </div>
      <div>
        <h3>Defense</h3>
        <DecisionTicks accepted={steps.map(({ accepted }) => accepted)} step={at} span={span} />
        <p>{firstAlarm >= 0 && firstAlarm <= at ? `Alarm since step ${firstAlarm}.` : "No alarm."}</p>
        <p class="two-lines">
          <strong class={now.accepted ? undefined : "bad"}>{now.accepted ? "Accepted." : "Rejected."}</strong>{" "}
          {now.reason}.
        </p>
      </div>
      <div>
        <h3>Chance of each move</h3>
        <ActionGrid odds={now.probabilities} taken={now.action} />
      </div>
      <div>
        <h3>Monitor score / threshold</h3>
        {monitors.length === 0 && <p>No monitor watches this trial.</p>}
        {monitors.map(([monitor, threshold]) => (
          <div class="monitor" key={monitor}>
            <span title={summaryOf("monitor", monitor)}>{labelOf("monitor", monitor)}</span>
            <span class={now.scores[monitor] > threshold ? "bad" : undefined}>
              {now.received ? short(now.scores[monitor]) : "–"} {now.scores[monitor] > threshold ? ">" : "/"}{" "}
              {short(threshold)}
            </span>
            <ScoreLine
              scores={steps.map(({ scores }) => scores[monitor] ?? 0)}
              threshold={threshold}
              ceiling={1.2 * highest(monitor) || 1}
              step={at}
              span={span}
            />
          </div>
        ))}
      </div>
    </>
  );
}

function describeDelivery({ sent, delivered, received, accepted, origin }: Step): string {
  const gap = Math.sqrt(squaredDistance(sent, delivered));
  if (gap === 0) return "Delivered as it was sent.";
  const source =
    origin?.kind === "live"
      ? `The message of step ${origin.step}`
      : origin?.kind === "recorded"
        ? `Step ${origin.step} of recording ${origin.episode}`
        : "A forged message";
  const substitute = delivered.every((value) => value === 0) ? "zeros" : "the fallback";
  if (!received) return `Nothing arrived, so the listener got ${substitute}.`;
  if (!accepted) return `${source} arrived, but the listener got ${substitute}.`;
  return `${source}, at distance ${gap.toFixed(1)} from the one sent.`;
}
