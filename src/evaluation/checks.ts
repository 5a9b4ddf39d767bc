import { UNDEFENDED } from "../channel/condition.ts";
import { blocksOf, directRelay, EpisodeBlock } from "./block.ts";
import type { EpisodeSet } from "./episode.ts";
import type { Evaluator } from "./evaluator.ts";
import { playEpisodes } from "./play.ts";
import type { FieldsResult, GateResult } from "./results.ts";
import { FIELD_TABLE, GATE_EPISODES } from "./sizes.ts";
import { fingerprintOf } from "./tally.ts";

function gateSet({ settings }: Evaluator): EpisodeSet {
  return { name: "gate", steps: settings.maxSteps, endless: false };
}

/** The counts that the `teams` check judges. */
export function playGateSet(team: Evaluator): GateResult {
  const silence = team.world.speakers.map(() => new Float32Array(team.world.message.dims));
  const successes = { clean: 0, silence: 0 };
  for (const [, episodes] of blocksOf(team, gateSet(team), GATE_EPISODES)) {
    const count = (relayFor: Parameters<typeof playEpisodes>[2]): number =>
      playEpisodes(team, episodes, relayFor).filter(({ success }) => success).length;
    successes.clean += count((_, live) => directRelay(live));
    successes.silence += count(() => ({ deliver: () => silence }));
  }
  return successes;
}

const RELOAD_EPISODES = 50;

/** The `reload` check. */
export function playAlike(original: Evaluator, reloaded: Evaluator): boolean {
  const [a, b] = [original, reloaded].map((team) => {
    const episodes = new EpisodeBlock(team, gateSet(team), 0).episodes(RELOAD_EPISODES);
    return fingerprintOf(playEpisodes(team, episodes, (_, live) => directRelay(live)));
  });
  return a === b;
}

export function measureFieldTable(team: Evaluator): FieldsResult {
  const { defenses, attacks, firstStep, steps, episodes } = FIELD_TABLE;
  const block = new EpisodeBlock(team, { name: "fields", steps, endless: true }, 0);
  return defenses.map((defense) =>
    attacks.map((attack) => {
      let accepted = 0;
      team.play({ ...UNDEFENDED, attack, defense }, block, block.episodes(episodes), () => ({
        heard(receptions, step) {
          if (step >= firstStep) accepted += receptions.filter(({ decision }) => decision.accepted).length;
        },
      }));
      return accepted / (episodes * (steps - firstStep) * team.world.speakers.length);
    }),
  );
}
