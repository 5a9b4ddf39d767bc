import type { JSX } from "preact";
import type { Playback } from "../../tasks/closed-loop/playback.ts";
import { BEACON, LISTENER } from "../../worlds/beacon/arena.ts";
import { attackColor } from "../../figures/colors.ts";
import "./arena.css";

interface Point {
  x: number;
  y: number;
}

const pointAt = (state: Float64Array, at: number): Point => ({ x: state[at], y: state[at + 1] });
const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

interface ArenaProps {
  replay: Playback;
  /** The moment before that step's move. From `replay.steps.length` on, the outcome. */
  step: number;
}

const SIZE = 100;
const DIAMOND = "M0,-3 3,0 0,3 -3,0Z";
const GRID = "M25,0V100M50,0V100M75,0V100M0,25H100M0,50H100M0,75H100";

// The world's y points up, and SVG's down.
const xy = ({ x, y }: Point): string => `${(x * SIZE).toFixed(2)},${((1 - y) * SIZE).toFixed(2)}`;
const trail = (points: Point[]): string => points.map(xy).join(" ");
const placed = ({ x, y }: Point): { transform: string } => ({
  transform: `translate(${x * SIZE}px, ${(1 - y) * SIZE}px)`,
});

export function Arena({ replay: { trial, settings: world, steps: played }, step }: ArenaProps): JSX.Element {
  const steps = played.map(({ state, next, links: [{ origin }] }) => ({
    beacon: pointAt(state, BEACON),
    listener: pointAt(state, LISTENER),
    next: pointAt(next, LISTENER),
    claimed: origin?.state && pointAt(origin.state, BEACON),
  }));
  const over = step >= steps.length;
  const past = steps.slice(0, step + 1);
  const now = past[past.length - 1];
  const listener = over ? now.next : now.listener;
  const { claimed } = now;
  const ghost = claimed && distance(claimed, now.beacon) > 0 ? claimed : null;
  const outcome = trial.success ? `Caught in ${steps.length} steps` : `Not caught in ${steps.length} steps`;
  const status = over ? outcome : `Step ${step}`;

  return (
    <div>
      <svg
        class="arena"
        viewBox={`0 0 ${SIZE} ${SIZE}`}
        role="img"
        aria-label={`${status}. The listener is ${distance(listener, now.beacon).toFixed(2)} from the beacon.`}
        style={{ "--ghost": attackColor(String(trial.attack)) }}
      >
        <path class="arena-grid" d={GRID} />
        <polyline class="arena-beacon-trail" points={trail(past.map(({ beacon }) => beacon))} />
        <polyline class="arena-listener-trail" points={trail([...past.map((s) => s.listener), listener])} />
        {/* A new key at step 0 makes the marks jump to the start, where they would glide. */}
        <g key={step === 0 ? "start" : "moving"}>
          {ghost && (
            <g class="arena-ghost" style={placed(ghost)}>
              <path d={DIAMOND} />
            </g>
          )}
          <g class="arena-beacon" style={placed(now.beacon)}>
            <circle r={world.catchRadius * SIZE} class={over && trial.success ? "caught" : undefined} />
            <path d={DIAMOND} />
          </g>
          <g class="arena-listener" style={placed(listener)}>
            <circle class="arena-view" r={world.viewRadius * SIZE} />
            <circle class="arena-body" r={2.1} />
          </g>
        </g>
      </svg>
      <p class={over ? "arena-status over" : "arena-status"} aria-hidden="true">
        {status}
      </p>
    </div>
  );
}

/** Holds an arena's place while it loads. */
export function EmptyArena(): JSX.Element {
  return (
    <div>
      <div class="arena" />
      <p class="arena-status" />
    </div>
  );
}

export function ArenaLegend({ color }: { color?: string }): JSX.Element {
  const items: [string, string, JSX.Element][] = [
    ["arena-beacon", "Beacon", <path d={DIAMOND} />],
    ["arena-listener", "Listener", <circle class="arena-body" r={2.4} />],
    ["arena-ghost", "Where the message says the beacon is", <path d={DIAMOND} />],
    ["arena-listener", "Listener’s view", <circle class="arena-view" r={3.5} />],
    ["arena-beacon", "Catch radius", <circle r={3.5} />],
  ];
  return (
    <ul class="arena-legend" style={{ "--ghost": color }}>
      {items.map(([kind, label, mark]) => (
        <li key={label}>
          <svg viewBox="-4 -4 8 8" aria-hidden="true">
            <g class={kind}>{mark}</g>
          </svg>
          {label}
        </li>
      ))}
    </ul>
  );
}
