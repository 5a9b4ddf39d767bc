// A workgroup takes TILE rows through a network. A thread holds one quad of two rows in its registers, and
// threads pass layers to each other through `tile`. All threads must call whatever holds a barrier.

// A thread's quad of the rows `lane` and `lane + LANES`.
alias Pair = mat2x4f;

// As in blocks.ts.
struct Matrix { at: u32, inputs: u32, outputs: u32 }

const LANES = TILE / 2u;

// Where the tile's three regions start. A column is one quad of every row.
const ACTIVATIONS = 0u;
const DELTAS = MOST_QUADS;
const INPUTS = 2u * MOST_QUADS;

var<workgroup> tile: array<vec4f, (INPUTS + INPUT_QUADS) * PITCH>;

var<private> thread: u32;
var<private> lane: u32;
var<private> quad: u32;
var<private> firstWeight: u32;

fn enter(index: u32, team: u32) {
  thread = index;
  lane = index % LANES;
  quad = index / LANES;
  firstWeight = team * WEIGHT_QUADS;
}

fn pairAt(column: u32) -> Pair {
  let at = column * PITCH + lane;
  return Pair(tile[at], tile[at + LANES]);
}

fn put(region: u32, pair: Pair) {
  let at = (region + quad) * PITCH + lane;
  tile[at] = pair[0];
  tile[at + LANES] = pair[1];
}

// The first barrier waits for those who still read what is there.
fn share(region: u32, pair: Pair) {
  workgroupBarrier();
  put(region, pair);
  workgroupBarrier();
}

fn shareBoth(activations: Pair, deltas: Pair) {
  workgroupBarrier();
  put(ACTIVATIONS, activations);
  put(DELTAS, deltas);
  workgroupBarrier();
}

fn scaleRows(pair: Pair, factors: vec2f) -> Pair {
  return Pair(pair[0] * factors.x, pair[1] * factors.y);
}

fn rowProducts(first: u32, second: u32, quads: u32) -> vec2f {
  var sum = vec2f();
  for (var i = 0u; i < quads; i++) {
    let a = pairAt(first + i);
    let b = pairAt(second + i);
    sum += vec2f(dot(a[0], b[0]), dot(a[1], b[1]));
  }
  return sum;
}

// Linear layers. The quads past a layer's width are zero, going either way.

fn blockAt(matrix: Matrix, input: u32, output: u32) -> mat4x4f {
  let at = firstWeight + matrix.at + 4u * (input * matrix.outputs + output);
  return mat4x4f(weights[at], weights[at + 1u], weights[at + 2u], weights[at + 3u]);
}

fn bias(at: u32, quads: u32) -> Pair {
  var value = vec4f();
  if (quad < quads) { value = weights[firstWeight + at + quad]; }
  return Pair(value, value);
}

fn multiply(matrix: Matrix, column: u32) -> Pair {
  let inputs = matrix.inputs;
  var sum = Pair();
  if (quad < matrix.outputs) {
    for (var i = 0u; i < inputs; i++) { sum += blockAt(matrix, i, quad) * pairAt(column + i); }
  }
  return sum;
}

fn multiplyBackward(matrix: Matrix) -> Pair {
  let outputs = matrix.outputs;
  var sum = Pair();
  if (quad < matrix.inputs) {
    for (var i = 0u; i < outputs; i++) {
      let block = blockAt(matrix, quad, i);
      let delta = pairAt(DELTAS + i);
      sum += Pair(delta[0] * block, delta[1] * block);
    }
  }
  return sum;
}

// Each thread from `first` on sums one block of the matrix's gradient. For those before it, `mine` wraps round.
fn addMatrixGradient(sum: ptr<private, mat4x4f>, first: u32, matrix: Matrix, column: u32) {
  let mine = thread - first;
  if (mine < matrix.inputs * matrix.outputs) {
    let input = (column + mine % matrix.inputs) * PITCH;
    let output = (DELTAS + mine / matrix.inputs) * PITCH;
    for (var row = 0u; row < TILE; row++) {
      let x = tile[input + row];
      let delta = tile[output + row];
      *sum += mat4x4f(delta * x.x, delta * x.y, delta * x.z, delta * x.w);
    }
  }
}

// Biases count their threads from the last, which narrow matrices leave idle.
fn addBiasGradient(sum: ptr<private, vec4f>, first: u32, quads: u32) {
  let mine = THREADS - 1u - thread - first;
  if (mine < quads) {
    for (var row = 0u; row < TILE; row++) { *sum += tile[(DELTAS + mine) * PITCH + row]; }
  }
}

// Some drivers' tanh overflows into NaN. At 10 it is already 1 in float32.
fn tanhForward(x: Pair) -> Pair {
  return Pair(tanh(clamp(x[0], vec4f(-10), vec4f(10))), tanh(clamp(x[1], vec4f(-10), vec4f(10))));
}

fn tanhBackward(delta: Pair, y: Pair) -> Pair {
  return Pair(delta[0] * (1 - y[0] * y[0]), delta[1] * (1 - y[1] * y[1]));
}

// The factors that give each row this norm. A zero row stays zero.
fn sphereFactors(x: Pair, quads: u32, norm: f32) -> vec2f {
  share(ACTIVATIONS, x);
  let squares = rowProducts(ACTIVATIONS, ACTIVATIONS, quads);
  return select(vec2f(), norm * inverseSqrt(max(squares, vec2f(1e-36))), squares > vec2f());
}

fn sphereBackward(delta: Pair, y: Pair, factors: vec2f, quads: u32, norm: f32) -> Pair {
  shareBoth(y, delta);
  let along = rowProducts(ACTIVATIONS, DELTAS, quads) / (norm * norm);
  return scaleRows(delta - scaleRows(y, along), factors);
}
