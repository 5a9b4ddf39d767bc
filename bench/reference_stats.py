"""Reference values from SciPy, NumPy and scikit-learn.

usage: python bench/reference_stats.py > src/stats/fixtures/reference.json
"""
import json

import numpy as np
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score

rng = np.random.default_rng(0)
benign, suspect = rng.integers(0, 12, 40), rng.integers(3, 15, 25)  # few values, so many ties
labels = [0] * len(benign) + [1] * len(suspect)
benign_counts, suspect_counts = rng.integers(0, 3, 8), rng.integers(0, 3, 5)  # clusters of five scores
values = rng.normal(size=17).round(3)
shares = [0, 0.01, 0.25, 0.5, 0.99, 1]
p, q = rng.dirichlet(np.ones(9), 2)
inputs, targets = rng.integers(-9, 9, (12, 3)), rng.integers(-9, 9, (12, 2))
ridge = Ridge(alpha=0.1 * ((inputs - inputs.mean(0)) ** 2).sum() / 3).fit(inputs, targets)

print(json.dumps({
    "roc": {
        "benign": benign, "suspect": suspect, "auroc": roc_auc_score(labels, [*benign, *suspect]),
        "benignCounts": benign_counts, "suspectCounts": suspect_counts,
        "resampled": roc_auc_score(labels, [*benign, *suspect], sample_weight=np.repeat([*benign_counts, *suspect_counts], 5)),
    },
    "quantiles": {"values": values, "shares": shares, "expected": np.quantile(values, shares)},
    "t": [[level, df, stats.t.ppf((1 + level) / 2, df)] for level in (0.95, 0.9875) for df in (1, 2, 3, 10, 19, 999)],
    "kl": {"p": p, "q": q, "expected": stats.entropy(p, q)},
    "normalCdf": [[x, stats.norm.cdf(x)] for x in (-3.6, -2, -1, -0.1, 0, 0.5, 1.5, 3, 3.6)],
    "ridge": {"inputs": inputs, "targets": targets, "ridge": 0.1, "query": [1, 2, 3], "expected": ridge.predict([[1, 2, 3]])[0]},
}, default=np.ndarray.tolist))
