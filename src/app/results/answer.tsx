import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { answerOf } from "../../figures/answer.ts";
import type { Summary } from "../../tasks/summary.ts";
import { type Plan, taskOf } from "../../tasks/tasks.ts";

export function Answer({ summary }: { summary: Summary<Plan> }): JSX.Element {
  const sentence = useMemo(() => answerOf(summary, taskOf(summary.plan).measures[0]), [summary]);
  return <p class={summary.digest === null ? "answer awaited" : "answer"}>{sentence}</p>;
}
