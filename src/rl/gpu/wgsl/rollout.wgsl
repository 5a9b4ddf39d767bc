// rollout.ts for TILE environments. The first TILE threads play one each, and all threads run the networks.

var<private> clock: u32;
var<private> live: array<f32, LINKS>;

fn loadEnvironment(at: u32) {
  for (var i = 0u; i < STATE; i++) { state[i] = environments[at + i]; }
  clock = u32(environments[at + STATE]);
  for (var link = 0u; link < LINKS; link++) { live[link] = environments[at + STATE + 1u + link]; }
}

fn storeEnvironment(at: u32) {
  for (var i = 0u; i < STATE; i++) { environments[at + i] = state[i]; }
  environments[at + STATE] = f32(clock);
  for (var link = 0u; link < LINKS; link++) { environments[at + STATE + 1u + link] = live[link]; }
}

fn resetEnvironment(blackoutRate: f32) {
  state = array<f32, STATE>();
  clock = 0u;
  resetWorld();
  for (var link = 0u; link < LINKS; link++) { live[link] = f32(randomUniform() >= blackoutRate); }
}

fn liveLinks() -> f32 {
  var count = 0.0;
  for (var link = 0u; link < LINKS; link++) { count += live[link]; }
  return count;
}

fn record(row: u32) -> array<vec4f, OBSERVATION_QUADS> {
  observeWorld();
  var observation = packObservation(1 / max(1, liveLinks()));
  for (var i = 0u; i < OBSERVATION_QUADS; i++) { observations[row * OBSERVATION_QUADS + i] = observation[i]; }
  return observation;
}

fn sampleAction() -> u32 {
  var logs = logProbabilities(thread);
  var left = randomUniform();
  var action = 0u;
  for (var passed = 0u; passed + 1u < ACTIONS; passed++) {
    left -= exp(logs[passed]);
    action += u32(left > 0);
  }
  return action;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
  let team = batch.firstTeam + group.y;
  enter(index, team);
  let environment = group.x * TILE + index;
  let plays = index < TILE && environment < ENVIRONMENTS;
  let stored = (team * ENVIRONMENTS + environment) * (STATE + 1u + LINKS);
  if (plays) {
    loadEnvironment(stored);
    seedRandom(teams[team].key, batch.update, environment);
  }
  for (var step = 0u; step < HORIZON; step++) {
    let row = rowAt(group.y, step, environment);
    if (plays) {
      var observation = record(row);
      for (var i = 0u; i < OBSERVATION_QUADS; i++) { tile[(INPUTS + i) * PITCH + index] = observation[i]; }
    }
    workgroupBarrier();
    actorForward();
    if (plays) {
      let action = sampleAction();
      let transition = stepWorld(action);
      clock++;
      let ending = select(select(ENDING_NONE, ENDING_CUT, clock >= MAX_STEPS), ENDING_SUCCESS, transition.success);
      steps[row] = Step(f32(action), transition.reward, ending, min(1, liveLinks()), 0, 0, 0);
      if (ending == ENDING_CUT) { _ = record(rowAt(group.y, cutSlot(step), environment)); }
      if (ending != ENDING_NONE) { resetEnvironment(teams[team].blackoutRate); }
    }
  }
  if (plays) {
    _ = record(rowAt(group.y, HORIZON, environment));
    storeEnvironment(stored);
  }
}
