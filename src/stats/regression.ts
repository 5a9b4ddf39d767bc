import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { centroid } from "./principal.ts";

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
  const offset = new Float64Array(x.centre.length);
  return (input, output = new Float32Array(weights.length)) => {
    for (let i = 0; i < offset.length; i++) offset[i] = input[i] - x.centre[i];
    let next = 0;
    // Four sums at once, so that each addition need not wait for the last. Each keeps its own order.
    for (; next + 4 <= output.length; next += 4) {
      const a = weights[next];
      const b = weights[next + 1];
      const c = weights[next + 2];
      const d = weights[next + 3];
      let first = 0;
      let second = 0;
      let third = 0;
      let fourth = 0;
      for (let i = 0; i < offset.length; i++) {
        const value = offset[i];
        first += a[i] * value;
        second += b[i] * value;
        third += c[i] * value;
        fourth += d[i] * value;
      }
      output[next] = y.centre[next] + first;
      output[next + 1] = y.centre[next + 1] + second;
      output[next + 2] = y.centre[next + 2] + third;
      output[next + 3] = y.centre[next + 3] + fourth;
    }
    for (; next < output.length; next++) output[next] = y.centre[next] + dot(weights[next], offset);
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

function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}
