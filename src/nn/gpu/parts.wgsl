// Each workgroup stores its part of a gradient, and a later kernel adds the parts, so nothing needs atomics.

fn storeMatrixGradient(part: u32, sum: mat4x4f, first: u32, matrix: Matrix) {
  let mine = thread - first;
  if (mine < matrix.inputs * matrix.outputs) {
    let block = (mine % matrix.inputs) * matrix.outputs + mine / matrix.inputs;
    let at = part * WEIGHT_QUADS + matrix.at + 4u * block;
    parts[at] = sum[0];
    parts[at + 1u] = sum[1];
    parts[at + 2u] = sum[2];
    parts[at + 3u] = sum[3];
  }
}

fn storeBiasGradient(part: u32, sum: vec4f, first: u32, at: u32, quads: u32) {
  let mine = THREADS - 1u - thread - first;
  if (mine < quads) { parts[part * WEIGHT_QUADS + at + mine] = sum; }
}
