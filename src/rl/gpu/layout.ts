import { BlockLayout, quadsOf, THREADS, TILE } from "../../nn/gpu/blocks.ts";
import { range, sum } from "../../stats/describe.ts";
import { architectureOf } from "../architecture.ts";
import { environmentWidth, type TrainingSetup } from "../training-state.ts";

/** The fields of `Step` and `Report` in common.wgsl, all float32. */
export const STEP = { action: 0, reward: 1, ending: 2, heard: 3, value: 4, advantage: 5, goal: 6, width: 7 };
export const REPORT = { successes: 0, finished: 1, gradientNorm: 2, update: 3, width: 4 };

export const ENDING = { none: 0, success: 1, cut: 2 };

/** The device holds the reports of this many updates. */
export const REPORTS = 256;

/** Enough workgroups to fill a large GPU. */
const WORKGROUPS = 512;
/** So that no workgroup runs for long, however large a rollout is. */
const MOST_TILES_IN_A_PART = 16;

/** Where a stack's numbers lie on the device. */
export class StackLayout {
  readonly blocks: BlockLayout;
  /** Environments, rounded up to whole tiles. Those added never play, and have no loss. */
  readonly padded: number;
  /** A slot has a row for each environment: a slot for each step, one for after the last, then those for cuts. */
  readonly slots: number;
  /** An observation in quads: one speaker's width, then where each block starts. `shares` weigh the links. */
  readonly columns: Record<"speaker" | "listener" | "critic" | "shares" | "end", number>;
  /** Where each number of the CPU's observation lies in the device's. */
  readonly places: number[];
  /** How many workgroups share one team's gradient. */
  readonly parts: number;
  /** Workgroups that cover one team's weights, a quad to a thread. */
  readonly spans: number;

  constructor(
    readonly setup: TrainingSetup,
    readonly teams: number,
  ) {
    const { world, trainer } = setup;
    const { speaker, listener, critic } = architectureOf(world);
    this.blocks = new BlockLayout([speaker, listener, critic], { listener: speaker.outputs });
    this.spans = Math.ceil(this.blocks.quads / THREADS);
    this.padded = TILE * Math.ceil(trainer.environments / TILE);
    this.slots = this.cutSlot(trainer.horizon - 1) + 1;

    const links = world.speakers.length;
    const widths = [
      ...world.speakers.map(() => speaker.inputs),
      sum(world.sizes.listener),
      critic.inputs,
      links,
    ];
    const start = (block: number): number => sum(widths.slice(0, block).map(quadsOf));
    this.columns = {
      speaker: start(1),
      listener: start(links),
      critic: start(links + 1),
      shares: start(links + 2),
      end: start(links + 3),
    };
    this.places = widths
      .slice(0, -1)
      .flatMap((width, block) => range(width).map((i) => 4 * start(block) + i));

    const tiles = (trainer.horizon * this.padded) / TILE;
    const filling = 2 ** Math.ceil(Math.log2(WORKGROUPS / teams));
    this.parts = Math.min(tiles, Math.max(filling, Math.ceil(tiles / MOST_TILES_IN_A_PART)));
  }

  /** The slot for the state that a cut at this step left. Two cuts lie at least `maxSteps` apart. */
  cutSlot(step: number): number {
    return this.setup.trainer.horizon + 1 + Math.floor(step / this.setup.settings.maxSteps);
  }

  /** How many numbers a team has in each tensor that lasts from update to update. */
  get lasting(): Record<"weights" | "means" | "squares" | "environments" | "teams" | "reports", number> {
    const { world, trainer } = this.setup;
    const weights = 4 * this.blocks.quads;
    return {
      weights,
      means: weights,
      squares: weights,
      environments: trainer.environments * environmentWidth(world),
      teams: 8,
      reports: REPORTS * REPORT.width,
    };
  }

  /** The same for those that only one update needs, which teams may therefore use in turn. */
  get scratch(): Record<"observations" | "steps" | "parts" | "gradients" | "norms", number> {
    const rows = this.slots * this.padded;
    return {
      observations: rows * 4 * this.columns.end,
      steps: rows * STEP.width,
      parts: this.parts * 4 * this.blocks.quads,
      gradients: 4 * this.blocks.quads,
      norms: this.spans,
    };
  }
}
