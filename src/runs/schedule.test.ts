import { expect, test } from "vitest";
import { Schedule } from "./schedule.ts";

const units = ["a", "b", "c"].flatMap((group) => [
  { key: `play-${group}`, group, needs: [`train-${group}`], rank: 1 },
  { key: `train-${group}`, group, needs: [], rank: 0, stack: "all" },
]);
const keys = (batch) => batch.map(({ key }) => key).join();

test("a worker stays with its group, and a unit waits for what it needs", () => {
  const schedule = new Schedule(units, [], false);
  const [first, second] = [schedule.take(), schedule.take()];
  expect([keys(first), keys(second)]).toEqual(["train-a", "train-b"]);
  schedule.finish("train-b");
  schedule.release(second);
  expect([schedule.take("b"), schedule.take("b"), schedule.take("b")].map(keys)).toEqual([
    "play-b",
    "train-c",
    "",
  ]);
  schedule.release(first);
  expect(keys(schedule.take())).toBe("train-a");
});

test("a GPU gets all unfinished teams in one batch", () => {
  const schedule = new Schedule(units, ["train-b"], true);
  expect([schedule.take(), schedule.take(), schedule.take()].map(keys)).toEqual([
    "train-a,train-c",
    "play-b",
    "",
  ]);
});
