import { EigenvalueDecomposition } from "ml-matrix";
import { type Principal, principalComponents, scatter } from "./principal.ts";
import { projectionOn } from "./projection.ts";

/** Of a feature's variance. One that never changed is taken to change by this much, which keeps a division finite. */
const LEAST_CHANGE = 1e-9;
const MOST_COMPONENTS = 64;
/** With fewer transitions for each component, some direction is slow by chance. */
export const TRANSITIONS_PER_COMPONENT = 10;

export type Transition = [before: Float32Array, after: Float32Array];

/** The principal components of the points that transitions start from, as many as they can bear. */
export function leadingComponents(transitions: Transition[]): Principal {
  const components = Math.min(MOST_COMPONENTS, Math.floor(transitions.length / TRANSITIONS_PER_COMPONENT));
  return principalComponents(
    transitions.map(([before]) => before),
    components,
  );
}

/**
 * Linear slow feature analysis (Wiskott and Sejnowski, 2002): within the leading principal components,
 * the `count` directions along which points change least for how much they differ. Each is [dims], and is
 * scaled so that a transition's mean square along it is 1.
 */
export function slowDirections(
  transitions: Transition[],
  count: number,
  { centre, directions }: Principal = leadingComponents(transitions),
): Float64Array[] {
  if (directions.length === 0) return [];
  const origin = new Float64Array(centre.length);
  const squares = new Float64Array(directions.length);
  const principal = projectionOn(directions);
  for (const [before] of transitions) {
    const lengths = principal(before, centre);
    for (let k = 0; k < squares.length; k++) squares[k] += lengths[k] * lengths[k];
  }
  const whitening = directions.map((direction, k) => {
    const spread = Math.sqrt(squares[k] / transitions.length);
    return direction.map((weight) => weight / spread);
  });
  const whitened = projectionOn(whitening);
  const changes = transitions.map(([before, after]) => new Float32Array(whitened(after, before)));
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(
    scatter(changes, new Float64Array(whitening.length)),
    { assumeSymmetric: true },
  );
  // The eigenvalues ascend.
  return realEigenvalues.slice(0, count).map((total, rank) => {
    const usual = Math.sqrt(Math.max(total / changes.length, LEAST_CHANGE));
    const weights = eigenvectorMatrix.getColumn(rank);
    return origin.map(
      (_, i) => weights.reduce((sum, weight, k) => sum + weight * whitening[k][i], 0) / usual,
    );
  });
}
