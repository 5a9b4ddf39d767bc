import "../runs/runs.css";
import type { JSX } from "preact";
import type { Plan } from "../../tasks/tasks.ts";
import { hasTeams } from "../../tasks/teams.ts";
import { worldOf } from "../../worlds/catalog.ts";
import { settingsOf } from "./describe.ts";
import { changedIn, formFor } from "./form.ts";

/** The settings that a run changed or swept, with their values. */
export function RunSettings({ plan }: { plan: Plan }): JSX.Element | null {
  if (!hasTeams(plan)) return null;
  const settings = settingsOf(plan);
  if (Object.keys(changedIn(formFor(plan), ["world", "memory", "algorithm"])).length > 0)
    settings.unshift({ label: "World", value: worldOf(plan).label });
  if (settings.length === 0) return null;
  return (
    <ul class="run-settings" aria-label="Settings">
      {settings.map(({ label, value, protocol }) => (
        <li key={label}>
          {label} <strong>{value}</strong> {protocol && <span class="hint">(protocol: {protocol})</span>}
        </li>
      ))}
    </ul>
  );
}
