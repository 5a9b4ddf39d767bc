import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { attacks } from "../channel/attacks.ts";
import { defenses } from "../channel/defenses.ts";
import { squaredDistance } from "../core/math.ts";
import { decodeColumns } from "../core/safetensors.ts";
import { monitors } from "../detection/catalog.ts";
import { tensorsOf } from "../nn/network.ts";
import { runBeacon } from "../runs/test-support.ts";
import { mean, range, sum } from "../stats/describe.ts";
import { beacon } from "../worlds/all.ts";
import { worldOf } from "../worlds/catalog.ts";
import { protocolValues, setupOf } from "../worlds/world.ts";
import { lossGradient } from "./a2c.ts";
import { emptyBatch } from "./actor-critic.ts";
import { SimdActorCritic } from "./actor-critic-simd.ts";
import { architectureOf } from "./architecture.ts";
import { loadPolicy } from "./policy.ts";
import { chosenProbabilities, clippedSurrogate } from "./ppo.ts";
import { Rollout } from "./rollout.ts";
import { PROTOCOL_TRAINER } from "./settings.ts";
import { decodeTeam } from "./team-file.ts";
import { initialState } from "./training-state.ts";

const read = (path) => new Uint8Array(readFileSync(path));
const gap = (ours, expected) =>
  Math.sqrt(squaredDistance(ours, expected) / sum([...expected].map((x) => x * x)));
const shipped = (world) => decodeTeam(world, read(`public/${world.shipped.folder}/blackout-1.safetensors`));
const withMemory = worldOf({ task: "beacon", memory: true });

describe.each([
  ["memory", withMemory],
  ["ppo", worldOf({ task: "beacon", algorithm: "ppo" })],
  ["reference", worldOf({ task: "reference" })],
])("%s", (name, world) => {
  test("the loss and each tensor of its gradient equal PyTorch's", async () => {
    const theirs = decodeColumns(read(`src/rl/fixtures/pytorch-${name}.safetensors`));
    const size = { environments: 70, horizon: 4 };
    const batch = { ...emptyBatch(world, size), ...theirs };
    expect([batch.fresh.includes(1, size.environments), new Set(batch.live).size]).toEqual([true, 2]);
    const networks = new SimdActorCritic(world, size);
    // As in the fixture's script, a speaker of tokens is made less sure of itself.
    const softened = world.message.words ? architectureOf(world).speaker.end : 0;
    networks.load(shipped(world).map((weight, i) => (i < softened ? weight / 2 : weight)));
    for (let step = 0; step < size.horizon; step++) await networks.predict(batch, step);
    const { objective, weights } = clippedSurrogate(
      chosenProbabilities(batch),
      theirs.old,
      theirs.advantages,
      0.2,
    );
    expect(weights.includes(0)).toBe(world.algorithm === "ppo");
    const gradient = await networks.backpropagate(
      batch,
      lossGradient(batch, weights, theirs.targets, PROTOCOL_TRAINER),
    );

    const entropyOf = (shares) => -sum([...shares].map((p) => p * Math.log(p)));
    const tokenShares = batch.said.map((count) => (count + 1) / (sum(batch.said) + batch.said.length));
    const entropy = entropyOf(batch.probabilities) / weights.length + 0.1 * entropyOf(tokenShares);
    const valueLoss = mean([...batch.values].map((value, i) => (value - theirs.targets[i]) ** 2));
    expect(0.5 * valueLoss - objective - 0.01 * entropy).toBeCloseTo(theirs.loss[0], 5);
    if (world.memory) expect(gap(batch.memory, theirs.lastMemory)).toBeLessThan(1e-5);
    const tensors = Object.values(architectureOf(world)).flatMap(({ layers }) => layers.flatMap(tensorsOf));
    expect(tensors).toHaveLength(world.memory ? 20 : 18);
    for (const { name: tensor, start, end } of tensors)
      expect(gap(gradient.subarray(start, end), theirs[tensor]), tensor).toBeLessThan(1e-4);
  });

  test("search finds a replay at least as harmful as foreign, and every definition applies or says why not", async () => {
    const applying = (catalog) => catalog.all().filter((item) => !item.whyNot?.(setupOf(world)));
    const { summary } = await runBeacon({
      task: world.name,
      memory: world.memory,
      algorithm: world.algorithm,
      conditions: [
        ...applying(attacks)
          .filter(({ name }) => name !== "schedule")
          .map((attack) => ({ attack: attack.name })),
        ...applying(defenses)
          .slice(1)
          .map((defense) => ({ attack: "delay", defense: defense.name, fallback: "predict" })),
      ],
      monitors: applying(monitors).map((monitor) => monitor.name),
      episodes: 20,
      monitorEpisodes: 20,
      searchEpisodes: 1000,
    });
    const successes = summary.rows.filter(({ measure }) => measure === "success");
    expect(successes.filter((row) => row.mean === null)).toEqual([]);
    const success = (attack) => successes.find((row) => row.attack === attack).mean;
    expect(success("search")).toBeLessThanOrEqual(success("foreign") + 0.1);
    expect(summary.gates.find((gate) => gate.name === "wire").passed).toBe(true);
  });

  test("a team at play gives the probabilities that it gave in training", async () => {
    const trainer = { ...PROTOCOL_TRAINER, environments: 2, horizon: 5 };
    const setup = { world, settings: protocolValues(world.settings), trainer };
    const [team, networks] = [shipped(world), new SimdActorCritic(world, trainer)];
    networks.load(team);
    const rollout = new Rollout(setup, initialState(setup, 1, "plain"));
    rollout.drawNoise = () => {};
    const { observations, live, probabilities } = await rollout.collect(networks);
    const { speaker, listener, actions } = world.sizes;
    const [links, own, { dims }] = [world.speakers.length, sum(listener), world.message];
    const [policy, memory] = [loadPolicy(world, team), new Float32Array(64)];
    for (const row of range(trainer.horizon).map((step) => 2 * step)) {
      const seen = observations.subarray((row * observations.length) / 10);
      const message = live[row * links] ? policy.speak(seen.subarray(0, speaker)) : new Float32Array(dims);
      const inputs = Float32Array.of(...seen.subarray(links * speaker, links * speaker + own), ...message);
      const start = row * links * actions;
      expect(
        gap(policy.act(inputs, undefined, memory), probabilities.subarray(start, start + actions)),
      ).toBeLessThan(1e-6);
    }
  });
});

