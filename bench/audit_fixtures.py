"""Writes one small log as NumPy, pandas and PyTorch really save it, for the audit's reader tests.

usage: python bench/audit_fixtures.py
"""
import os
import numpy as np
import pandas as pd
import torch
from safetensors.torch import save_file

os.chdir("src/tasks/audit/read/fixtures")
log = (np.arange(24).reshape(4, 2, 3) - 7) / 4  # exact in every float type
table = pd.DataFrame(log.reshape(8, 3), columns=["a", "b", "c"])
table.insert(0, "episode", np.arange(8) // 2)
table.insert(1, "step", np.arange(8) % 2)

np.save("good-float16.npy", log.astype("f2"))
np.save("good-fortran.npy", np.asfortranarray(log))
np.savez("good-stored.npz", log.astype("f4"))
np.savez_compressed("good-deflated.npz", messages=log)
save_file({"messages": torch.tensor(log).bfloat16()}, "good-bfloat16.safetensors")
table.sample(frac=1, random_state=1).to_csv("good-pandas.csv", sep=";", decimal=",", encoding="utf-8-sig")
np.savetxt("good-savetxt.txt", table, header=" ".join(table.columns))

np.save("rows-int64.npy", np.asfortranarray([[1, 2], [3, -4], [5, 6]]))
np.save("bad-objects.npy", np.array([log[0], log[1, :1]], dtype=object))
np.save("bad-complex.npy", log.astype("c8"))
np.save("bad-big-endian.npy", log.astype(">f4"))
np.save("bad-nan.npy", np.where(log == 1, np.nan, log))
np.save("bad-shape.npy", log.ravel())
np.savez("bad-two.npz", messages=log, labels=np.zeros(4))
torch.save(torch.tensor(log), "bad-torch.npz")
