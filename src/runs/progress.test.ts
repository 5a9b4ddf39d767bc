import { expect, test } from "vitest";
import { ProgressMeter } from "./progress.ts";

test("progress weighs units by cost, counts earlier work, and keeps its stage between units", () => {
  const units = [
    { key: "old", stage: "Training", cost: 5 },
    { key: "train", stage: "Training", cost: 4 },
    { key: "play", stage: "Playing", cost: 1 },
  ];
  const meter = new ProgressMeter(units, (key) => key === "old");
  meter.start(units[1]);
  meter.report({ key: "train", done: 0.5 });
  expect(meter.read()).toMatchObject({ done: 0.7, stage: "Training" });
  meter.finish("train");
  meter.start(units[2]);
  meter.finish("play");
  expect(meter.read()).toMatchObject({ done: 1, stage: "Playing", active: [] });
});
