import { CheckedLearner } from "../nn/checked.ts";
import type { Learner } from "../nn/learner.ts";
import { simdLearner } from "../nn/simd/learner.ts";
import { messageOf } from "../core/input-error.ts";
import type { CurvePoint, EngineName, Host } from "../tasks/task.ts";
import type { TrainerSettings, WorldSettings } from "../worlds/beacon/settings.ts";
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
  const trainees =
    (training.engine === "gpu" && (await trainOnGpu(training))) || (await trainOnCpu(training));
  return trainees.map(({ team, failed, curve, gpuUpdates }) => ({
    team: failed ? null : team,
    curve,
    engine: gpuUpdates > 0 ? "webgpu" : "simd",
  }));
}

async function trainOnCpu(training: Training): Promise<Trainee[]> {
  const { world, trainer, host } = training;
  const trainees = await resume(training);
  const learner = simdLearner(1, trainer);
  for (const trainee of trainees) {
    const update = updater([trainee], learner, world, trainer);
    const report = reporter([trainee], trainer, host);
    while (trainee.updates < trainer.updates) {
      await update();
      if (trainee.failed) break;
      await report();
    }
  }
  return trainees;
}

/** Gives nothing if the GPU fails. A NaN counts as that, since only the CPU can tell if the team is to blame. */
async function trainOnGpu(training: Training): Promise<Trainee[] | undefined> {
  const { world, trainer, host } = training;
  const trainees = await resume(training);
  const report = reporter(trainees, trainer, host);
  let reporting = false;
  const work = async (learner: Learner): Promise<void> => {
    // A kill between two saves leaves some teams behind. They catch up, and the stack grows.
    const stops = new Set([...trainees.map(({ updates }) => updates), trainer.updates]);
    for (const stop of [...stops].sort((a, b) => a - b).slice(1)) {
      const stack = trainees.filter(({ updates }) => updates < stop);
      const update = updater(stack, new CheckedLearner(learner, trainer), world, trainer);
      while (stack[0].updates < stop) {
        await update();
        for (const trainee of stack) trainee.gpuUpdates++;
        reporting = true;
        await report();
        reporting = false;
      }
    }
  };
  try {
    const { withGpuLearner } = await import("../nn/gpu/webgpu.ts");
    await withGpuLearner(trainer, work);
    return trainees;
  } catch (error) {
    // A full disk is no fault of the GPU's.
    if (reporting) throw error;
    await host.notice(
      `The GPU failed, so training goes on from its last checkpoint on the CPU. ${messageOf(error)}`,
    );
    return undefined;
  }
}

function resume({ teams, world, trainer, host }: Training): Promise<Trainee[]> {
  const restore = async (spec: TeamSpec): Promise<Trainee> => {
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
  };
  return Promise.all(teams.map(restore));
}

/** To be called after each update. It saves checkpoints and reports progress when they are due. */
function reporter(
  trainees: Trainee[],
  trainer: TrainerSettings,
  host: Training["host"],
): () => Promise<void> {
  const save = (trainee: Trainee): Promise<void> =>
    host.saveCheckpoint(trainee.key, encodeCheckpoint(trainee));
  const show = ({ key, updates, curve, team }: Trainee): Promise<void> =>
    host.progress({ key, done: updates / trainer.updates, curve: [...curve], weights: encodeTeam(team) });
  let saved = performance.now();
  let shown = -Infinity;
  return async () => {
    const last = trainees.every(({ updates }) => updates === trainer.updates);
    if (last || performance.now() - saved >= CHECKPOINT_MS) {
      await Promise.all(trainees.map(save));
      saved = performance.now();
    }
    if (last || performance.now() - shown >= PROGRESS_MS) {
      await Promise.all(trainees.map(show));
      shown = performance.now();
    }
  };
}
