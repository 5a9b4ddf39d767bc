import { expose } from "comlink";
import { labWorker } from "../../lab/worker.ts";

expose(labWorker);
