import { build, type Rolldown } from "vite";
import { findChromium } from "../scripts/browsers.js";
import { untrainedTeam } from "../src/rl/architecture.ts";
import { beacon } from "../src/worlds/all.ts";
import { squaredDistance } from "../src/core/math.ts";
import { expect, test } from "./support/test.ts";
import { type Job, train } from "./support/training-worker.ts";

test.use({
  launchOptions: {
    executablePath: findChromium(),
    args: ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"],
  },
});

test("tfjs trains on WebGPU as SIMD does, and hands over when the device is lost", async ({ page }) => {
  test.slow(true, "A software adapter compiles every shader on the CPU.");
  const { output } = (await build({
    configFile: false,
    logLevel: "error",
    build: {
      write: false,
      rolldownOptions: { input: "e2e/support/training-worker.ts", output: { codeSplitting: false } },
      modulePreload: false,
    },
  })) as Rolldown.RolldownOutput;
  await page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto("blank");
  // The loss comes first, to show that the same worker gets a working device again.
  const jobs: Job[] = [{ engine: "cpu" }, { engine: "gpu", loseGpuAfter: 1 }, { engine: "gpu" }];
  const [simd, lost, gpu] = await page.evaluate(
    ({ code, jobs }) =>
      new Promise<Awaited<ReturnType<typeof train>>[]>((resolve, reject) => {
        const url = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
        const worker = new Worker(url, { type: "module" });
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => reject(new Error(message));
        worker.postMessage(jobs);
      }),
    { code: output[0].code, jobs },
  );

  expect(simd, "SIMD gives the same bits in Chromium as in Node").toEqual(await train({ engine: "cpu" }));
  expect(gpu).toMatchObject({ engines: ["webgpu", "webgpu"], notices: [] });
  expect(gpu.dispatches).toBeGreaterThan(300);
  expect(lost).toMatchObject({
    engines: ["webgpu", "webgpu"],
    notices: [expect.stringMatching(/on the CPU.*lost/)],
  });
  for (const [team, seed] of [101, 102].entries()) {
    const moved = Math.sqrt(squaredDistance(simd.weights[team], untrainedTeam(beacon, seed)));
    for (const { weights } of [gpu, lost]) {
      const apart = Math.sqrt(squaredDistance(weights[team], simd.weights[team]));
      expect(apart / moved).toBeLessThan(1e-3);
    }
  }
});
