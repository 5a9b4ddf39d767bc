// estimateAdvantages and standardise of a2c.ts, and the count for the curve. A thread keeps to its own environments.

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
  var total = 0.0;
  var successes = 0.0;
  var finished = 0.0;
  for (var environment = index; environment < ENVIRONMENTS; environment += THREADS) {
    var future = steps[rowAt(group.y, HORIZON, environment)].value;
    for (var back = 0u; back < HORIZON; back++) {
      let step = HORIZON - 1u - back;
      let row = rowAt(group.y, step, environment);
      let taken = steps[row];
      if (taken.ending == ENDING_SUCCESS) { future = 0; }
      if (taken.ending == ENDING_CUT) { future = steps[rowAt(group.y, cutSlot(step), environment)].value; }
      let goal = taken.reward + DISCOUNT * future;
      let advantage = goal - taken.value;
      steps[row].goal = goal;
      steps[row].advantage = advantage;
      future = taken.value + GAE_LAMBDA * advantage;
      total += advantage;
      successes += taken.heard * f32(taken.ending == ENDING_SUCCESS);
      finished += taken.heard * f32(taken.ending != ENDING_NONE);
    }
  }
  let totals = sumOverThreads(index, vec4f(total, successes, finished, 0));
  let mean = totals.x / ROWS;

  var squares = 0.0;
  for (var environment = index; environment < ENVIRONMENTS; environment += THREADS) {
    for (var step = 0u; step < HORIZON; step++) {
      let centred = steps[rowAt(group.y, step, environment)].advantage - mean;
      squares += centred * centred;
    }
  }
  let scale = 1 / (sqrt(sumOverThreads(index, vec4f(squares)).x / (ROWS - 1)) + 1e-8);

  for (var environment = index; environment < ENVIRONMENTS; environment += THREADS) {
    for (var step = 0u; step < HORIZON; step++) {
      let row = rowAt(group.y, step, environment);
      steps[row].advantage = (steps[row].advantage - mean) * scale;
    }
  }
  if (index == 0u) { reports[reportAt(batch.firstTeam + group.y, batch.update)] = Report(totals.y, totals.z, 0, 0); }
}
