import { mulAdd, tanhOf } from "./activations";

// A row of gates is [reset, update, candidate], each `width` wide, which is a multiple of 4.

@inline
function sigmoid(x: v128): v128 {
  const half = f32x4.splat(0.5);
  return mulAdd(tanhOf(f32x4.mul(x, half)), half, 0.5);
}

/** The next states, from the gates' sums over the inputs and over the states. Leaves the gates in `fromInputs`. */
export function gru(next: usize, fromInputs: usize, fromStates: usize, states: usize, rows: i32, width: i32): void {
  const gate = <usize>width * 4;
  for (let row = 0; row < rows; row++, fromInputs += 2 * gate, fromStates += 2 * gate) {
    for (const end = next + gate; next < end; next += 16, states += 16, fromInputs += 16, fromStates += 16) {
      const reset = sigmoid(f32x4.add(v128.load(fromInputs), v128.load(fromStates)));
      const update = sigmoid(f32x4.add(v128.load(fromInputs + gate), v128.load(fromStates + gate)));
      const recalled = f32x4.mul(reset, v128.load(fromStates + 2 * gate));
      const candidate = tanhOf(f32x4.add(v128.load(fromInputs + 2 * gate), recalled));
      v128.store(fromInputs, reset);
      v128.store(fromInputs + gate, update);
      v128.store(fromInputs + 2 * gate, candidate);
      v128.store(next, f32x4.add(candidate, f32x4.mul(update, f32x4.sub(v128.load(states), candidate))));
    }
  }
}

/**
 * The gradient at the next states is `atOutputs` + `carried`. This writes those at both sums, and leaves in
 * `carried` the part that passes straight to the states.
 */
export function gruBackward(
  atInputs: usize,
  atStates: usize,
  atOutputs: usize,
  carried: usize,
  gates: usize,
  fromStates: usize,
  states: usize,
  rows: i32,
  width: i32,
): void {
  const gate = <usize>width * 4;
  const one = f32x4.splat(1);
  for (let row: usize = 0; row < <usize>rows; row++) {
    for (let column: usize = 0; column < gate; column += 16) {
      const narrow = row * gate + column;
      const wide = row * gate * 3 + column;
      const reset = v128.load(gates + wide);
      const update = v128.load(gates + wide + gate);
      const candidate = v128.load(gates + wide + 2 * gate);
      const atNext = f32x4.add(v128.load(atOutputs + narrow), v128.load(carried + narrow));
      const replaced = f32x4.mul(atNext, f32x4.sub(one, update));
      const atCandidate = f32x4.mul(replaced, f32x4.sub(one, f32x4.mul(candidate, candidate)));
      const atRecalled = f32x4.mul(atCandidate, reset);
      const atReset = f32x4.mul(f32x4.mul(atRecalled, v128.load(fromStates + wide + 2 * gate)), f32x4.sub(one, reset));
      const atUpdate = f32x4.mul(f32x4.mul(replaced, update), f32x4.sub(v128.load(states + narrow), candidate));
      v128.store(atInputs + wide, atReset);
      v128.store(atInputs + wide + gate, atUpdate);
      v128.store(atInputs + wide + 2 * gate, atCandidate);
      v128.store(atStates + wide, atReset);
      v128.store(atStates + wide + gate, atUpdate);
      v128.store(atStates + wide + 2 * gate, atRecalled);
      v128.store(carried + narrow, f32x4.mul(atNext, update));
    }
  }
}

/** sums += terms, for a `count` that is a multiple of 4. */
export function add(sums: usize, terms: usize, count: i32): void {
  for (const end = sums + 4 * count; sums < end; sums += 16, terms += 16) {
    v128.store(sums, f32x4.add(v128.load(sums), v128.load(terms)));
  }
}
