"""Times scikit-learn's exact 5th-neighbour search on one thread, in each of its settings.

usage: python knn_sklearn.py TRAFFIC.safetensors NAME
Prints, as JSON, the fastest setting for the queries called NAME, its CPU seconds and its scores.
"""
import json, sys, time
from safetensors.numpy import load_file
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_limits

tensors = load_file(sys.argv[1])
SETTINGS = [("brute", 30, "float32"), ("brute", 30, "float64")] + [
    (tree, leaf, "float64") for tree in ("kd_tree", "ball_tree") for leaf in (10, 30, 100)
]


def timed(setting, count=None):
    algorithm, leaf, dtype = setting
    index = NearestNeighbors(n_neighbors=5, algorithm=algorithm, leaf_size=leaf).fit(tensors["fit"].astype(dtype))
    queries = tensors[sys.argv[2]][:count].astype(dtype)
    began = time.process_time()
    distances = index.kneighbors(queries)[0]
    return time.process_time() - began, (distances[:, 4] ** 2).tolist()


with threadpool_limits(1):
    best = min(SETTINGS, key=lambda setting: min(timed(setting, 1500)[0] for _ in range(2)))
    seconds, scores = min(timed(best) for _ in range(3))
name = f"brute, {best[2]}" if best[0] == "brute" else f"{best[0]}, leaves of {best[1]}"
print(json.dumps({"setting": name, "seconds": seconds, "scores": scores}))
