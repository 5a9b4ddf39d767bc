var<workgroup> sums: array<vec4f, THREADS>;

// All threads must call it, and all get the result.
fn sumOverThreads(index: u32, value: vec4f) -> vec4f {
  workgroupBarrier();
  sums[index] = value;
  for (var half = THREADS / 2u; half > 0u; half /= 2u) {
    workgroupBarrier();
    if (index < half) { sums[index] += sums[index + half]; }
  }
  workgroupBarrier();
  return sums[0];
}
