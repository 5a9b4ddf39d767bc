import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { sum } from "./describe.ts";
import { randomStream } from "../core/random.ts";

/** Up to this width the whole scatter matrix is decomposed; past it, its part in a Krylov space. */
const WIDEST_WHOLE = 256;
const KRYLOV_SIZE = 160;
/** A direction with a smaller share of the variance holds only rounding error. */
const NEGLIGIBLE = 1e-13;

export interface Principal {
  /** [dims] */
  centre: Float64Array;
  /** Orthonormal directions, each [dims], the one of most variance first. */
  directions: Float64Array[];
}

/** The first `count` principal components of `points`, or as many as they have. */
export function principalComponents(points: readonly Float32Array[], count: number): Principal {
  const centre = centroid(points);
  if (centre.length <= WIDEST_WHOLE) return { centre, directions: leading(scatter(points, centre), count) };
  const { basis, restricted } = lanczos(points, centre);
  const directions = leading(restricted, count).map((weights) => {
    const direction = new Float64Array(centre.length);
    basis.forEach((vector, i) => addScaled(direction, weights[i], vector));
    return direction;
  });
  return { centre, directions };
}

export function centroid(points: readonly Float32Array[]): Float64Array {
  const total = new Float64Array(points[0].length);
  for (const point of points) for (let i = 0; i < total.length; i++) total[i] += point[i];
  return total.map((value) => value / points.length);
}

/** Σ (point − centre)(point − centre)ᵀ, as [dims, dims]. */
export function scatter(points: readonly Float32Array[], centre: Float64Array): Matrix {
  const columns = Array.from(centre, (middle, i) => {
    const column = new Float64Array(points.length);
    for (let row = 0; row < points.length; row++) column[row] = points[row][i] - middle;
    return column;
  });
  return symmetricProducts(columns, columns);
}

/** The eigenvectors of the largest eigenvalues. */
function leading(symmetric: Matrix, count: number): Float64Array[] {
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(symmetric, {
    assumeSymmetric: true,
  });
  const floor = NEGLIGIBLE * sum(realEigenvalues);
  return realEigenvalues
    .flatMap((variance, i) => (variance > floor ? [i] : []))
    .reverse()
    .slice(0, count)
    .map((i) => Float64Array.from(eigenvectorMatrix.getColumn(i)));
}

/** Lanczos with full reorthogonalisation: a basis that holds the leading components, and the scatter in it. */
function lanczos(
  points: readonly Float32Array[],
  centre: Float64Array,
): { basis: Float64Array[]; restricted: Matrix } {
  const random = randomStream("lanczos");
  const offsets = points.map((point) => centre.map((middle, i) => point[i] - middle));
  const basis: Float64Array[] = [];
  const images: Float64Array[] = [];
  let next: Float64Array | null = null;
  while (basis.length < KRYLOV_SIZE) {
    // The sequence ends early on data of low rank or with equal variances, and then starts afresh.
    while (!next) {
      const fresh = centre.map(() => random.normal());
      next = orthonormalised(fresh, basis);
    }
    const image = scattered(offsets, next);
    basis.push(next);
    images.push(image);
    next = orthonormalised(image, basis);
  }
  return { basis, restricted: symmetricProducts(basis, images) };
}

/** Σ (offset · vector) offset. Four offsets share each pass, and every sum keeps the order of `dot` and `addScaled`. */
function scattered(offsets: Float64Array[], vector: Float64Array): Float64Array {
  const { length } = vector;
  const image = new Float64Array(length);
  const grouped = length % 2 ? 0 : offsets.length - (offsets.length % 4);
  for (let row = 0; row < grouped; row += 4) {
    const [a, b, c, d] = offsets.slice(row, row + 4);
    let [a0, a1, b0, b1, c0, c1, d0, d1] = [0, 0, 0, 0, 0, 0, 0, 0];
    for (let i = 0; i < length; i += 2) {
      const even = vector[i];
      const odd = vector[i + 1];
      a0 += a[i] * even;
      a1 += a[i + 1] * odd;
      b0 += b[i] * even;
      b1 += b[i + 1] * odd;
      c0 += c[i] * even;
      c1 += c[i + 1] * odd;
      d0 += d[i] * even;
      d1 += d[i + 1] * odd;
    }
    const [p, q, r, s] = [a0 + a1, b0 + b1, c0 + c1, d0 + d1];
    for (let i = 0; i < length; i++) image[i] = image[i] + p * a[i] + q * b[i] + r * c[i] + s * d[i];
  }
  for (const offset of offsets.slice(grouped)) addScaled(image, dot(offset, vector), offset);
  return image;
}

/** The direction of what `basis` leaves of `vector`, or null if that is next to nothing. */
function orthonormalised(vector: Float64Array, basis: Float64Array[]): Float64Array | null {
  const rest = vector.slice();
  // The second pass removes the rounding error of the first.
  for (const other of [...basis, ...basis]) addScaled(rest, -dot(rest, other), other);
  const length = Math.sqrt(dot(rest, rest));
  return length > 1e-12 * Math.sqrt(dot(vector, vector)) ? rest.map((value) => value / length) : null;
}

function symmetricProducts(left: Float64Array[], right: Float64Array[]): Matrix {
  const matrix = new Matrix(left.length, left.length);
  for (let i = 0; i < left.length; i++) {
    for (let j = 0; j <= i; j++) {
      const product = dot(left[i], right[j]);
      matrix.set(i, j, product).set(j, i, product);
    }
  }
  return matrix;
}

function dot(a: Float64Array, b: Float64Array): number {
  // Two sums, so that each addition need not wait for the last.
  let even = a.length % 2 ? a[0] * b[0] : 0;
  let odd = 0;
  for (let i = a.length % 2; i < a.length; i += 2) {
    even += a[i] * b[i];
    odd += a[i + 1] * b[i + 1];
  }
  return even + odd;
}

function addScaled(target: Float64Array, scale: number, vector: Float64Array): void {
  for (let i = 0; i < target.length; i++) target[i] += scale * vector[i];
}
