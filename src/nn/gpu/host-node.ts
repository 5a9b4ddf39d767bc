/** A variable, so that neither the bundler nor the compiler needs the package. */
const DAWN = "webgpu";

/** Gives this thread a `navigator.gpu` from Dawn. Nothing if that optional package is not installed. */
export async function findGpu(): Promise<GPU | undefined> {
  if (globalThis.navigator?.gpu) return navigator.gpu;
  const dawn = await import(/* @vite-ignore */ DAWN).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
  });
  if (!dawn) return undefined;
  // Dawn lives only as long as something refers to what `create` gave.
  Object.assign(globalThis, dawn.globals);
  return Object.assign((globalThis.navigator ??= {} as Navigator), { gpu: dawn.create([]) as GPU }).gpu;
}

export const ADVICE = {
  noWebGpu: 'Node needs the optional package "webgpu" for a GPU: run "npm install webgpu" beside replay-lab.',
  noAdapter:
    "WebGPU found no adapter: install your GPU's driver, and on Linux the Vulkan loader (libvulkan.so.1) too.",
};
