import { EigenvalueDecomposition, Matrix } from "ml-matrix";

export interface Principal {
  /** [dims] */
  centre: Float64Array;
  /** Orthonormal directions, each [dims], the one of most variance first. */
  directions: Float64Array[];
}

/** The first `count` principal components of `points` (fewer if they have fewer dimensions). */
export function principalComponents(points: readonly Float32Array[], count: number): Principal {
  const centre = centroid(points);
  const { eigenvectorMatrix } = new EigenvalueDecomposition(scatter(points, centre), {
    assumeSymmetric: true,
  });
  const directions = Array.from({ length: Math.min(count, centre.length) }, (_, rank) =>
    Float64Array.from(eigenvectorMatrix.getColumn(centre.length - 1 - rank)),
  );
  return { centre, directions };
}

export function centroid(points: readonly Float32Array[]): Float64Array {
  const total = new Float64Array(points[0].length);
  for (const point of points) for (let i = 0; i < total.length; i++) total[i] += point[i];
  return total.map((value) => value / points.length);
}

/** Σ (point − centre)(point − centre)ᵀ, as [dims, dims]. */
export function scatter(points: readonly Float32Array[], centre: Float64Array): Matrix {
  const dims = centre.length;
  const lower = new Float64Array(dims * dims);
  const offset = new Float64Array(dims);
  for (const point of points) {
    for (let i = 0; i < dims; i++) {
      const along = point[i] - centre[i];
      offset[i] = along;
      for (let j = 0; j <= i; j++) lower[i * dims + j] += along * offset[j];
    }
  }
  const matrix = new Matrix(dims, dims);
  for (let i = 0; i < dims; i++) {
    for (let j = 0; j <= i; j++) matrix.set(i, j, lower[i * dims + j]).set(j, i, lower[i * dims + j]);
  }
  return matrix;
}
