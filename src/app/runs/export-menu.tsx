import { zipSync } from "fflate";
import type { JSX } from "preact";
import { useId, useRef } from "preact/hooks";
import { jsonText, summaryCsv, trialsStream } from "../../runs/store/exports.ts";
import { stampOf, zipStream } from "../../runs/store/zip.ts";
import type { RunStore } from "../../runs/run-store.ts";
import { useAction } from "../controls/async.tsx";
import { Notice } from "../controls/notice.tsx";
import { fileName, saveFile } from "../controls/save-file.ts";
import { hasTeams } from "../../tasks/teams.ts";
import { library } from "./library.ts";
import { storedTeams } from "./stored-teams.ts";
import type { WatchedRun } from "./watch.ts";

interface Export {
  file: string;
  about: string;
  content(run: WatchedRun, store: RunStore): string | Promise<Blob | Uint8Array>;
}

// The browser pages a blob that it fills from a stream out to disk, so no export is held in memory.
const blobOf = (stream: ReadableStream): Promise<Blob> => new Response(stream).blob();

const EXPORTS: Export[] = [
  {
    file: "trials.jsonl",
    about: "One line for each trial",
    content: ({ record }, store) => blobOf(trialsStream(record.plan, store)),
  },
  {
    file: "summary.json",
    about: "Means, intervals and verdicts",
    content: ({ summary }) => jsonText(summary),
  },
  {
    file: "summary.csv",
    about: "The same for a spreadsheet",
    content: (run) => summaryCsv(run.summary.rows),
  },
  {
    file: "plan.json",
    about: "To run it on the command line",
    content: ({ record }) => jsonText(record.plan),
  },
  {
    file: "run.zip",
    about: "The whole run, to import elsewhere",
    content: ({ record }, store) => blobOf(zipStream(record.plan, store, stampOf(record))),
  },
];

const TEAMS: Export = {
  file: "teams.zip",
  about: "Each team’s weights, for PyTorch",
  async content(_, store) {
    const teams = await storedTeams(store);
    return zipSync(Object.fromEntries(teams.map(({ name, bytes }) => [name, bytes])), { level: 0 });
  },
};

export function ExportMenu({ run }: { run: WatchedRun }): JSX.Element {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  const save = useAction(async (choice: Export) => {
    menu.current?.hidePopover();
    const store = (await library()).store(run.record.id);
    saveFile(fileName(run.record.name, choice.file), await choice.content(run, store));
  });
  return (
    <>
      <button type="button" popovertarget={id} aria-disabled={save.busy}>
        {save.busy ? "Exporting…" : "Export"}
      </button>
      <div id={id} ref={menu} popover="auto" class="menu">
        {[...EXPORTS, ...(hasTeams(run.record.plan) ? [TEAMS] : [])].map((choice) => (
          <button key={choice.file} type="button" onClick={() => save.run(choice)}>
            {choice.file} <span class="hint">{choice.about}</span>
          </button>
        ))}
      </div>
      {save.error && (
        <div class="whole-row">
          <Notice kind="error">The export failed, and the run is as it was. {save.error}</Notice>
        </div>
      )}
    </>
  );
}
