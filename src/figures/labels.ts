import { conditionLabel, labelOf } from "../beacon/labels.ts";
import type { RowKeys } from "../study/summary.ts";

export function attackLabel({ attack }: RowKeys): string {
  return attack === undefined ? "" : labelOf("attack", attack);
}

export function monitorLabel({ monitor }: RowKeys): string {
  return monitor === undefined ? "" : labelOf("monitor", monitor);
}

/** Who was tested: the training rule and swept setting, or the two-bit task's channel. */
export function teamsLabel({ training, setting, channel, variant }: RowKeys): string {
  return join([training && `${training} training`, setting, channel && `${channel} channel`, variant]);
}

/** What they were tested under. */
export function testLabel(row: RowKeys): string {
  return row.defense === undefined ? attackLabel(row) : conditionLabel(row);
}

/** Everything that a row is about. */
export function rowLabel(row: RowKeys): string {
  return join([testLabel(row), monitorLabel(row), row.pooling && `${row.pooling} pooling`, teamsLabel(row)]);
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function join(parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(", ");
}
