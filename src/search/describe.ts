import { builtInAttack } from "../channel/attacks.ts";
import type { Phase, Schedule, Source, Track } from "./schedule.ts";

/** A schedule in one sentence. */
export function describeSchedule({ opening, phases, links }: Schedule): string {
  const named = opening === undefined ? [] : `plays “${builtInAttack(opening).item.label}”`;
  const where = links
    ? `On ${links.length > 1 ? "links" : "link"} ${list(links.map((link) => String(link + 1)))} it`
    : "It";
  const parts = phases.map((phase, place) => {
    const when = `from step ${phase.from}`;
    if (place > 0 || opening) return `${when} it ${describePhase(phase)}`;
    return phase.from === 0
      ? describePhase(phase)
      : `waits until step ${phase.from}, and then ${describePhase(phase)}`;
  });
  return `${where} ${[named, parts].flat().join("; ") || "passes on every live frame"}.`;
}

function describePhase({ tracks, staggered }: Phase): string {
  if (tracks.length === 1 || tracks.every(({ source }) => source.kind === "nothing"))
    return describeTrack(tracks[0]);
  const turns = tracks.map((track) => `for ${steps(track.turn ?? 1)} ${describeTrack(track)}`);
  return `takes turns${staggered ? ", each link out of step with the next" : ""}: ${turns.join(", then ")}`;
}

function describeTrack({ source, pace, loop, swing }: Track): string {
  if (source.kind === "nothing") return "withholds every frame";
  const frame = describeSource(source);
  if (loop === 1) return `sends ${frame}`;
  const speed = Math.abs(pace) === 1 ? "" : ` at ${Math.abs(pace)}× speed`;
  return [
    pace === 0 ? `holds ${frame}` : `plays ${pace < 0 ? "backwards" : "on"}${speed} from ${frame}`,
    swing && `turning round ${every(swing)}`,
    loop && `afresh ${every(loop)}`,
  ]
    .filter(Boolean)
    .join(", ");
}

function describeSource(source: Exclude<Source, { kind: "nothing" }>): string {
  if (source.kind === "live") {
    const whose = source.swapped ? "the next sender’s" : "the";
    return source.behind === 0 ? `${whose} live frame` : `${whose} frame of ${steps(source.behind)} before`;
  }
  if (source.kind === "recorded") {
    const [[recording, step], second] = source.among;
    return second
      ? `whichever of ${source.among.length} recorded frames is least like the live one`
      : `step ${step} of recording ${recording}`;
  }
  const isAimed = source.scale?.some((factor) => factor !== 1) || source.shift?.some(Boolean);
  const anchor = source.to === "live" ? "the live one" : "the last one sent";
  if (source.flee) return `a recorded frame just beyond ${anchor}, away from the truth`;
  return isAimed
    ? `a recorded frame ${source.to === "live" ? "like a distortion of" : "just beside"} ${anchor}`
    : `the recorded frame most like ${anchor}`;
}

function steps(count: number): string {
  return count === 1 ? "1 step" : `${count} steps`;
}

function every(count: number): string {
  return count === 1 ? "at every step" : `every ${count} steps`;
}

function list(items: string[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items[0];
}
