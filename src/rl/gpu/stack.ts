import type { Tensor } from "@tensorflow/tfjs-core";
import type { Device, Kernel } from "../../nn/gpu/device.ts";
import { range } from "../../stats/describe.ts";
import type { TrainingState } from "../training-state.ts";
import { type TensorName, updateKernels } from "./kernels.ts";
import type { StackLayout } from "./layout.ts";

/** What a team keeps on the device from one update to the next. */
export type Held = Record<"team" | "means" | "squares" | "environments", Float32Array>;

/** What an update leaves behind, laid out as on the device but for the gradient. */
export type Scratch = Record<"observations" | "steps" | "gradient", Float32Array>;

/** Some neighbours in the stack, at one update. `rate` and `unbias` are Adam's for it. */
export interface Batch {
  first: number;
  teams: number;
  update: number;
  rate: number;
  unbias: number;
}

/** No tensor grows past this, whatever the adapter allows: the memory may be the whole machine's. */
const MOST_BYTES = 128 * 2 ** 20;

/** The key of a team's random streams on the device, which draws nothing from those of the CPU. */
export function keyOf({ streams }: TrainingState): Int32Array {
  return streams.actions.state;
}

/** A stack of teams on a device: their tensors, and the kernels that take them through an update. */
export class Stack {
  /** The most teams in one batch. */
  readonly capacity: number;
  private readonly tensors: Record<TensorName, Tensor>;
  private kernels: { run: Kernel; workgroups: number }[] = [];

  constructor(
    private readonly device: Device,
    readonly layout: StackLayout,
  ) {
    const { teams, lasting, scratch } = layout;
    const fitting = Math.min(device.mostBytes, MOST_BYTES) / (4 * Math.max(...Object.values(scratch)));
    this.capacity = Math.max(1, Math.min(teams, Math.floor(fitting)));
    const allocate = (rows: number, widths: Record<string, number>): [string, Tensor][] =>
      Object.entries(widths).map(([name, width]) => [name, device.zeros(rows, width)]);
    this.tensors = Object.fromEntries([
      ...allocate(1, { batch: 4 }),
      ...allocate(teams, lasting),
      ...allocate(this.capacity, scratch),
    ]) as Record<TensorName, Tensor>;
  }

  async compile(): Promise<void> {
    const compiling = (await updateKernels(this.layout)).map(async (source) => ({
      run: await this.device.compile(source, this.tensors),
      workgroups: source.workgroups,
    }));
    // None may be left to register itself after the device is gone.
    await Promise.allSettled(compiling);
    this.kernels = await Promise.all(compiling);
    await this.device.finish();
  }

  load(states: TrainingState[]): void {
    const { device, tensors } = this;
    const { blocks, lasting } = this.layout;
    device.write(tensors.weights, blocks.pack(states.map(({ team }) => team)));
    device.write(tensors.means, blocks.pack(states.map(({ adam }) => adam.means)));
    device.write(tensors.squares, blocks.pack(states.map(({ adam }) => adam.squares)));
    const environments = new Float32Array(states.length * lasting.environments);
    const teams = new Int32Array(states.length * lasting.teams);
    for (const [place, state] of states.entries()) {
      environments.set(state.environments, place * lasting.environments);
      teams.set([...keyOf(state), ...bitsOf(state.blackoutRate)], place * lasting.teams);
    }
    device.write(tensors.environments, environments);
    device.write(tensors.teams, teams);
  }

  submit({ first, teams, update, rate, unbias }: Batch): void {
    this.device.write(this.tensors.batch, Int32Array.of(first, update, ...bitsOf(rate, unbias)));
    this.device.submit((pass) => {
      for (const { run, workgroups } of this.kernels) run(pass, [workgroups, teams]);
    });
  }

  async readHeld(first: number, teams: number): Promise<Held[]> {
    const { blocks, lasting } = this.layout;
    const [weights, means, squares, environments] = await this.read(
      ["weights", "means", "squares", "environments"],
      first,
      teams,
    );
    return range(teams).map((place) => ({
      team: blocks.unpack(weights, place),
      means: blocks.unpack(means, place),
      squares: blocks.unpack(squares, place),
      environments: environments.subarray(place * lasting.environments, (place + 1) * lasting.environments),
    }));
  }

  /** Of the team with this place in the last batch. */
  async readScratch(place: number): Promise<Scratch> {
    const [observations, steps, gradients] = await this.read(
      ["observations", "steps", "gradients"],
      place,
      1,
    );
    return { observations, steps, gradient: this.layout.blocks.unpack(gradients, 0) };
  }

  /** [teams, REPORTS, REPORT.width] */
  readReports(teams: number): Promise<Float32Array> {
    return this.device.read(this.tensors.reports, 0, teams);
  }

  private read(names: TensorName[], first: number, teams: number): Promise<Float32Array[]> {
    return Promise.all(names.map((name) => this.device.read(this.tensors[name], first, teams)));
  }
}

function bitsOf(...numbers: number[]): Int32Array {
  return new Int32Array(Float32Array.from(numbers).buffer);
}
