import { range } from "../stats/describe.ts";

const LEAF = 24;
/** The attacker needs a near frame at every step more than it needs the nearest. */
const MOST_LEAVES = 4;

type Node = { points: number[] } | { axis: number; split: number; below: Node; above: Node };

/** A k-d tree over `points`, [count, dims]. The result gives the index of the nearest point in the first few leaves. */
export function nearestIn(points: Float32Array, dims: number): (query: Float64Array) => number {
  const root = build(range(points.length / dims), points, dims);
  return (query) => {
    let [nearest, least, leaves] = [0, Infinity, 0];
    const visit = (node: Node): void => {
      if ("axis" in node) {
        const offset = query[node.axis] - node.split;
        visit(offset < 0 ? node.below : node.above);
        if (leaves < MOST_LEAVES && offset * offset < least) visit(offset < 0 ? node.above : node.below);
        return;
      }
      leaves++;
      for (const index of node.points) {
        let squares = 0;
        for (let i = 0; i < dims; i++) {
          const offset = query[i] - points[index * dims + i];
          squares += offset * offset;
        }
        if (squares < least) {
          least = squares;
          nearest = index;
        }
      }
    };
    visit(root);
    return nearest;
  };
}

/** Splits the widest axis at its middle, both as a sample of the points shows them. */
function build(indexes: number[], points: Float32Array, dims: number): Node {
  if (indexes.length <= LEAF) return { points: indexes };
  const stride = Math.ceil(indexes.length / LEAF);
  let [axis, split, widest] = [0, 0, 0];
  for (let i = 0; i < dims; i++) {
    let [low, high] = [Infinity, -Infinity];
    for (let at = 0; at < indexes.length; at += stride) {
      low = Math.min(low, points[indexes[at] * dims + i]);
      high = Math.max(high, points[indexes[at] * dims + i]);
    }
    if (high - low > widest) [axis, split, widest] = [i, (low + high) / 2, high - low];
  }
  // Tokens make many frames alike.
  if (widest === 0) return { points: indexes.slice(0, LEAF) };
  const [below, above]: number[][] = [[], []];
  for (const index of indexes) (points[index * dims + axis] < split ? below : above).push(index);
  return { axis, split, below: build(below, points, dims), above: build(above, points, dims) };
}
