import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { placeIn } from "../frame/places.ts";
import { navigate, routeOf } from "../frame/router.ts";
import type { WatchedRun } from "../runs/watch.ts";
import { hasTeams } from "../../tasks/teams.ts";
import { formOf, paramsOf, withTeamsOf } from "./form.ts";

/** True until the bench has shown the reader where the teams went. */
export const teamsArriving = signal(false);

/** Takes a run's teams to the bench, whose condition stays as the reader left it. */
export function UseTeams({ run: { record, holdsTeams } }: { run: WatchedRun }): JSX.Element | null {
  const { id, plan } = record;
  const ofOwnWorld = plan.definitions?.some(({ kind }) => kind === "world");
  if (!holdsTeams || !hasTeams(plan) || ofOwnWorld) return null;
  const use = (): void => {
    const form = withTeamsOf(formOf(routeOf(placeIn("")).params), plan, id);
    navigate("", { ...paramsOf(form), run: id });
    teamsArriving.value = true;
  };
  return (
    <button type="button" onClick={use}>
      Use these teams
    </button>
  );
}
