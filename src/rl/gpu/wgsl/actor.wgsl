// The speakers and the listener, on the observations in the tile.

alias Choices = array<f32, ACTIONS>;

fn speakerColumn(link: u32) -> u32 {
  return INPUTS + link * SPEAKER_QUADS;
}

// The link's weight in the mean that each of this thread's two rows hears.
fn sharesOf(link: u32) -> vec2f {
  let at = (INPUTS + SHARES_COLUMN + link / 4u) * PITCH + lane;
  return vec2f(tile[at][link % 4u], tile[at + LANES][link % 4u]);
}

// Leaves the logits in the tile's activations.
fn actorForward() {
  listener_fed = Pair();
  for (var link = 0u; link < LINKS; link++) {
    listener_fed += scaleRows(speakerForward(speakerColumn(link)), sharesOf(link));
  }
  share(ACTIVATIONS, listenerForward(INPUTS + LISTENER_COLUMN));
}

fn logProbabilities(row: u32) -> Choices {
  var logits: Choices;
  var top = tile[ACTIVATIONS * PITCH + row].x;
  for (var action = 0u; action < ACTIONS; action++) {
    logits[action] = tile[(ACTIVATIONS + action / 4u) * PITCH + row][action % 4u];
    top = max(top, logits[action]);
  }
  var total = 0.0;
  for (var action = 0u; action < ACTIONS; action++) { total += exp(logits[action] - top); }
  for (var action = 0u; action < ACTIONS; action++) { logits[action] = logits[action] - top - log(total); }
  return logits;
}
