import { UNDEFENDED } from "../channel/condition.ts";
import { MESSAGE_SIZE } from "../nn/networks.ts";
import type { Episode } from "./episodes.ts";
import { fingerprintOf } from "./evaluate.ts";
import { playEpisodes, type Seat } from "./play.ts";
import { FIELD_TABLE, GATE_EPISODES } from "../tasks/study/protocol.ts";
import type { FieldsResult, GateResult } from "./results.ts";
import { Scene, scenesOf } from "./scene.ts";
import type { Stage } from "./stage.ts";

/** Gate 1's counts. */
export function playGateSet(stage: Stage): GateResult {
  const { world, policy } = stage;
  const zeros = new Float32Array(MESSAGE_SIZE);
  const successes = { clean: 0, silence: 0 };
  for (const [scene, episodes] of scenesOf(stage, "gate", GATE_EPISODES)) {
    // With no defense, a channel would only hand the messages on.
    const caught = (seat: (episode: Episode) => Seat): number =>
      playEpisodes(episodes, { world, policy, endOnCatch: scene.endOnCatch, seat }).filter(
        (walk) => walk.success,
      ).length;
    successes.clean += caught((episode) => ({ hear: episode.message }));
    successes.silence += caught(() => ({ hear: () => zeros }));
  }
  return successes;
}

const RELOAD_EPISODES = 50;

/** Gate 4. */
export function playAlike(original: Stage, reloaded: Stage): boolean {
  const [a, b] = [original, reloaded].map((stage) => {
    const scene = new Scene(stage, "gate", 0);
    return fingerprintOf(
      stage.play({ attack: "clean", ...UNDEFENDED }, scene, scene.episodes(RELOAD_EPISODES)),
    );
  });
  return a === b;
}

/** What a tag accepts does not depend on the listener, so these frames are only sent and checked. */
export function measureFieldTable(stage: Stage): FieldsResult {
  const { defenses, attacks, firstStep, steps, episodes } = FIELD_TABLE;
  const scene = new Scene(stage, "fields", 0, steps);
  return defenses.map((defense) =>
    attacks.map((attack) => {
      const open = stage.opener({ ...UNDEFENDED, attack, defense }, scene);
      let accepted = 0;
      for (const episode of scene.episodes(episodes)) {
        const receive = open(episode, []);
        for (let step = 0; step < steps; step++)
          if (receive(step).decision.accepted && step >= firstStep) accepted++;
      }
      return accepted / (episodes * (steps - firstStep));
    }),
  );
}
