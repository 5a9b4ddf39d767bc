// The study's questions, asked of each design and world.

const STUDIED = [
  ...["clean", "stale", "foreign", "silence"].map((attack) => ({ attack })),
  ...["clean", "stale", "foreign"].map((attack) => ({ attack, defense: "mac" })),
];
const FALLBACKS = ["hold", "predict"].map((fallback) => ({ attack: "stale", defense: "mac", fallback }));

const asked = {
  teams: "shipped",
  conditions: [...STUDIED, ...FALLBACKS],
  episodes: 1000,
  monitors: ["knn", "pca"],
  monitorEpisodes: 300,
};

export const worldsPlan = {
  task: "suite",
  plans: {
    beacon: { ...asked, task: "beacon" },
    memory: {
      ...asked,
      task: "beacon",
      memory: true,
      training: ["blackout", "cut"],
      monitored: ["blackout"],
    },
    ppo: { ...asked, task: "beacon", algorithm: "ppo" },
    scouts: { ...asked, task: "scouts" },
    reference: { ...asked, task: "reference" },
  },
};
