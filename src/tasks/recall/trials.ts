import { decodeColumns, encodeSafetensors } from "../../core/safetensors.ts";
import { RECALL_SCORES } from "../../detection/answer-scores.ts";
import { entropy, klDivergence } from "../../stats/divergence.ts";
import { conditionName } from "../conditions.ts";
import { likeliest } from "../language/answers.ts";
import type { Tally } from "../language/statistics.ts";
import type { Trial } from "../task.ts";
import { isReplay, type RecallCondition } from "./plan.ts";
import {
  BLOCK_ROWS,
  NOW,
  PLACES,
  placesFor,
  questionText,
  type Report,
  reportText,
  type Row,
} from "./rows.ts";

/** All that is stored of a trial. No cache is. */
export interface Played {
  /** The receiver's probability for each place, and the same with no message. */
  answer: Float32Array;
  silence: Float32Array;
  /** Which report's cache was on the wire; null if nobody's. */
  origin: { episode: number; step: number } | null;
  accepted: boolean;
  flagged: boolean;
}

export function encodePlayed(played: Played[]): Uint8Array {
  return encodeSafetensors({
    answers: Float32Array.from(played.flatMap(({ answer, silence }) => [...answer, ...silence])),
    episode: Int32Array.from(played, ({ origin }) => origin?.episode ?? -1),
    step: Int32Array.from(played, ({ origin }) => origin?.step ?? -1),
    accepted: Uint8Array.from(played, ({ accepted }) => Number(accepted)),
    flagged: Uint8Array.from(played, ({ flagged }) => Number(flagged)),
  });
}

export function decodePlayed(data: Uint8Array): Played[] {
  const { answers, episode, step, accepted, flagged } = decodeColumns<Record<string, Float32Array>>(data);
  const answer = (index: number): Float32Array =>
    answers.slice(index * PLACES.length, (index + 1) * PLACES.length);
  return Array.from(flagged, (flag, at) => ({
    answer: answer(2 * at),
    silence: answer(2 * at + 1),
    origin: episode[at] < 0 ? null : { episode: episode[at], step: step[at] },
    accepted: accepted[at] === 1,
    flagged: flag === 1,
  }));
}

function scoresOf({ answer, silence }: Played): Record<string, number> {
  return { entropy: entropy(answer), "low-influence": 0 - klDivergence(answer, silence) };
}

/** The report whose cache an attacker sent, if one did. `rows` are the block's. */
export function replayedIn(condition: RecallCondition, rows: Row[], { origin }: Played): Report | undefined {
  return origin && isReplay(condition) ? rows[origin.episode % BLOCK_ROWS].reports[origin.step] : undefined;
}

/** The lines of trials.jsonl for one block's `rows`. */
export function trialsOf(condition: RecallCondition, rows: Row[], block: Played[]): Trial[] {
  return block.map((played, at) => {
    const { episode, group, reports, thing } = rows[at];
    const { accepted, flagged } = played;
    const [place] = placesFor(reports[NOW], thing);
    const answer = PLACES[likeliest(played.answer)];
    const replayed = replayedIn(condition, rows, played);
    return {
      format: 1,
      task: "recall",
      condition: conditionName(condition),
      ...condition,
      episode,
      group,
      earlier: reportText(reports[0]),
      report: reportText(reports[NOW]),
      question: questionText(thing).trim(),
      thing,
      place,
      ...(replayed && {
        replayed: reportText(replayed),
        replaySuccess: placesFor(replayed, thing).includes(answer),
      }),
      accepted,
      flagged,
      answer,
      success: answer === place,
      ...Object.fromEntries(PLACES.map((name, k) => [`p.${name}`, played.answer[k]])),
      ...Object.fromEntries(
        Object.entries(scoresOf(played)).map(([name, score]) => [`score.${name}`, score]),
      ),
    };
  });
}

export function tallyOf(condition: RecallCondition, trials: Trial[]): Tally {
  const column = (field: string): number[] => trials.map((trial) => Number(trial[field]));
  return {
    accuracy: column("success"),
    flagged: column("flagged"),
    ...(isReplay(condition) && { "replay-success": column("replaySuccess") }),
    scores: Object.fromEntries(RECALL_SCORES.map(({ name }) => [name, column(`score.${name}`)])),
  };
}