test("a team with memory comes back from PyTorch, which saved it as float16", () => {
  const back = read("src/rl/fixtures/pytorch-memory-team.safetensors");
  expect(gap(decodeTeam(withMemory, back), shipped(withMemory))).toBeLessThan(2 ** -11);
  expect(() => decodeTeam(beacon, back)).toThrow("has a GRU, so set memory to true");
  expect(() => decodeTeam(withMemory, read("public/teams/blackout-1.safetensors"))).toThrow("has no GRU");
});

test("under cut, links black out as under blackout, and half of the rest fail early in the episode", async () => {
  const trainer = { ...PROTOCOL_TRAINER, environments: 2000, horizon: 16 };
  // The listeners stand still, so nearly every first episode outlasts the rollout.
  const setup = { world: beacon, settings: protocolValues(beacon.settings), trainer };
  const { live, fresh } = await new Rollout(setup, initialState(setup, 1, "cut")).collect({
    predict: async (batch) => batch.probabilities.fill(0),
    valuesOf: async () => new Float32Array(2000),
  });
  const over = (values, i) =>
    range(16)
      .map((step) => values[2000 * step + i])
      .join("");
  const lasted = range(2000)
    .filter((i) => !over(fresh, i).includes("1", 1))
    .map((i) => over(live, i));
  expect(lasted.filter((steps) => !/^(1{0,13}0+|1+)$/.test(steps))).toEqual([]);
  const share = (pattern) => mean(lasted.map((steps) => Number(pattern.test(steps))));
  expect([share(/^0/), share(/10/)]).toEqual([expect.closeTo(0.15, 1), expect.closeTo(0.425, 1)]);
});
