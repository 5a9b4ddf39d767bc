import type { Condition } from "../channel/condition.ts";
import type { Frame } from "../channel/stream.ts";
import type { Trial } from "../tasks/task.ts";
import { Episode } from "./episodes.ts";
import { evaluate } from "./evaluate.ts";
import type { WorldSettings } from "../worlds/beacon/settings.ts";
import type { Stage } from "./stage.ts";
import { trialOf } from "./trials.ts";
import { BLOCK } from "../tasks/closed-loop/units.ts";
import type { Point } from "../worlds/beacon/world.ts";

export interface Origin {
  /** `live` is this episode's own stream, at whatever step. */
  kind: "live" | "recorded" | "forged";
  episode: number;
  step: number;
  /** Where the beacon was when the message was made. */
  point: Point | null;
}

export interface PlaybackStep {
  beacon: Point;
  listener: Point;
  /** The listener after its move. */
  next: Point;
  sent: Float32Array;
  /** What arrived on the wire, and where it came from. */
  received: Float32Array | null;
  origin: Origin | null;
  /** What the listener got. */
  delivered: Float32Array;
  accepted: boolean;
  reason: string;
  alarm: boolean;
  probabilities: Float32Array;
  action: number;
  /** Each monitor's statistic; none at a step when nothing arrived. */
  scores: Record<string, number>;
}

export interface Playback {
  trial: Trial;
  world: WorldSettings;
  thresholds: Record<string, number>;
  steps: PlaybackStep[];
}

export interface PlaybackRequest {
  condition: Condition;
  episode: number;
  /** The fields that the trial shares with its unit. */
  labels: Trial;
  /** The monitors to show, and those of them that the stored trial has a field for. */
  monitors: string[];
  stored: string[];
}

/** Plays one evaluation episode again from its seed, keeping every step. */
export function playBack(
  stage: Stage,
  { condition, episode: number, labels, monitors, stored }: PlaybackRequest,
): Playback {
  const scene = stage.evaluation(number - (number % BLOCK));
  const episode = scene.episode(number % BLOCK);
  const steps: PlaybackStep[] = [];
  let heard: Omit<PlaybackStep, "next" | "probabilities" | "action">;
  const [outcome] = evaluate(stage, condition, monitors, scene, [episode], {
    heard({ frame, decision, alarm, delivered }, statistics) {
      heard = {
        beacon: episode.beaconAt(steps.length),
        listener: steps.at(-1)?.next ?? episode.listenerStart,
        sent: episode.message(steps.length).slice(),
        received: frame?.message.slice() ?? null,
        origin: frame && originOf(frame, episode),
        delivered: delivered.slice(),
        accepted: decision.accepted,
        reason: decision.reason,
        alarm,
        scores: Object.fromEntries(statistics.map((score, index) => [monitors[index], score])),
      };
    },
    moved: (probabilities, action, listener) =>
      steps.push({ ...heard, next: { ...listener }, probabilities: probabilities.slice(), action }),
  });
  const monitorSteps = stored.map((monitor) => outcome.monitorSteps[monitors.indexOf(monitor)]);
  return {
    trial: trialOf(labels, number, { ...outcome, monitorSteps }, stored),
    world: stage.world,
    thresholds: Object.fromEntries(monitors.map((monitor) => [monitor, stage.lookout.threshold(monitor)])),
    steps,
  };
}

function originOf({ source, step }: Frame, live: Episode): Origin {
  if (!(source instanceof Episode)) return { kind: "forged", episode: live.episode, step, point: null };
  return {
    kind: source === live ? "live" : "recorded",
    episode: source.episode,
    step,
    point: source.beaconAt(step),
  };
}
