import type { JSX } from "preact";
import { useAction, useAsync } from "../controls/async.tsx";
import { FileButton, Segmented, Select } from "../controls/fields.tsx";
import { Notice } from "../controls/notice.tsx";
import { counted } from "../controls/words.ts";
import { capitalized } from "./choice.tsx";
import { chosenGroup, settingLabel, withTeamDesign, worldOfGroup } from "./form.ts";
import { groupsOfFiles, readTeams, type TeamGroup } from "./own-teams.ts";
import { bound, change, form, holdTeams, ownGroups, pickedFiles, world } from "./state.ts";

/** The user's own teams: from files, or from a stored run. */
export function OwnTeamsField(): JSX.Element {
  const read = useAction(async (files: File[]) =>
    holdTeams("", groupsOfFiles(await readTeams(world.value, files))),
  );
  const loaded = useAsync(ownGroups, [form.value.from, pickedFiles.value]);
  const groups = loaded.value ?? [];
  const group = chosenGroup(form.value, groups);
  const teams = group?.teams ?? [];
  return (
    <>
      <div class="field">
        <FileButton accept=".safetensors" multiple onFiles={read.run}>
          Choose team files
        </FileButton>
        <p class="hint team-names" role="status">
          {group && `${counted(teams.length, "team")}: ${teams.map(({ name }) => name).join(", ")}. `}
          {group?.training && `Training rule: ${group.training}.`}
        </p>
        <Notice kind="error">{read.error ?? loaded.error}</Notice>
      </div>
      {group && groups.length > 1 && (
        <Select
          label="Group"
          hint="These teams were not all trained alike, so a run plays one group of them."
          value={group.id}
          options={groups.map((each) => ({ value: each.id, label: groupLabel(each) }))}
          onChange={(id) => change({ group: id, ...worldOfGroup(id) })}
        />
      )}
      {group && !group.training && (
        <>
          <Notice kind="warning">
            These files do not say how they were trained. They will be recorded under the rule below.
          </Notice>
          <RuleField />
        </>
      )}
    </>
  );
}

export function RuleField(): JSX.Element {
  return (
    <Segmented
      hint="Blackout silences the channel in some training episodes, so that a listener learns to search. Cut also breaks it part of the way through, so that there is reason to remember."
      options={[
        { value: "blackout", label: "Blackout" },
        { value: "plain", label: "Plain" },
        { value: "cut", label: "Cut" },
      ]}
      {...bound("training")}
      onChange={(training) => change({ training, teams: withTeamDesign(form.value, { training }).teams })}
    />
  );
}

function groupLabel({ setting, training, teams }: TeamGroup): string {
  return `${setting ? `${capitalized(settingLabel(world.value, setting))}: ` : ""}${counted(teams.length, `${training ?? "other"} team`)}`;
}
