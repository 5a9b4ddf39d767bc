// One part of the gradient at the critic.

fn lossGradient(value: f32, place: u32, row: u32) -> vec4f {
  let weight = f32(row % PADDED < ENVIRONMENTS) * 2 * VALUE_WEIGHT / ROWS;
  return vec4f(weight * (value - steps[rowAt(place, 0u, row)].goal), 0, 0, 0);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
  enter(index, batch.firstTeam + group.y);
  for (var row = group.x * TILE; row < HORIZON * PADDED; row += PARTS * TILE) {
    loadInputs(rowAt(group.y, 0u, row), CRITIC_COLUMN, INPUT_QUADS);
    let values = criticForward(INPUTS);
    var atValues = Pair();
    if (quad == 0u) {
      atValues = Pair(lossGradient(values[0].x, group.y, row + lane), lossGradient(values[1].x, group.y, row + lane + LANES));
    }
    _ = criticBackward(INPUTS, atValues);
  }
  storeGradient(group.y * PARTS + group.x);
}
