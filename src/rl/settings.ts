import { protocolValues, type Setting } from "../worlds/world.ts";

export const TRAINER_SETTINGS = {
  updates: { label: "Updates", protocol: 489, min: 1, max: 20_000, whole: true },
  environments: { label: "Environments", protocol: 512, min: 2, max: 2048, whole: true },
  horizon: { label: "Steps in a rollout", protocol: 16, min: 1, max: 32, whole: true },
  discount: { label: "Discount γ", protocol: 0.99, min: 0, max: 1 },
  gaeLambda: { label: "GAE λ", protocol: 0.95, min: 0, max: 1 },
  learningRate: { label: "Learning rate", protocol: 3e-4, min: 0, max: 1 },
  valueWeight: { label: "Value loss weight", protocol: 0.5, min: 0, max: 10 },
  entropyWeight: { label: "Entropy bonus", protocol: 0.01, min: 0, max: 1 },
  gradientClip: { label: "Gradient norm limit", protocol: 0.5, min: 0.001, max: 1000 },
  blackoutRate: { label: "Blackout share", protocol: 0.15, min: 0, max: 1 },
} satisfies Record<string, Setting>;

export type TrainerSettings = Record<keyof typeof TRAINER_SETTINGS, number>;

export const PROTOCOL_TRAINER: TrainerSettings = protocolValues(TRAINER_SETTINGS);

const CURVE_POINTS = 100;

/** The updates between two points of a training curve. */
export function curveStride(updates: number): number {
  return Math.ceil(updates / CURVE_POINTS);
}

/** `blackout` silences each link for a share of the training episodes; `plain` never does. */
export const TRAINING_RULES = ["blackout", "plain"] as const;
export type TrainingRule = (typeof TRAINING_RULES)[number];
