// Adds the parts of a gradient, and the squares of each span of it.

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
  let quad = group.x * THREADS + index;
  var sum = vec4f();
  if (quad < WEIGHT_QUADS) {
    for (var part = 0u; part < PARTS; part++) { sum += parts[(group.y * PARTS + part) * WEIGHT_QUADS + quad]; }
    gradients[group.y * WEIGHT_QUADS + quad] = sum;
  }
  let squares = sumOverThreads(index, sum * sum);
  if (index == 0u) { norms[group.y * SPANS + group.x] = dot(squares, vec4f(1)); }
}
