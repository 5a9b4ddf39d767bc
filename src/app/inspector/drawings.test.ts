import { expect, test } from "vitest";
import { randomStream } from "../../core/random.ts";
import { encodeTeam } from "../../rl/team-file.ts";
import { PROTOCOL_TRAINER } from "../../rl/settings.ts";
import { initialState } from "../../rl/training-state.ts";
import { demoEpisode } from "../../tasks/closed-loop/demo.ts";
import { beacon, scouts } from "../../worlds/all.ts";
import { worlds } from "../../worlds/catalog.ts";
import { protocolValues } from "../../worlds/world.ts";
import { drawingOf, ghostsAt } from "./drawings.ts";

function untrainedEpisode(world, condition) {
  const settings = protocolValues(world.settings);
  const { team } = initialState({ world, settings, trainer: PROTOCOL_TRAINER }, 1, "blackout");
  const { steps } = demoEpisode(world, encodeTeam(world, team), condition, 0);
  const drawing = drawingOf(world.name)!;
  return {
    ghosts: (step) => ghostsAt(drawing, settings, steps[step]),
    marks: (step) => drawing.marks(steps[step].state, settings),
  };
}

test.each(worlds.all().filter(({ name }) => drawingOf(name)))("$name's drawing fits its world", (world) => {
  const { marks, actions } = drawingOf(world.name)!;
  const settings = protocolValues(world.settings);
  const state = new Float64Array(world.sizes.state);
  world.reset(state, settings, randomStream(1, "drawing"));
  for (const { x, y, ring } of marks(state, settings)) expect(x + y + (ring?.radius ?? 0)).not.toBeNaN();
  expect(actions?.length ?? world.sizes.actions).toBe(world.sizes.actions);
});

test("each of Beacon's arrows points where its action moves the listener", () => {
  const { marks, actions = [] } = drawingOf("beacon")!;
  const settings = protocolValues(beacon.settings);
  const moves = actions.map((_, action) => {
    const state = Float64Array.of(0.1, 0.1, 1, 0, 0.5, 0.5);
    beacon.step(state, action, settings, randomStream(1, "drawing"), false);
    const { x, y } = marks(state, settings).find(({ kind }) => kind === "listener")!;
    return [Math.sign(x - 0.5), Math.sign(y - 0.5)];
  });
  expect(moves).toEqual(actions.map(({ arrow }) => arrow));
});

test("a ghost stands where the replayed message was made, on held links only", () => {
  expect(untrainedEpisode(scouts, "clean").ghosts(3)).toEqual([]);
  const alone = untrainedEpisode(beacon, "stale");
  expect(alone.ghosts(3)).toEqual([{ ...alone.marks(0)[0], link: 0 }]);
  const { ghosts, marks } = untrainedEpisode(scouts, { attack: "stale", links: 2 });
  expect(ghosts(3)).toEqual(marks(0).slice(0, 2));
});

test("a swapped link's ghost is the other scout's sighting", () => {
  const { ghosts, marks } = untrainedEpisode(scouts, { attack: "swap", links: 1 });
  expect(ghosts(3)).toEqual([{ ...marks(3)[1], link: 0 }]);
});
