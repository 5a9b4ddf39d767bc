import { expect, onTestFinished, test, vi } from "vitest";
import { reporter } from "./progress.ts";

test("a log gets a line every minute, however little is done", () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => void vi.useRealTimers().restoreAllMocks());
  const log = reporter();
  for (let second = 0; second <= 120; second++) {
    log.onProgress({ done: second / 7200, secondsLeft: 7200 - second, stage: "Playing", active: [] });
    vi.advanceTimersByTime(1000);
  }
  expect(write.mock.calls.flat()).toEqual([0, 0, 1].map((done) => `  ${done}%  Playing, about 2.0 h left\n`));
});
