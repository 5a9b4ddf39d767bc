import type * as z from "zod";
import { InputError } from "../../core/input-error.ts";
import { range } from "../../stats/describe.ts";
import { fields, numberIn, parseFields } from "../fields.ts";
import { STUDY_CONDITIONS } from "../study/protocol.ts";
import { ExternalEvaluator } from "./evaluator.ts";
import { completePlan, type ExternalPlan, setupWith, VARIES } from "./plan.ts";
import { conditionsField, monitorsField, SIZE_FIELDS } from "./fields.ts";
import { BLOCK, BLOCK_BYTES, MOST_LINKS, MOST_TEAMS, SURVEY_EPISODES } from "./sizes.ts";
import { survey } from "./survey.ts";
import { CheckedSystem, type System } from "./system.ts";
import { ExternalTeam } from "./team.ts";

/** Allows whatever some system could, so that a misspelt name is refused before any episode is played. */
const ANY_SETUP = setupWith(MOST_LINKS, 1);

/** The arguments of Python's `evaluate`, under their names there. */
const requestSchema = fields({
  teams: numberIn(1, MOST_TEAMS, true),
  conditions: conditionsField(ANY_SETUP).optional(),
  monitors: monitorsField(ANY_SETUP).optional(),
  episodes: SIZE_FIELDS.episodes,
  monitor_episodes: SIZE_FIELDS.monitorEpisodes.optional(),
  traced: SIZE_FIELDS.traced,
  warn_within: SIZE_FIELDS.warnWithin,
  search_episodes: SIZE_FIELDS.searchEpisodes,
});

export type Request = z.input<typeof requestSchema>;

/** Plays a few clean episodes of each team, and makes the plan that they and the request call for. */
export function planFor(
  system: System,
  request: Request,
): { plan: ExternalPlan; evaluators: ExternalEvaluator[] } {
  const {
    teams: count,
    episodes,
    traced,
    monitor_episodes,
    warn_within,
    search_episodes,
  } = parseFields(requestSchema, request);
  const checked = new CheckedSystem(system);
  const teams = range(count).map((index) => new ExternalTeam(checked, index + 1));
  const surveys = teams.map(survey);
  if (surveys.some(({ bytes }) => bytes === 0)) {
    throw new InputError(
      `play sent no message in ${SURVEY_EPISODES} episodes. Pass each one through channel.send.`,
    );
  }
  const usualMonitors = [
    "repeat",
    "knn",
    ...(checked.forms.some(({ context }) => context > 0) ? ["residual"] : []),
  ];
  const fitting = Math.floor(BLOCK_BYTES / Math.max(...surveys.map(({ bytes }) => bytes)));
  const plan = completePlan({
    task: "external",
    systems: surveys.map(({ hash, repeats }) => (repeats ? hash.toString(16) : VARIES)),
    returns: checked.returns,
    links: checked.forms,
    conditions: request.conditions ?? STUDY_CONDITIONS,
    monitors: request.monitors ?? (request.conditions ? [] : usualMonitors),
    episodes,
    monitorEpisodes: monitor_episodes ?? Math.min(200, Math.max(20, episodes)),
    block: Math.max(1, Math.min(BLOCK, fitting)),
    traced,
    ...(warn_within !== undefined && { warnWithin: warn_within }),
    ...(search_episodes !== undefined && { searchEpisodes: search_episodes }),
  });
  return { plan, evaluators: teams.map((team, index) => new ExternalEvaluator(plan, team, surveys[index])) };
}
