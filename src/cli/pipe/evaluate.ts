import { resolve } from "node:path";
import { InputError } from "../../core/input-error.ts";
import { terminalSafe } from "../../core/words.ts";
import { monitors } from "../../detection/catalog.ts";
import { inlinePlatform } from "../../runs/inline.ts";
import { holdsCorrected } from "../../runs/migrations/spot-check.ts";
import { runPlan } from "../../runs/run.ts";
import type { LinkForm } from "../../tasks/external/plan.ts";
import { mostPlays } from "../../tasks/external/plays.ts";
import { planFor, type Request, surveyFor } from "../../tasks/external/request.ts";
import { ExternalWork } from "../../tasks/external/work.ts";
import { fillFolder } from "../folder-store.ts";
import { nodePlatform } from "../platform.ts";
import { description } from "./describe.ts";
import { checkDestination, type Destination, newFolder, unfinishedRun } from "./folder.ts";
import type { Pipe } from "./frames.ts";
import { PipedProgram } from "./program.ts";

interface Evaluation extends Destination {
  request: Request;
  /** How many episodes the client plays at a time, and whether as one batch. */
  together: number;
  batched: boolean;
  /** The client's own monitors, each with a hash of its code. */
  own: Record<string, string>;
  dry: boolean;
}

/** Plays the client's system under each condition, into a run folder. */
export async function evaluate(
  pipe: Pipe,
  { request, together, batched, own, dry, ...destination }: Evaluation,
): Promise<void> {
  const program = new PipedProgram(pipe, together, batched);
  for (const [name, hash] of Object.entries(own))
    defineMonitor(name, hash, program, (link) => surveyed.survey.links[link]);
  if (!dry) await checkDestination(destination);
  const surveyed = surveyFor(program, request);
  const fresh = planFor(surveyed);
  if (dry) {
    const { episodes, conditions, leftOut = [] } = fresh;
    return pipe.tell({
      finished: {
        plays: surveyed.program.played + mostPlays(fresh, surveyed.survey),
        episodes,
        conditions,
        left_out: leftOut,
      },
    });
  }

  const resumed = destination.resume ? await unfinishedRun(fresh, surveyed, destination) : undefined;
  const plan = resumed?.plan ?? fresh;
  const work = resumed?.work ?? new ExternalWork(plan, surveyed);
  const note = (text: string): void => pipe.tell({ note: terminalSafe(text) });
  const warn = (text: string): void => pipe.tell({ warning: terminalSafe(text) });
  const folder = resumed?.folder ?? (await newFolder(plan, destination, note));

  const summary = await fillFolder({ folder, plan, onNotice: resumed ? note : warn }, async (store) => {
    const entries = await store.entries();
    work.skip(entries.keys());
    const platform = inlinePlatform((path) => nodePlatform.asset(path), work);
    if (resumed && (await holdsCorrected(resumed.version, { plan, store, platform }))) {
      throw new InputError(
        `${folder} holds results that have since been corrected. Leave out resume=True to start a new run.`,
      );
    }
    if (resumed) note(`Resuming ${folder}.`);
    const most = mostPlays(plan, surveyed.survey) * work.shareLeft();
    program.progress = () => Math.min(0.99, work.asked / most);
    return runPlan({ plan, store, platform });
  });
  for (const { passed, detail } of summary.gates) if (passed === false) warn(detail);
  pipe.tell({ finished: resolve(folder), ...description(summary) });
}

/** A monitor whose fit and scores are the client's. Thresholds, tests and the search are then as for any other. */
function defineMonitor(
  name: string,
  hash: string,
  program: PipedProgram,
  formOf: (link: number) => LinkForm,
): void {
  monitors.define({
    name,
    label: name,
    summary: "A monitor of the user's own, in Python.",
    needs: "messages",
    pooling: "max",
    fit({ link = 0, episodes }) {
      program.fit(name, formOf(link), episodes.length);
      return () =>
        ({ message }) =>
          program.score(name, formOf(link), message);
    },
  });
  Object.assign(monitors.ownNamed(name) ?? {}, { hash });
}
