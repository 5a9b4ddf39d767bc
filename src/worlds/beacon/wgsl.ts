import arena from "./arena.wgsl?raw";

export const beaconWgsl = /* wgsl */ `${arena}
fn resetWorld() {
  resetArena();
}

fn observeWorld() {
  observeArena();
  for (var i = 0u; i < 4u; i++) { speakers[i] = state[i]; }
}

fn stepWorld(action: u32) -> Transition {
  return stepArena(action);
}
`;
