import type { WebGPUBackend } from "@tensorflow/tfjs-backend-webgpu";
import "@tensorflow/tfjs-backend-webgpu";
import * as tf from "@tensorflow/tfjs-core";

/** Does `work` with tfjs on a GPU device of its own. `work` must call its argument before it trusts a result. */
export async function withWebGpu(work: (throwIfFailed: () => void) => Promise<void>): Promise<void> {
  const factory = tf.findBackendFactory("webgpu");
  if (!factory || !(await tf.setBackend("webgpu"))) throw new Error("WebGPU could not be started.");
  const { device } = tf.backend() as WebGPUBackend;
  // A failed device raises no exception of its own: it goes on returning zeros.
  let fault: string | undefined;
  void device.lost.then(() => (fault = "The device was lost."));
  device.addEventListener("uncapturederror", ({ error }) => (fault ??= error.message));
  try {
    await work(() => {
      if (fault) throw new Error(fault);
    });
  } finally {
    // tfjs pools its buffers for ever and keeps a lost device, so start afresh next time.
    tf.removeBackend("webgpu");
    tf.registerBackend("webgpu", factory);
    device.destroy();
  }
}
