"""Writes the scikit-learn scores that the kNN and PCA monitors are tested against.

usage: python bench/monitor_reference.py
"""
import numpy as np
from safetensors.numpy import save_file
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

rng = np.random.default_rng(1)
tensors = {}
for name, count, dims in (("narrow", 300, 37), ("wide", 200, 270)):
    # A bent surface with noise, as bytes to keep the file small. The last ten queries lie off it.
    surface = np.sin(rng.normal(size=(count + 10, 3)) @ rng.normal(size=(3, dims)))
    rows = np.vstack([128 + 100 * surface + rng.normal(size=surface.shape), rng.uniform(0, 255, (10, dims))])
    rows = rows.astype(np.uint8)
    points, queries = rows[:count].astype(float), rows[count:].astype(float)
    pca = PCA(16, svd_solver="full").fit(points)
    tensors[f"{name}.points"], tensors[f"{name}.queries"] = rows[:count], rows[count:]
    tensors[f"{name}.knn"] = NearestNeighbors(n_neighbors=5).fit(points).kneighbors(queries)[0][:, 4] ** 2
    tensors[f"{name}.pca"] = ((queries - pca.inverse_transform(pca.transform(queries))) ** 2).sum(1)
save_file(tensors, "src/detection/monitors/fixtures/scikit-learn.safetensors")
