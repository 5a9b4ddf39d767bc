"""Writes the audit's synthetic example into the current folder."""
import numpy as np

rng = np.random.default_rng(1)
code = rng.normal(size=(3, 24))

def traffic(episodes, steps=12):
    state = rng.normal(size=(episodes, 1, 3)) + 0.15 * rng.normal(size=(episodes, steps, 3)).cumsum(1)
    return np.tanh(state @ code) + 0.02 * rng.normal(size=(episodes, steps, 24))

benign, suspect = traffic(400), traffic(100)
# From step 6 on, the attacker plays back old episodes, with noise to hide the repeat.
suspect[:, 6:] = benign[:100, 6:] + 0.15 * rng.normal(size=(100, 6, 24))
np.save("benign.npy", benign.astype(np.float16))  # [episodes, steps, dims]
np.save("suspect.npy", suspect.astype(np.float16))
