/** Nothing where the browser has no WebGPU. */
export async function findGpu(): Promise<GPU | undefined> {
  return navigator.gpu;
}

export const ADVICE = {
  noWebGpu: "This browser has no WebGPU.",
  noAdapter: "The browser offers no WebGPU adapter.",
};
