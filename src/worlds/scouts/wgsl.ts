import arena from "../beacon/arena.wgsl?raw";

export const scoutsWgsl = /* wgsl */ `${arena}
const SIGHTINGS = 6u;

fn sight() {
  for (var i = 0u; i < 2u * LINKS; i++) {
    state[SIGHTINGS + i] = state[BEACON + i % 2u] + settings.sightNoise * randomNormal();
  }
}

fn resetWorld() {
  resetArena();
  sight();
}

fn observeWorld() {
  observeArena();
  for (var scout = 0u; scout < LINKS; scout++) {
    for (var axis = 0u; axis < 2u; axis++) {
      speakers[6u * scout + axis] = state[SIGHTINGS + 2u * scout + axis];
      speakers[6u * scout + 2u + axis] = state[HEADING + axis];
      speakers[6u * scout + 4u + axis] = state[LISTENER + axis];
    }
  }
}

fn stepWorld(action: u32) -> Transition {
  let transition = stepArena(action);
  sight();
  return transition;
}
`;
