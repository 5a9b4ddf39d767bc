import { decodeTeam } from "../../rl/team-file.ts";
import { worldOf } from "../../worlds/catalog.ts";
import type { World } from "../../worlds/world.ts";
import { InputError, messageOf } from "../../core/input-error.ts";
import { readTeamName } from "../../runs/team-names.ts";
import type { ClosedLoopPlan } from "../../tasks/closed-loop/plan.ts";
import { plannedTeams } from "../../tasks/closed-loop/units.ts";
import type { TrainingRule } from "../../rl/settings.ts";
import type { TeamFile } from "../runs/stored-teams.ts";
import { fieldsOf } from "./fields.ts";
import { changedIn, formFor } from "./form.ts";

/** Teams that were trained alike. Only those may share a mean. */
export interface TeamGroup {
  /** As the URL holds it. */
  id: string;
  /** Undefined where nothing tells. */
  training?: TrainingRule;
  /** What sets its training apart: "trainer.updates=9" from a run, "setting2" from a file's name. */
  setting?: string;
  /** A team's seed draws its episodes. */
  teams: (TeamFile & { seed: number })[];
}

type Member = TeamFile & Pick<TeamGroup, "training" | "setting"> & { seed?: number };

/** A team is 91 kB in float32. This leaves room for float64 and an optimiser's state. */
const LARGEST_FILE = 16_000_000;

/** Checks the files that a user chose, so that a fault shows before any run starts. */
export async function readTeams(world: World, files: File[]): Promise<TeamFile[]> {
  const teams: TeamFile[] = [];
  for (const file of files) {
    try {
      if (file.size > LARGEST_FILE) throw new InputError("A team's file may be at most 16 MB.");
      const bytes = new Uint8Array(await file.arrayBuffer());
      decodeTeam(world, bytes);
      teams.push({ name: file.name, bytes });
    } catch (error) {
      throw new InputError(`${file.name}: ${messageOf(error)}`);
    }
  }
  return teams;
}

/** Files named as we export them keep their rule, their setting and their seed. */
export function groupsOfFiles(files: TeamFile[]): TeamGroup[] {
  const sorted = files.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  return grouped(sorted.map((file) => ({ ...file, ...readTeamName(file.name) })));
}

/** `files` are the teams that a run of this plan has stored. */
export function groupsOfRun(plan: ClosedLoopPlan, files: TeamFile[]): TeamGroup[] {
  const planned = plannedTeams(plan);
  const form = formFor(plan);
  const world = worldOf(plan);
  const changed = Object.keys(changedIn(form, fieldsOf(world), world))
    .filter((name) => !(name in plan.sweep))
    .map((name) => `${name}=${form[name]}`);
  const stored = new Map(files.map((file) => [file.name, file]));
  const members = planned.flatMap(({ id, training, seed, setting }): Member | [] => {
    const file = stored.get(`${id}.safetensors`);
    if (!file) return [];
    if (plan.teams === "train")
      return { ...file, training, setting: [setting ?? [], changed].flat().join(" ") || undefined, seed };
    // Ready-made teams are the same at every point of a sweep.
    if (setting !== planned[0].setting) return [];
    if (plan.teams === "shipped") return { ...file, training, seed };
    const name = plan.teams[plan.seeds.indexOf(seed)];
    return { ...file, name, training, ...readTeamName(name), seed };
  });
  return grouped(members);
}

function grouped(members: Member[]): TeamGroup[] {
  const idOf = ({ training, setting = "" }: Member): string => `${training ?? "other"} ${setting}`.trim();
  return [...new Set(members.map(idOf))].map((id) => {
    const alike = members.filter((member) => idOf(member) === id);
    const hasSeeds = new Set(alike.flatMap(({ seed }) => seed ?? [])).size === alike.length;
    const teams = alike.map(({ name, bytes, seed }, index) => ({
      name,
      bytes,
      seed: hasSeeds ? (seed as number) : index + 1,
    }));
    return { id, training: alike[0].training, setting: alike[0].setting, teams };
  });
}
