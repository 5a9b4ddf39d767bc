import { parentPort } from "node:worker_threads";
import { expose } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { labWorker } from "../runs/worker.ts";

if (parentPort) expose(labWorker, nodeEndpoint(parentPort));
