import type { WebGPUBackend } from "@tensorflow/tfjs-backend-webgpu";
import "@tensorflow/tfjs-backend-webgpu";
import * as tf from "@tensorflow/tfjs-core";
import type { Learner, LearnerSettings } from "../learner.ts";
import { TfjsLearner } from "./learner.ts";

/** Lends `work` a learner on a GPU device of its own. Rejects if there is none, or once it fails. */
export async function withGpuLearner(
  settings: LearnerSettings,
  work: (learner: Learner) => Promise<void>,
): Promise<void> {
  const factory = tf.findBackendFactory("webgpu");
  if (!factory || !(await tf.setBackend("webgpu"))) throw new Error("WebGPU could not be started.");
  const { device } = tf.backend() as WebGPUBackend;
  // A failed device raises no exception of its own: it goes on returning zeros.
  let fault: string | undefined;
  void device.lost.then(() => (fault = "The device was lost."));
  device.addEventListener("uncapturederror", ({ error }) => (fault ??= error.message));
  const unlessFailed = <Result>(result: Promise<Result>): Promise<Result> =>
    result.finally(() => {
      if (fault) throw new Error(fault);
    });
  const learner = new TfjsLearner(settings);
  try {
    await work({
      load: (weights) => learner.load(weights),
      predict: (batches, step) => unlessFailed(learner.predict(batches, step)),
      appraise: (observations) => unlessFailed(learner.appraise(observations)),
      gradients: (batches) => unlessFailed(learner.gradients(batches)),
    });
  } finally {
    // tfjs pools its buffers for ever and keeps a lost device, so start afresh next time.
    tf.removeBackend("webgpu");
    tf.registerBackend("webgpu", factory);
    device.destroy();
  }
}
