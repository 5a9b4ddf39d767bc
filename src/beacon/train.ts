import type { Learner } from "../engine/learner.ts";
import { simdLearner } from "../engine/simd/learner.ts";
import { messageOf } from "../stats/input-error.ts";
import type { CurvePoint, EngineName, Host } from "../study/task.ts";
import type { TrainerSettings, WorldSettings } from "./settings.ts";
import { encodeTeam, type Team } from "./team.ts";
import {
  decodeCheckpoint,
  encodeCheckpoint,
  newTrainee,
  type TeamSpec,
  type Trainee,
} from "./train-state.ts";
import { updater } from "./train-update.ts";

export interface Training {
  teams: TeamSpec[];
  world: WorldSettings;
  trainer: TrainerSettings;
  engine: EngineName;
  host: Pick<Host, "checkpoint" | "saveCheckpoint" | "progress" | "notice">;
}

export interface Trained {
  /** Null if it met NaN. */
  team: Team | null;
  /** Success among the training episodes that had messages. */
  curve: CurvePoint[];
  /** "webgpu" if any of its updates ran there, since only "simd" gives the same bits everywhere. */
  engine: "simd" | "webgpu";
}

const PROGRESS_MS = 300;
const CHECKPOINT_MS = 1500;

/** Trains each team from its last checkpoint, or from the start. The results are in the order of `teams`. */
export async function trainTeams(training: Training): Promise<Trained[]> {
  const results: Trained[] = [];
  for (const spec of training.teams) {
    const trainee = await resume(spec, training);
    await train([trainee], simdLearner(1, training.trainer), training);
    results.push(resultOf(trainee));
  }
  return results;
}

async function resume(spec: TeamSpec, { world, trainer, host }: Training): Promise<Trainee> {
  const fresh = newTrainee(spec, world, trainer);
  const checkpoint = await host.checkpoint(spec.key);
  try {
    return checkpoint ? decodeCheckpoint(fresh, checkpoint) : fresh;
  } catch (error) {
    await host.notice(
      `The checkpoint of ${spec.key} is unreadable, so it trains from the start. ${messageOf(error)}`,
    );
    return fresh;
  }
}

/** Trains a stack of teams that have all had the same number of updates. */
async function train(
  trainees: Trainee[],
  learner: Learner,
  { world, trainer, host }: Training,
): Promise<void> {
  const update = updater(trainees, learner, world, trainer);
  let reported = -Infinity;
  let saved = performance.now();
  while (trainees[0].updates < trainer.updates) {
    await update();
    if (trainees.some(({ failed }) => failed)) return;
    const now = performance.now();
    const last = trainees[0].updates === trainer.updates;
    if (last || now - saved >= CHECKPOINT_MS) {
      await Promise.all(
        trainees.map((trainee) => host.saveCheckpoint(trainee.key, encodeCheckpoint(trainee))),
      );
      saved = performance.now();
    }
    if (last || now - reported >= PROGRESS_MS) {
      const report = ({ key, updates, curve, team }: Trainee): Promise<void> =>
        host.progress({ key, done: updates / trainer.updates, curve: [...curve], weights: encodeTeam(team) });
      await Promise.all(trainees.map(report));
      reported = performance.now();
    }
  }
}

function resultOf({ team, failed, curve, gpuUpdates }: Trainee): Trained {
  return { team: failed ? null : team, curve, engine: gpuUpdates > 0 ? "webgpu" : "simd" };
}
