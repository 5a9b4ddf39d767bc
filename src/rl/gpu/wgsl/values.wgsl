// The critic's value of every recorded observation.

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
  enter(index, batch.firstTeam + group.y);
  let first = rowAt(group.y, 0u, group.x * TILE);
  loadInputs(first, CRITIC_COLUMN, INPUT_QUADS);
  let values = criticForward(INPUTS);
  if (quad == 0u) {
    steps[first + lane].value = values[0].x;
    steps[first + lane + LANES].value = values[1].x;
  }
}
