import { protocolValues, type Setting, type World } from "../worlds/world.ts";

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

const PPO_SETTINGS = {
  ...TRAINER_SETTINGS,
  updates: { ...TRAINER_SETTINGS.updates, protocol: 100 },
  learningRate: { ...TRAINER_SETTINGS.learningRate, protocol: 1e-3 },
  epochs: { label: "Epochs", protocol: 4, min: 1, max: 32, whole: true },
  clip: { label: "Clip ε", protocol: 0.2, min: 0, max: 1 },
} satisfies Record<string, Setting>;

export type TrainerSettings = Record<keyof typeof TRAINER_SETTINGS, number>;
export type PpoSettings = Record<keyof typeof PPO_SETTINGS, number>;

export const PROTOCOL_TRAINER: TrainerSettings = protocolValues(TRAINER_SETTINGS);

/** Those of the world's algorithm, with the world's own defaults. */
export function trainerSettingsOf({ algorithm, trainer }: World): Record<keyof TrainerSettings, Setting> {
  const settings = Object.entries<Setting>(algorithm === "ppo" ? PPO_SETTINGS : TRAINER_SETTINGS);
  return Object.fromEntries(
    settings.map(([name, setting]) => [name, { ...setting, protocol: trainer?.[name] ?? setting.protocol }]),
  ) as Record<keyof TrainerSettings, Setting>;
}

const CURVE_POINTS = 100;

/** The updates between two points of a training curve. */
export function curveStride(updates: number): number {
  return Math.ceil(updates / CURVE_POINTS);
}

/**
 * `blackout` silences each link for a share of the training episodes, and `plain` never does. `cut` has the same
 * blackouts, and makes other links fail part of the way through.
 */
export const TRAINING_RULES = ["blackout", "plain", "cut"] as const;
export type TrainingRule = (typeof TRAINING_RULES)[number];
