// arena.ts, for training on a GPU.

const BEACON = 0u;
const HEADING = 2u;
const LISTENER = 4u;

fn point(at: u32) -> vec2f {
  return vec2f(state[at], state[at + 1u]);
}

fn setPoint(at: u32, value: vec2f) {
  state[at] = value.x;
  state[at + 1u] = value.y;
}

fn distanceToBeacon() -> f32 {
  return distance(point(BEACON), point(LISTENER));
}

fn resetArena() {
  setPoint(HEADING, randomDirection());
  setPoint(BEACON, 0.1 + 0.8 * vec2f(randomUniform(), randomUniform()));
  loop {
    setPoint(LISTENER, vec2f(randomUniform(), randomUniform()));
    if (distanceToBeacon() >= settings.startDistance) { break; }
  }
}

fn observeArena() {
  let seen = f32(distanceToBeacon() <= settings.viewRadius);
  let view = seen * (point(BEACON) - point(LISTENER)) / settings.viewRadius;
  listener = array(state[LISTENER], state[LISTENER + 1u], view.x, view.y, seen);
  for (var i = 0u; i < LISTENER; i++) { critic[i] = state[i]; }
  for (var i = 0u; i < 5u; i++) { critic[LISTENER + i] = listener[i]; }
}

fn stepArena(action: u32) -> Transition {
  const D = sqrt(0.5);
  var moves = array<vec2f, 9>(
    vec2(1, 0), vec2(D, D), vec2(0, 1), vec2(-D, D), vec2(-1, 0), vec2(-D, -D), vec2(0, -1), vec2(D, -D), vec2(0, 0));
  let before = distanceToBeacon();
  setPoint(LISTENER, saturate(point(LISTENER) + settings.listenerSpeed * moves[action]));
  let success = distanceToBeacon() <= settings.catchRadius;
  if (!success) { drift(); }
  return Transition(f32(success) + before - distanceToBeacon(), success);
}

fn drift() {
  let turn = direction(settings.turnNoise * randomNormal());
  // A GPU's sines are rough, and would stretch the heading step by step.
  let along = normalize(mat2x2f(turn.x, turn.y, -turn.y, turn.x) * point(HEADING));
  let free = point(BEACON) + settings.beaconSpeed * along;
  setPoint(BEACON, select(abs(free), 2 - free, free > vec2f(1)));
  setPoint(HEADING, select(along, -along, free != saturate(free)));
}
