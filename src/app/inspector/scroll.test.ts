import { expect, test } from "vitest";
import { afterScroll, limitsOf, MAX_TRACK, topFor } from "./scroll.ts";

const VIEW = 500;
const huge = limitsOf(8_000_000 * 52, VIEW);
const start = { top: 0, offset: 0 };

test("a list that fits the track scrolls pixel for pixel", () => {
  const limits = limitsOf(100_000, VIEW);
  for (const top of [0, 30, 50_000, limits.top]) expect(afterScroll(start, top, limits).offset).toBe(top);
});

test("the two ends of the track are the two ends of eight million rows", () => {
  expect(huge.top).toBe(MAX_TRACK - VIEW);
  const end = afterScroll(start, huge.top, huge);
  expect(end.offset).toBe(8_000_000 * 52 - VIEW);
  expect(afterScroll(end, 0, huge).offset).toBe(0);
});

test("the thumb goes to the proportional place, and the wheel then skips no row", () => {
  const middle = afterScroll(start, huge.top / 2, huge);
  expect(middle.offset).toBe(huge.offset / 2);
  expect(afterScroll(middle, middle.top + 100, huge).offset).toBe(middle.offset + 100);
});

test("a key moves the track by a row, or to the end", () => {
  expect(topFor({ top: 1000, offset: 90_000 }, 90_052, huge)).toBe(1052);
  expect(topFor(start, huge.offset, huge)).toBe(huge.top);
  expect(topFor(start, 0, limitsOf(52, VIEW))).toBe(0);
});
