import type { JSX } from "preact";
import type { Drawing } from "../../worlds/drawing.ts";

// Small drawings of one step. They redraw several times a second, so each is a path or two of SVG.

/** A message's numbers as bars around zero. Numbers with a mean square of 1 rarely pass ±3. */
export function MessageBars({ label, message }: { label: string; message: ArrayLike<number> }): JSX.Element {
  const bars = Array.from(message, (value, at) => `M${at + 0.5},0v${(-value).toFixed(2)}`).join("");
  return (
    <div class="message-bars">
      <span>{label}</span>
      <svg viewBox={`0 -3 ${message.length} 6`} preserveAspectRatio="none" aria-hidden="true">
        <path class="baseline" d={`M0,0H${message.length}`} />
        <path d={bars} />
      </svg>
    </div>
  );
}

interface ActionGridProps {
  actions: Drawing["actions"];
  odds: ArrayLike<number>;
  taken: number;
}

/** An action with an arrow stands where it points, and any other goes by its name or its number. */
export function ActionGrid({ actions, odds, taken }: ActionGridProps): JSX.Element {
  return (
    <ul class="action-grid">
      {Array.from(odds, (chance, action) => {
        const { name, arrow } = actions?.[action] ?? { name: `Action ${action}` };
        const gridArea = arrow && `${2 - arrow[1]} / ${2 + arrow[0]}`;
        return (
          <li
            key={action}
            class={action === taken ? "taken" : undefined}
            style={{ "--odds": chance, gridArea }}
          >
            {arrow && <Arrow x={arrow[0]} y={arrow[1]} />}
            <span class={arrow && "visually-hidden"}>{name}</span> {Math.round(100 * chance)}%
            {action === taken && <span class="visually-hidden">, taken</span>}
          </li>
        );
      })}
    </ul>
  );
}

function Arrow({ x, y }: { x: number; y: number }): JSX.Element {
  return (
    <svg viewBox="-6 -6 12 12" aria-hidden="true">
      {x === 0 && y === 0 ? (
        <circle r="1.5" />
      ) : (
        <path d="M-4,0H4M1,-3 4,0 1,3" transform={`rotate(${(-180 / Math.PI) * Math.atan2(y, x)})`} />
      )}
    </svg>
  );
}

interface TimelineProps {
  step: number;
  /** The steps that the width stands for, shared by the trials in a comparison. */
  span: number;
}

/** A low tick for each accepted step, and a tall one for each rejected. */
export function DecisionTicks({
  accepted,
  step,
  span,
}: TimelineProps & { accepted: boolean[] }): JSX.Element {
  const ticks = (wanted: boolean, height: number): string =>
    accepted.map((value, at) => (value === wanted ? `M${at + 0.5},1v${-height}` : "")).join("");
  return (
    <svg class="timeline decisions" viewBox={`0 0 ${span} 1`} preserveAspectRatio="none" aria-hidden="true">
      <path class="accepted" d={ticks(true, 0.3)} />
      <path class="rejected" d={ticks(false, 0.8)} />
      <path class="cursor" d={`M${step + 0.5},0V1`} />
    </svg>
  );
}

interface ScoreLineProps extends TimelineProps {
  scores: number[];
  threshold: number;
  /** The score at the top edge. */
  ceiling: number;
}

export function ScoreLine({ scores, threshold, ceiling, step, span }: ScoreLineProps): JSX.Element {
  const y = (score: number): string => (1 - score / ceiling).toFixed(3);
  return (
    <svg class="timeline" viewBox={`0 0 ${span} 1`} preserveAspectRatio="none" aria-hidden="true">
      <path class="threshold" d={`M0,${y(threshold)}H${span}`} />
      <path class="cursor" d={`M${step + 0.5},0V1`} />
      <polyline points={scores.map((score, at) => `${at + 0.5},${y(score)}`).join(" ")} />
    </svg>
  );
}
