// All that we use of web-llm's internals. No public call takes or gives embeddings, so we reach into
// the loaded pipeline. Read against version 0.2.79, and tested at every load (web-llm.ts).
import type { MLCEngine } from "@mlc-ai/web-llm";
import { bytesOf, float32Of } from "../../core/safetensors.ts";
import { toHalf } from "./half.ts";

interface NDArray {
  shape: number[];
  dtype: "float32" | "float16";
  copyFrom(source: NDArray): NDArray;
  copyFromRawBytes(bytes: Uint8Array): NDArray;
  toRawBytes(): Uint8Array;
}

interface Pipeline {
  device: { sync(): Promise<void> };
  tvm: {
    lib: { webGPUContext: { device: GPUDevice } };
    cpu(): unknown;
    empty(shape: number[], dtype: string, device: unknown): NDArray;
    beginScope(): void;
    endScope(): void;
  };
  /** [tokens, width], on the GPU. */
  getTokensEmbeddings(ids: number[]): NDArray;
}

export interface Seam {
  device: GPUDevice;
  embed(ids: number[]): Promise<Float32Array[]>;
  /** During `work`, the model reads `rows` in place of its tokens' embeddings. */
  withEmbeddings<Result>(rows: Float32Array[], work: () => Promise<Result>): Promise<Result>;
}

/** Undefined if the model is not loaded. */
export function seamOf(engine: MLCEngine, id: string): Seam | undefined {
  const internals = engine as unknown as { loadedModelIdToPipeline: Map<string, Pipeline> };
  const pipeline = internals.loadedModelIdToPipeline.get(id);
  if (!pipeline) return undefined;
  const { tvm } = pipeline;
  const lookUp = pipeline.getTokensEmbeddings.bind(pipeline);
  return {
    device: tvm.lib.webGPUContext.device,

    async embed(ids) {
      tvm.beginScope();
      try {
        const onGpu = lookUp(ids);
        const { shape, dtype } = onGpu;
        const onCpu = tvm.empty(shape, dtype, tvm.cpu()).copyFrom(onGpu);
        await pipeline.device.sync();
        const stored = { dtype: dtype === "float16" ? "F16" : "F32", shape, bytes: onCpu.toRawBytes() };
        const values = float32Of(stored, "embeddings");
        return ids.map((_, at) => values.slice(at * shape[1], (at + 1) * shape[1]));
      } finally {
        tvm.endScope();
      }
    },

    async withEmbeddings(rows, work) {
      const values = Float32Array.from(rows.flatMap((row) => [...row]));
      pipeline.getTokensEmbeddings = (ids) => {
        // The look-up is there for its array, which has the model's own type and the caller's scope.
        const array = lookUp(ids);
        return array.copyFromRawBytes(
          bytesOf(array.dtype === "float16" ? Uint16Array.from(values, toHalf) : values),
        );
      };
      try {
        return await work();
      } finally {
        pipeline.getTokensEmbeddings = lookUp;
      }
    },
  };
}
