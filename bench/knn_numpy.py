"""Times the 5th-neighbour search as one would write it in NumPy: float32, one matrix product, one thread.

usage: python knn_numpy.py TRAFFIC.safetensors
Prints, as JSON, its best CPU seconds of three, and the scores in float64.
"""
import json, os, sys, time

for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ[name] = "1"
import numpy as np
from safetensors.numpy import load_file


def search(points, queries):
    squares = (points * points).sum(1) - 2 * (queries @ points.T)
    return np.partition(squares, 4, axis=1)[:, 4] + (queries * queries).sum(1)


def timed():
    began = time.process_time()
    search(tensors["fit"], tensors["queries"])
    return time.process_time() - began


tensors = load_file(sys.argv[1])
seconds = min(timed() for _ in range(3))
scores = search(tensors["fit"].astype("f8"), tensors["queries"][:100].astype("f8"))
print(json.dumps({"seconds": seconds, "scores": scores.tolist()}))
