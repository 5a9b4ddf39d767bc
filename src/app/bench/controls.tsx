import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { conditionLabel } from "../../tasks/closed-loop/labels.ts";
import type { BeaconPlan } from "../../tasks/closed-loop/plan.ts";
import { parsePlan } from "../../tasks/tasks.ts";
import { useAction } from "../controls/async.tsx";
import { FileButton, Segmented, TextField } from "../controls/fields.tsx";
import { Notice } from "../controls/notice.tsx";
import { counted } from "../controls/words.ts";
import { setParams } from "../frame/router.ts";
import { startRun } from "../runs/controller.ts";
import { Choice } from "./choice.tsx";
import { Folds } from "./folds.tsx";
import { type Form, planOf, seedsField } from "./form.ts";
import { readTeams } from "./own-teams.ts";
import { bound, form, ownTeams } from "./state.ts";

const SOURCES = [
  { value: "shipped", label: "Shipped", hint: "Trained already, one for each seed from 1 to 20." },
  { value: "train", label: "Train new", hint: "Trained here from nothing, one for each seed." },
  { value: "own", label: "Your own", hint: "Safetensors files as PyTorch saves them, one for each team." },
];

export function Controls({ onStarted }: { onStarted: () => void }): JSX.Element {
  const [tried, setTried] = useState<Form>();
  const start = useAction(async () => {
    const current = form.value;
    setTried(current);
    const files = current.teams === "own" ? ownTeams.value : undefined;
    const plan = parsePlan(planOf(current, files)) as BeaconPlan;
    const run = await startRun(plan, {
      name: nameOf(plan),
      engine: current.engine,
      teams: files?.map(({ bytes }) => bytes),
    });
    setParams({ run });
    onStarted();
  });
  const { teams } = form.value;

  return (
    <form
      class="panel stack bench-controls"
      aria-label="Condition"
      onSubmit={(event) => {
        event.preventDefault();
        start.run();
      }}
    >
      <Choice kind="attack" />
      <Choice kind="defense" />
      <Segmented
        label="Teams"
        hint={SOURCES.find(({ value }) => value === teams)?.hint}
        options={SOURCES}
        {...bound("teams")}
      />
      {teams === "own" && <OwnTeams />}
      <div class="pair">
        {teams !== "own" && <TextField label="Seeds" {...bound(seedsField(form.value))} />}
        <TextField label="Episodes a team" inputMode="numeric" {...bound("episodes")} />
      </div>
      <button type="submit" class="primary">
        Run condition
      </button>
      <Notice kind="error">{tried === form.value && start.error}</Notice>
      <Folds />
    </form>
  );
}

function OwnTeams(): JSX.Element {
  const read = useAction(async (files: File[]) => {
    ownTeams.value = await readTeams(files);
  });
  const names = ownTeams.value.map(({ name }) => name);
  return (
    <div class="field">
      <FileButton accept=".safetensors" multiple onFiles={read.run}>
        Choose team files
      </FileButton>
      <p class="hint" role="status">
        {names.length > 0 && `${counted(names.length, "team")}: ${names.join(", ")}`}
      </p>
      <Notice kind="error">{read.error}</Notice>
    </div>
  );
}

function nameOf({ conditions, seeds, teams, sweep }: BeaconPlan): string {
  const source = Array.isArray(teams) ? "own" : teams === "train" ? "new" : "shipped";
  const swept = Object.keys(sweep).length > 0 ? ", swept" : "";
  return `${conditionLabel(conditions[conditions.length - 1])}${swept} · ${counted(seeds.length, `${source} team`)}`;
}
