// One part of the gradient at the speaker and the listener. Activations are computed again, not stored.

// lossGradient of a2c.ts, at the logits of this thread's row.
fn putLossGradient(taken: Step, weight: f32) {
  var logs = logProbabilities(thread);
  var entropy = 0.0;
  for (var action = 0u; action < ACTIONS; action++) { entropy -= exp(logs[action]) * logs[action]; }
  var gradient: array<f32, 4u * ACTION_QUADS>;
  for (var action = 0u; action < ACTIONS; action++) {
    let probability = exp(logs[action]);
    let chosen = f32(action == u32(taken.action));
    gradient[action] = taken.advantage * (probability - chosen) + ENTROPY_WEIGHT * probability * (logs[action] + entropy);
  }
  for (var i = 0u; i < ACTION_QUADS; i++) {
    let at = 4u * i;
    tile[(DELTAS + i) * PITCH + thread] = weight * vec4f(gradient[at], gradient[at + 1u], gradient[at + 2u], gradient[at + 3u]);
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
  enter(index, batch.firstTeam + group.y);
  for (var row = group.x * TILE; row < HORIZON * PADDED; row += PARTS * TILE) {
    let first = rowAt(group.y, 0u, row);
    loadInputs(first, 0u, INPUT_QUADS);
    actorForward();
    if (index < TILE) { putLossGradient(steps[first + index], f32(row % PADDED + index < ENVIRONMENTS) / ROWS); }
    workgroupBarrier();
    var atLogits = Pair();
    if (quad < ACTION_QUADS) { atLogits = pairAt(DELTAS + quad); }
    let atMean = listenerBackward(INPUTS + LISTENER_COLUMN, atLogits);
    // The last link goes first, since the speaker's variables still hold its activations.
    for (var back = 0u; back < LINKS; back++) {
      let link = LINKS - 1u - back;
      if (back > 0u) { _ = speakerForward(speakerColumn(link)); }
      _ = speakerBackward(speakerColumn(link), scaleRows(atMean, sharesOf(link)));
    }
  }
  storeGradient(group.y * PARTS + group.x);
}
