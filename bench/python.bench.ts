import { findPython } from "./measure.ts";

process.stdout.write(findPython("replay_lab")?.("bench/python_client.py") ?? "");
