// Fills the tile with these columns of the observations from row `first` on.
fn loadInputs(first: u32, column: u32, quads: u32) {
  workgroupBarrier();
  for (var i = thread; i < TILE * quads; i += THREADS) {
    let row = i / quads;
    tile[(INPUTS + i % quads) * PITCH + row] = observations[(first + row) * OBSERVATION_QUADS + column + i % quads];
  }
  workgroupBarrier();
}
