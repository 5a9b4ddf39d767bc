"""Writes what Python holds as a file that the audit reads."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import ReplayLabError


def is_path(log: Any) -> bool:
    return isinstance(log, str | os.PathLike)


def is_table(log: Any) -> bool:
    return hasattr(log, "columns")


def save_log(log: Any, folder: Path, name: str) -> str:
    """The file's path from `folder`. A path is left as it is."""
    if is_path(log):
        return str(Path(log).expanduser().absolute())
    if is_table(log):
        with (folder / f"{name}.jsonl").open("w", encoding="utf-8") as file:
            file.writelines(f"{json.dumps(row, default=_plain)}\n" for row in _rows(log))
        return f"{name}.jsonl"
    arrays: dict[str, Any] = _arrays(log if isinstance(log, Mapping) else {"messages": log})
    if list(arrays) == ["messages"]:
        np.save(folder / f"{name}.npy", arrays["messages"])
        return f"{name}.npy"
    np.savez(folder / f"{name}.npz", **arrays)
    return f"{name}.npz"


def _rows(table: Any) -> Any:
    if hasattr(table, "iter_rows"):
        return table.iter_rows(named=True)
    # An index with a name may hold the episode or the step.
    levels = [level for level in table.index.names if level is not None and level not in table.columns]
    table = table.reset_index(levels) if levels else table
    names = [str(column) for column in table.columns]
    if len(set(names)) < len(names):
        raise ReplayLabError("Two columns of the DataFrame have one name.")
    return (dict(zip(names, row, strict=True)) for row in table.itertuples(index=False, name=None))


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _arrays(named: Mapping[Any, Any]) -> dict[str, NDArray[Any]]:
    """Lists of episodes that differ in length are laid end to end, beside the array `episode`."""
    arrays = {}
    for name, value in named.items():
        try:
            parts = [_array(part) for part in value] if isinstance(value, list | tuple) else []
            if len({part.shape[:1] for part in parts}) > 1:
                arrays[str(name)] = np.concatenate([part for part in parts if len(part)])
                arrays["episode"] = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
            else:
                arrays[str(name)] = np.stack(parts) if parts else _array(value)
        except (TypeError, ValueError) as error:
            raise ReplayLabError(f"{name!r} is not an array of numbers: {error}") from None
    return arrays


def _array(value: Any) -> NDArray[Any]:
    if hasattr(value, "detach"):
        value = (value.float() if value.is_floating_point() else value).numpy(force=True)
    elif isinstance(value, list | tuple) and value and not isinstance(value[0], int | float):
        value = [_array(item) for item in value]
    array = np.asarray(value)
    # The audit reads float32, and NumPy cannot save JAX's bfloat16 as numbers.
    return array if array.dtype.kind in "iub" else array.astype("<f4", casting="same_kind")
