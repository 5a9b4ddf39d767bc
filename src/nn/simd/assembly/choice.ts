// Rows of `count` numbers. Those of `logits` and `gradients` lie `stride` bytes apart, and the others side by side.

import { softmax } from "./activations";

/** Adds `noise`, keeps the softmax of that in `soft`, and leaves a 1 at each row's first greatest and 0 elsewhere. */
export function choose(logits: usize, noise: usize, soft: usize, rows: i32, count: i32, stride: usize): void {
  const bytes = <usize>count * 4;
  const end = logits + <usize>rows * stride;
  for (let row = logits; row < end; row += stride) {
    for (let at = row; at < row + bytes; at += 4, noise += 4) store<f32>(at, load<f32>(at) + load<f32>(noise));
  }
  softmax(soft, logits, rows, count, stride);
  for (let row = logits; row < end; row += stride) {
    let best = row;
    for (let at = row + 4; at < row + bytes; at += 4) best = load<f32>(at) > load<f32>(best) ? at : best;
    for (let at = row; at < row + bytes; at += 4) store<f32>(at, at === best ? 1 : 0);
  }
}

/** In place, as if `choose` had given the softmax. */
export function chooseBackward(gradients: usize, soft: usize, rows: i32, count: i32, stride: usize): void {
  const bytes = <usize>count * 4;
  for (let row = 0; row < rows; row++, gradients += stride, soft += bytes) {
    let mean: f32 = 0;
    for (let at: usize = 0; at < bytes; at += 4) mean += load<f32>(soft + at) * load<f32>(gradients + at);
    for (let at: usize = 0; at < bytes; at += 4) {
      store<f32>(gradients + at, load<f32>(soft + at) * (load<f32>(gradients + at) - mean));
    }
  }
}
