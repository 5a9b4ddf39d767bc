// adamStep of adam.ts. WGSL cannot test for NaN, so the host reads the gradient's norm and does.

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
  let team = batch.firstTeam + group.y;
  let quad = group.x * THREADS + index;
  if (quad >= WEIGHT_QUADS) { return; }
  var total = 0.0;
  for (var span = 0u; span < SPANS; span++) { total += norms[group.y * SPANS + span]; }
  let clipped = min(1, GRADIENT_CLIP / (sqrt(total) + 1e-6)) * gradients[group.y * WEIGHT_QUADS + quad];
  let at = team * WEIGHT_QUADS + quad;
  let mean = MEAN_DECAY * means[at] + (1 - MEAN_DECAY) * clipped;
  let square = SQUARE_DECAY * squares[at] + (1 - SQUARE_DECAY) * clipped * clipped;
  means[at] = mean;
  squares[at] = square;
  weights[at] -= batch.rate * mean / (sqrt(square * batch.unbias) + EPSILON);
  if (quad == 0u) {
    let report = reportAt(team, batch.update);
    reports[report].gradientNorm = sqrt(total);
    reports[report].update = f32(batch.update + 1u);
  }
}
