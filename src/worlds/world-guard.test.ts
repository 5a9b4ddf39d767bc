import { afterEach, expect, test } from "vitest";
import { InputError } from "../core/input-error.ts";
import { runBeacon } from "../runs/test-support.ts";
import { parsePlan, summarize } from "../tasks/tasks.ts";
import { beacon } from "./all.ts";
import { worlds } from "./catalog.ts";

afterEach(() => worlds.forget());

function train(changes) {
  worlds.define({ ...beacon, name: "mine", ...changes });
  const trainer = { updates: 1, environments: 8 };
  return runBeacon({
    task: "mine",
    episodes: 5,
    trainer,
    world: { maxSteps: 4 },
    conditions: [{ attack: "foreign" }],
  });
}

test.each([
  [{ reset: (state) => state.fill(NaN) }, "in reset, left its state with NaN at index 0"],
  [{ observe: (_, __, out) => out.listener.fill(NaN) }, "at step 0, filled out.listener with NaN at index 0"],
  [{ step() {} }, "at step 0, returned nothing, not { reward, success }"],
  [
    { step: (state) => ({ reward: state[0]++ > 2 ? NaN : 0, success: false }) },
    /at step [23], gave NaN for a reward/,
  ],
  [{ step: () => ({ reward: 0 }) }, "at step 0, set success to nothing"],
  [{ step: (_, __, settings) => (settings.maxSteps = 9) }, "at step 0, failed"],
  [{ truth: () => 3 }, "in truth, returned 3, not a list of numbers"],
])("nonsense from the user's world is named (%#)", async (changes, fault) => {
  const error = await train(changes).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(/^The world "mine", /);
  expect(error.message).toMatch(fault);
});

test.each([
  [{ name: "beacon" }, "That name is taken"],
  [{ sizes: { ...beacon.sizes, actions: 1.5 } }, "sizes.actions"],
  [{ settings: {} }, "settings.maxSteps"],
  [{ message: 8 }, "sphere(dims, norm)"],
  [{ speakers: [] }, "speakers"],
])("a world is checked as it is defined (%#)", (changes, fault) => {
  expect(() => worlds.define({ ...beacon, name: "mine", ...changes })).toThrow(fault);
});

test("a run in the user's world is summed up alike without its code", async () => {
  const { plan, store, summary } = await train({});
  expect(plan.teams).toBe("train");
  worlds.forget();
  const stored = parsePlan(JSON.parse(JSON.stringify(plan)));
  expect(summarize(stored, await store.entries())).toEqual(summary);
  await expect(runBeacon(stored)).rejects.toThrow('needs the code of the world "mine"');
});
