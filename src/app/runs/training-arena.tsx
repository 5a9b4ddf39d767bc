import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { demoEpisode } from "../../tasks/closed-loop/demo.ts";
import type { ClosedLoopPlan } from "../../tasks/closed-loop/plan.ts";
import type { Playback } from "../../tasks/closed-loop/playback.ts";
import { type PlannedTeam, plannedTeams, unitKey } from "../../tasks/closed-loop/units.ts";
import type { UnitProgress } from "../../tasks/task.ts";
import { worldOf } from "../../worlds/catalog.ts";
import type { World } from "../../worlds/world.ts";
import { counted } from "../controls/words.ts";
import { Arena } from "../inspector/arena.tsx";
import { usePlayback } from "../inspector/playback.ts";

interface Trainee {
  team: PlannedTeam;
  done: number;
  weights: Uint8Array;
}

/** A team in training at play. Between one team and the next, the last one stays. */
export function TrainingArena(props: { plan: ClosedLoopPlan; active: UnitProgress[] }): JSX.Element | null {
  const { plan, active } = props;
  const teams = useMemo(
    () => new Map(plannedTeams(plan).map((team) => [unitKey("team", team), team])),
    [plan],
  );
  const shown = useRef<Trainee | undefined>(undefined);
  for (const { key, done, weights } of active.toReversed()) {
    const team = teams.get(key);
    if (team && weights) shown.current = { team, done, weights };
  }
  return shown.current ? <Practice world={worldOf(plan)} {...shown.current} /> : null;
}

/** An episode starts with the newest weights whenever the last one ends, or training is a fifth further on. */
function Practice({ world, team, done, weights }: Trainee & { world: World }): JSX.Element {
  const [episode, setEpisode] = useState(0);
  const { caption, replay } = useMemo(
    () => ({
      caption: `Team ${team.seed} after ${counted(Math.round(done * team.trainer.updates), "update")}`,
      replay: demoEpisode(world, weights, "clean", episode, team.world),
    }),
    [episode, team.id, Math.floor(5 * done)],
  );
  return (
    <Episode
      key={caption + episode}
      replay={replay}
      caption={caption}
      onEnd={() => setEpisode(episode + 1)}
    />
  );
}

function Episode(props: { replay: Playback; caption: string; onEnd: () => void }): JSX.Element {
  const { step } = usePlayback(props.replay.steps.length, { autoplay: true, onLoop: props.onEnd });
  return (
    <figure>
      <Arena replay={props.replay} step={step} />
      <figcaption>{props.caption}</figcaption>
    </figure>
  );
}
