/** The GPU failed, or has no kernel for some work, which the CPU should therefore do. Its message is the cause. */
export class GpuError extends Error {
  override name = "GpuError";
}

/** By name, since an error loses its class at a worker's boundary. */
export function isGpuError(error: unknown): error is Error {
  return error instanceof Error && error.name === "GpuError";
}
