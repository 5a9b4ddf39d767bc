import { expose } from "comlink";
import { labWorker } from "../../runs/worker.ts";

expose(labWorker);
