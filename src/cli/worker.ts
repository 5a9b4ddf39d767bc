import { parentPort, workerData } from "node:worker_threads";
import { expose } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { labWorker } from "../runs/worker.ts";
import { loadPlugin } from "./plugin.ts";

if (workerData?.plugin) await loadPlugin(workerData.plugin);
if (parentPort) expose(labWorker, nodeEndpoint(parentPort));
