import { TRAINING_RULES, type TrainingRule } from "../worlds/beacon/settings.ts";

/** What the name of an exported team says of it. Its bytes say none of this, and cannot, as digests cover them. */
export interface TeamName {
  training: TrainingRule;
  seed: number;
  /** Its point of a sweep, such as "setting2". */
  setting?: string;
}

// A browser or a file manager may add " (1)" or " copy" to the name.
const EXPORTED = new RegExp(
  `(?:^|[/\\\\])(${TRAINING_RULES.join("|")})-(\\d+)(?:-(setting\\d+))?(?:[ (][^/\\\\]*)?\\.safetensors$`,
);

export function readTeamName(path: string): TeamName | undefined {
  const [, training, seed, setting] = EXPORTED.exec(path) ?? [];
  return training ? { training: training as TrainingRule, seed: Number(seed), setting } : undefined;
}

/** Why it may mislead to record these files as one group, trained by `training`. */
export function doubtsAbout(paths: string[], training: TrainingRule, isStated: boolean): string[] {
  const names = paths.map(readTeamName);
  const other = names.findIndex((name) => name && name.training !== training);
  const settings = new Set(names.flatMap((name) => name?.setting ?? []));
  return [
    other >= 0 &&
      `${paths[other]} is named as a ${names[other]?.training} team, but is recorded as ${training}. Set the plan's training, and give each rule a plan of its own.`,
    !isStated &&
      names.includes(undefined) &&
      `The plan does not say how its teams were trained, so they are recorded as ${training}. Set its training to ["blackout"] or ["plain"].`,
    settings.size > 1 &&
      `These teams are named after ${settings.size} settings of a sweep, but are pooled as one group. Give each setting a plan of its own.`,
  ].filter((doubt) => doubt !== false);
}
