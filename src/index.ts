// The package's public interface. docs/api.md describes it.

export { monitors } from "./beacon/monitors.ts";
export { type Alarm, alarms } from "./channel/alarms.ts";
export { archiveOf } from "./channel/archive.ts";
export { type Attack, attacks } from "./channel/attacks.ts";
export { type Decision, type Defense, defenses } from "./channel/defenses.ts";
export { type Fallback, fallbacks } from "./channel/fallbacks.ts";
export { keyedSigner } from "./channel/mac.ts";
export type { Monitor, Observation } from "./channel/monitor.ts";
export { wireMonitors } from "./channel/monitors/wire.ts";
export type { Frame } from "./channel/stream.ts";
export { type LoosePlan, type RunOptions, run } from "./cli/run.ts";
export { presets } from "./lab/presets.ts";
export { type Plan, parsePlan } from "./lab/tasks.ts";
export { InputError } from "./stats/input-error.ts";
export { randomStream } from "./stats/random.ts";
export type { Row, Summary } from "./study/summary.ts";
