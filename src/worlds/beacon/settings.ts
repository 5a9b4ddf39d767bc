export interface Setting {
  label: string;
  /** The study's value. */
  protocol: number;
  min: number;
  max: number;
  whole?: boolean;
}

export const WORLD_SETTINGS = {
  maxSteps: { label: "Steps in an episode", protocol: 50, min: 1, max: 200, whole: true },
  // The farthest corner is always 0.707 or more away, so a start can always be drawn.
  startDistance: { label: "Least starting distance", protocol: 0.3, min: 0, max: 0.6 },
  beaconSpeed: { label: "Beacon speed", protocol: 0.015, min: 0, max: 0.5 },
  turnNoise: { label: "Beacon turn noise", protocol: 0.3, min: 0, max: 3 },
  listenerSpeed: { label: "Listener speed", protocol: 0.04, min: 0.001, max: 0.5 },
  viewRadius: { label: "View radius", protocol: 0.15, min: 0.001, max: 1.5 },
  catchRadius: { label: "Catch radius", protocol: 0.06, min: 0.001, max: 0.5 },
} satisfies Record<string, Setting>;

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

export type WorldSettings = Record<keyof typeof WORLD_SETTINGS, number>;
export type TrainerSettings = Record<keyof typeof TRAINER_SETTINGS, number>;

/** `blackout` silences the channel for a share of the training episodes; `plain` never does. */
export const TRAINING_RULES = ["blackout", "plain"] as const;
export type TrainingRule = (typeof TRAINING_RULES)[number];

function protocolValues<Name extends string>(settings: Record<Name, Setting>): Record<Name, number> {
  const values = Object.entries<Setting>(settings).map(([name, { protocol }]) => [name, protocol]);
  return Object.fromEntries(values) as Record<Name, number>;
}

export const PROTOCOL_WORLD: WorldSettings = protocolValues(WORLD_SETTINGS);
export const PROTOCOL_TRAINER: TrainerSettings = protocolValues(TRAINER_SETTINGS);
