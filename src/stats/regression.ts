import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { centroid } from "./principal.ts";
import { dot, projectionOn } from "./projection.ts";

/**
 * Ridge regression of `targets` on `inputs`, with an intercept. `ridge` is a share of the inputs' mean
 * variance: learned messages fill few dimensions, so plain least squares would be ill-conditioned.
 */
export function fitLinear(
  inputs: readonly Float32Array[],
  targets: readonly Float32Array[],
  ridge = 1e-4,
): (input: Float32Array, output?: Float32Array) => Float32Array {
  const x = centredColumns(inputs);
  const y = centredColumns(targets);
  const gram = new Matrix(x.columns.map((a) => x.columns.map((b) => dot(a, b))));
  const penalty = (ridge * gram.trace()) / gram.rows || 1;
  const cross = new Matrix(x.columns.map((a) => y.columns.map((b) => dot(a, b))));
  const solved = new CholeskyDecomposition(gram.add(Matrix.eye(gram.rows, gram.rows, penalty))).solve(cross);
  const weights = y.columns.map((_, output) => Float64Array.from(solved.getColumn(output)));
  const project = projectionOn(weights);
  return (input, output = new Float32Array(weights.length)) => {
    const changes = project(input, x.centre);
    for (let i = 0; i < output.length; i++) output[i] = y.centre[i] + changes[i];
    return output;
  };
}

function centredColumns(rows: readonly Float32Array[]): { centre: Float64Array; columns: Float64Array[] } {
  const centre = centroid(rows);
  const columns = Array.from(centre, () => new Float64Array(rows.length));
  rows.forEach((row, index) => {
    for (let i = 0; i < centre.length; i++) columns[i][index] = row[i] - centre[i];
  });
  return { centre, columns };
}
