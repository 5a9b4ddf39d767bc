/**
 * The built-in names of version 0.1.0, by kind. They alone are taken: a program written then may use any other
 * for a definition of its own, so every later built-in gives way to one. Never add to these.
 */
export const FIRST_NAMES: Record<string, string[]> = {
  attack: "clean stale foreign delay splice random silence farthest smooth-splice lag intermittent".split(
    " ",
  ),
  defense: "none mac mac-age mac-window mac-message mac-nonce mac-step".split(" "),
  fallback: "zero hold predict".split(" "),
  alarm: "any streak never".split(" "),
  monitor: "knn pca repeat context-knn context-pca influence consistency".split(" "),
  // A world's name is a plan's task, and the last three mark what is no world's.
  world: "beacon two-bit audit external".split(" "),
};
