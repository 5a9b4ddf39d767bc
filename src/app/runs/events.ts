import type { EngineChoice } from "../../runs/auto-engine.ts";
import type { Progress } from "../../runs/run.ts";
import type { Entry } from "../../tasks/task.ts";

/** What the tab that works on a run tells every tab, itself included. */
export type RunEvent =
  | { kind: "changed" }
  | { kind: "entry"; id: string; entry: Entry }
  | { kind: "progress"; id: string; progress: Progress; engine?: EngineChoice }
  | { kind: "notice"; id: string; message: string };

type Listener = (event: RunEvent, fromOtherTab: boolean) => void;

const listeners = new Set<Listener>();
const tabs = new BroadcastChannel("replay-lab-1");
tabs.addEventListener("message", ({ data }) => listeners.forEach((listener) => listener(data, true)));

export function announce(event: RunEvent): void {
  for (const listener of listeners) listener(event, false);
  tabs.postMessage(event);
}

/** Returns the function that stops listening. */
export function listen(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
