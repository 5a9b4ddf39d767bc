// How much is played for each purpose. These are the study's sizes, and every world is measured at them.

/** Episodes in one unit, and recordings in the pool that its attacker draws on. */
export const BLOCK = 1000;
export const GATE_EPISODES = 2000;
/** Monitor episodes never end early, or their length would leak the label. */
export const MONITOR_STEPS = 30;
/** A fit samples 5,000 steps, so more episodes would only cost memory. */
export const MOST_FIT_EPISODES = 1000;

/** The MAC's field table: which attacks get past which tags, from the step at which all have begun. */
export const FIELD_TABLE = {
  defenses: ["mac-message", "mac-nonce", "mac-step", "mac"],
  attacks: ["clean", "stale", "delay:5", "foreign", "splice:5"],
  firstStep: 5,
  steps: 50,
  episodes: 20,
};
