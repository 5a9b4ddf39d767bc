import type { WebGPUBackend } from "@tensorflow/tfjs-backend-webgpu";
import * as tf from "@tensorflow/tfjs-core";
import { findGpu } from "#gpu-host";

/** A compute shader, whose entry point is `main`, without the declarations of its tensors. */
export interface KernelSource {
  name: string;
  code: string;
  /** The WGSL type of each tensor, by its name in `code`. */
  reads: Record<string, string>;
  writes: Record<string, string>;
  workgroupBytes: number;
}

/** Works on its tensors in place, with [across, down] workgroups. */
export type Kernel = (pass: GPUComputePassEncoder, workgroups: [number, number]) => void;

/** Scopes pop in reverse, so a lack of memory is told before the invalid buffers that follow from it. */
const ERROR_KINDS = ["validation", "internal", "out-of-memory"] as const;

/** The device of tfjs's WebGPU backend, for kernels of our own on its tensors. */
export class Device {
  private readonly gpu: GPUDevice;
  private readonly kernels = new Set<string>();
  private fault: string | undefined;

  constructor(private readonly backend: WebGPUBackend) {
    this.gpu = backend.device;
    void this.gpu.lost.then(() => (this.fault ??= "The device was lost."));
    this.watchForErrors();
  }

  /** The most bytes that a kernel can be given in one tensor. */
  get mostBytes(): number {
    return Math.min(this.gpu.limits.maxStorageBufferBindingSize, this.gpu.limits.maxBufferSize);
  }

  zeros(rows: number, columns: number): tf.Tensor {
    const size = 4 * rows * columns;
    if (size > this.mostBytes) throw new Error(`It takes buffers of ${this.mostBytes} bytes, not ${size}.`);
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    return tf.tensor({ buffer: this.gpu.createBuffer({ size, usage }), zeroCopy: true }, [rows, columns]);
  }

  write(tensor: tf.Tensor, values: Float32Array | Int32Array): void {
    this.gpu.queue.writeBuffer(this.bufferOf(tensor), 0, values.buffer, values.byteOffset, values.byteLength);
  }

  /** Some rows as they are after all that has been submitted, and before all that will be. */
  async read(tensor: tf.Tensor, first: number, rows: number): Promise<Float32Array> {
    // Not `tensor.data()`, which reads it whole and keeps that first answer.
    const rowBytes = (4 * tensor.size) / tensor.shape[0];
    const size = rows * rowBytes;
    const copy = this.gpu.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    const encoder = this.gpu.createCommandEncoder();
    encoder.copyBufferToBuffer(this.bufferOf(tensor), first * rowBytes, copy, 0, size);
    this.gpu.queue.submit([encoder.finish()]);
    try {
      await copy.mapAsync(GPUMapMode.READ);
      return new Float32Array(copy.getMappedRange().slice(0));
    } finally {
      copy.destroy();
    }
  }

  /** Compiles a kernel, registers it with tfjs under its name, and binds it to these tensors. */
  async compile(source: KernelSource, tensors: Record<string, tf.Tensor>): Promise<Kernel> {
    const { gpu } = this;
    const { name, reads, writes, workgroupBytes } = source;
    const { maxComputeWorkgroupStorageSize: most } = gpu.limits;
    if (workgroupBytes > most) {
      throw new Error(`It has ${most} bytes of workgroup memory, and these networks need ${workgroupBytes}.`);
    }
    const bound = Object.entries({ ...reads, ...writes });
    const declarations = bound.map(
      ([tensor, type], binding) =>
        `@group(0) @binding(${binding}) var<storage, ${tensor in writes ? "read_write" : "read"}> ${tensor}: ${type};`,
    );
    const layout = gpu.createBindGroupLayout({
      entries: bound.map(([tensor], binding) => ({
        binding,
        visibility: GPUShaderStage.COMPUTE,
        buffer: { type: tensor in writes ? "storage" : "read-only-storage" },
      })),
    });
    const module = gpu.createShaderModule({ label: name, code: [...declarations, source.code].join("\n") });
    const pipeline = await gpu.createComputePipelineAsync({
      layout: gpu.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module, entryPoint: "main" },
    });
    const bindGroup = gpu.createBindGroup({
      layout,
      entries: bound.map(([tensor], binding) => ({
        binding,
        resource: { buffer: this.bufferOf(tensors[tensor]) },
      })),
    });
    if (this.kernels.has(name)) tf.unregisterKernel(name, "webgpu");
    this.kernels.add(name);
    tf.registerKernel({
      kernelName: name,
      backendName: "webgpu",
      kernelFunc({ attrs }) {
        const { pass, workgroups } = attrs as unknown as Dispatch;
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, bindGroup);
        pass.dispatchWorkgroups(...workgroups);
        return [];
      },
    });
    const inputs = Object.fromEntries(bound.map(([tensor]) => [tensor, tensors[tensor]]));
    return (pass, workgroups) =>
      void tf.engine().runKernel(name, inputs, { pass, workgroups } as unknown as tf.NamedAttrMap);
  }

  submit(dispatch: (pass: GPUComputePassEncoder) => void): void {
    const encoder = this.gpu.createCommandEncoder();
    const pass = encoder.beginComputePass();
    dispatch(pass);
    pass.end();
    this.gpu.queue.submit([encoder.finish()]);
  }

  /** Waits for all that has been submitted. Nothing else tells of a fault: a failed device just gives zeros. */
  async finish(): Promise<void> {
    const errors = ERROR_KINDS.map(() => this.gpu.popErrorScope());
    this.watchForErrors();
    const [found] = await Promise.all([Promise.all(errors), this.gpu.queue.onSubmittedWorkDone()]);
    this.fault ??= found.find((error) => error)?.message.trim();
    if (this.fault) throw new Error(this.fault);
  }

  /** Frees every tensor with it. */
  destroy(): void {
    for (const name of this.kernels) tf.unregisterKernel(name, "webgpu");
    this.gpu.destroy();
  }

  private watchForErrors(): void {
    for (const kind of ERROR_KINDS) this.gpu.pushErrorScope(kind);
  }

  private bufferOf({ dataId }: tf.Tensor): GPUBuffer {
    return this.backend.tensorMap.get(dataId).resource as GPUBuffer;
  }
}

interface Dispatch {
  pass: GPUComputePassEncoder;
  workgroups: [number, number];
}

/** tfjs has one WebGPU backend in a thread, so borrowers take turns. */
let returned: Promise<unknown> = Promise.resolve();

/** Lends `work` a device of its own, and rejects with that device's fault if it has one. */
export function withDevice<Result>(work: (device: Device) => Promise<Result>): Promise<Result> {
  const result = returned.then(() => lend(work));
  returned = result.catch(() => {});
  return result;
}

async function lend<Result>(work: (device: Device) => Promise<Result>): Promise<Result> {
  // The backend looks for `navigator.gpu` as it loads.
  await findGpu();
  await import("@tensorflow/tfjs-backend-webgpu");
  const factory = tf.findBackendFactory("webgpu");
  if (!factory || !(await tf.setBackend("webgpu"))) throw new Error("WebGPU could not be started.");
  const device = new Device(tf.backend() as WebGPUBackend);
  try {
    return await work(device);
  } catch (error) {
    // A read from a lost device fails too, but does not say why.
    await device.finish();
    throw error;
  } finally {
    // tfjs pools its buffers for ever and keeps a lost device, so start afresh next time.
    tf.removeBackend("webgpu");
    tf.registerBackend("webgpu", factory);
    device.destroy();
  }
}
