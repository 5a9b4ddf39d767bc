import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { beacon } from "../../worlds/all.ts";
import { demoEpisode } from "../../tasks/closed-loop/demo.ts";
import { attacks } from "../../channel/attacks.ts";
import { monitorIn } from "../../channel/condition.ts";
import { defenses } from "../../channel/defenses.ts";
import { fallbacks } from "../../channel/fallbacks.ts";
import { attackColor } from "../../figures/colors.ts";
import { range } from "../../stats/describe.ts";
import { useAsync } from "../controls/async.tsx";
import { Notice } from "../controls/notice.tsx";
import { Arena, ArenaLegend, EmptyArena } from "../inspector/arena.tsx";
import { usePlayback } from "../inspector/playback.ts";
import { platform } from "../platform/platform.ts";
import { records } from "../runs/library.ts";
import { conditionLabel } from "../../evaluation/labels.ts";
import { changedIn, type Form, fieldsOf } from "./form.ts";
import { form } from "./state.ts";

const TEAM = "teams/blackout-1.safetensors";

const FIRST = { attack: "stale", defense: "none", fallback: "zero" };

/** The chosen condition, less whatever must first be fitted, which is too slow for a picture. */
function shownCondition({ attack, defense, fallback }: Form): typeof FIRST {
  try {
    const defended = monitorIn(defense) === undefined && fallback !== "predict";
    return {
      ...FIRST,
      attack: attacks.find(attack).spec,
      ...(defended && { defense: defenses.find(defense).spec, fallback: fallbacks.find(fallback).spec }),
    };
  } catch {
    // A parameter is half typed.
    return FIRST;
  }
}

/** Whether the controls ask for teams, a world or a link that the picture does not show. */
function isElsewhere(controls: Form): boolean {
  const fields = ["teams", "training", "loss", "jitter", ...fieldsOf("world")];
  return Object.keys(changedIn(controls, fields)).length > 0;
}

/** The first episode that stale replay loses, so that the picture shows the question. The rest come in order. */
function openingEpisode(weights: Uint8Array): number {
  const caught = (attack: string, episode: number): unknown =>
    demoEpisode(beacon, weights, attack, episode).trial.success;
  return range(20).find((episode) => !caught("stale", episode) && caught("clean", episode)) ?? 0;
}

/** One episode of a shipped team, played twice side by side. */
export function Hero(): JSX.Element {
  const team = useAsync(() => platform.asset(TEAM), []);
  const opening = useMemo(() => (team.value ? openingEpisode(team.value) : 0), [team.value]);
  const [played, setPlayed] = useState(0);
  const episode = opening + played;
  const shown = shownCondition(form.value);
  const title = conditionLabel(shown);
  const replays = useMemo(
    () =>
      team.value
        ? ["clean", shown].map((side) => demoEpisode(beacon, team.value as Uint8Array, side, episode))
        : [],
    [team.value, title, episode],
  );
  const next = (): void => setPlayed((current) => current + 1);
  const last = Math.max(0, ...replays.map(({ steps }) => steps.length));
  const { step, playing, seek, toggle } = usePlayback(last, { autoplay: true, onLoop: next });
  const color = attackColor(shown.attack);
  const isWorking = records.value?.some(({ status }) => status === "running");

  return (
    <figure class={isWorking ? "hero stepping" : "hero"}>
      {["Live messages", title].map((text, side) => (
        <div key={side}>
          <p class="hero-title">{text}</p>
          {replays[side] ? <Arena replay={replays[side]} step={step} /> : <EmptyArena />}
        </div>
      ))}
      <figcaption>
        <p>
          The same team plays the same episode twice. Only the messages differ.
          {isElsewhere(form.value) &&
            " This is a shipped blackout team in the protocol’s world, on a sound link."}
        </p>
        <ArenaLegend world={beacon} color={color} />
        <div class="row">
          <button type="button" class="quiet" onClick={toggle}>
            {playing ? "Stop" : "Play"}
          </button>
          <button
            type="button"
            class="quiet"
            onClick={() => {
              next();
              seek(playing ? 0 : Number.POSITIVE_INFINITY);
            }}
          >
            Next episode
          </button>
        </div>
        <Notice kind="error">{team.error}</Notice>
      </figcaption>
    </figure>
  );
}
