import { expect, onTestFinished, test, vi } from "vitest";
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

test("a slow start does not enter the time left of a large run", () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const units = Array.from({ length: 100_000 }, (_, index) => ({ key: `${index}`, cost: 1 }));
  const meter = new ProgressMeter(units, () => false);
  vi.advanceTimersByTime(5000);
  const hours = units.slice(0, 1000).flatMap(({ key }) => {
    vi.advanceTimersByTime(72);
    meter.finish(key);
    return (meter.read().secondsLeft ?? NaN) / 3600 || [];
  });
  expect(hours.length).toBeGreaterThan(700);
  expect(Math.min(...hours)).toBeGreaterThan(1.95);
  expect(Math.max(...hours)).toBeLessThan(2.05);
});
