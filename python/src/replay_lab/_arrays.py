"""Between the user's messages and the numbers on the pipe, with no bit lost."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

MOST_NUMBERS = 1_000_000

# How a number travels. One wider than float64 goes as three float64 parts, whose sum it is.
FLOAT32, FLOAT64, INTEGER, WIDE = range(4)
_WIRE_TYPES = [np.dtype(name) for name in ("<f4", "<f8", "<i8", "<f8")]
_SCALARS = (float, int, bool)

Encode = Callable[[NDArray[Any]], bytes]


def to_numpy(value: Any) -> NDArray[Any]:
    """The numbers of an array, a tensor, a number or a list of such. It may share their memory."""
    if type(value) is np.ndarray:
        array = value
    elif _is_tensor(value):
        _check_size(value.numel())
        # NumPy has no bfloat16 or float8, and float32 holds all of their values.
        is_narrow = value.is_floating_point() and value.element_size() < 4
        array = (value.float() if is_narrow else value).numpy(force=True)
    elif isinstance(value, list | tuple):
        _check_size(len(value))
        is_flat = not value or type(value[0]) in _SCALARS
        array = np.asarray(value if is_flat else [to_numpy(item) for item in value])
    else:
        array = np.asarray(value)
    if array.size <= MOST_NUMBERS and array.dtype.kind in "fiub":
        return array
    _check_size(array.size)
    if array.dtype.name.startswith(("bfloat", "float")):
        return array.astype(np.float32)
    raise TypeError(f"it holds {array.dtype}, not floats or integers of up to 64 bits")


def encoder(dtype: np.dtype[Any]) -> tuple[int, Encode]:
    """The kind of a type's numbers, and what gives the bytes of an array of them."""
    width = dtype.itemsize
    kind = INTEGER if dtype.kind != "f" else FLOAT32 if width <= 4 else FLOAT64 if width == 8 else WIDE
    wire = _WIRE_TYPES[kind]
    if kind == WIDE:
        return kind, _encode_wide
    return kind, np.ndarray.tobytes if dtype == wire else lambda array: array.astype(wire).tobytes()


def _encode_wide(array: NDArray[Any]) -> bytes:
    high = array.astype(np.float64)
    middle = (array - high).astype(np.float64)
    return np.stack([high, middle, array - high - middle], axis=-1).astype("<f8").tobytes()


def decode(kind: int, payload: bytes, like: NDArray[Any]) -> NDArray[Any]:
    """A new array with the shape and type of `like`."""
    numbers = np.frombuffer(payload, _WIRE_TYPES[kind])
    if kind == WIDE:
        parts = numbers.reshape(-1, 3).astype(np.longdouble)
        # The sign is copied, as a sum would turn −0 into 0.
        numbers = np.copysign(parts.sum(axis=1), parts[:, 0])
    return numbers.astype(like.dtype).reshape(like.shape)


def encode_context(context: Any) -> bytes:
    if type(context) is not np.ndarray and isinstance(context, Mapping):
        return b"".join(encode_context(context[key]) for key in sorted(context))
    return to_numpy(context).astype(_WIRE_TYPES[FLOAT64], copy=False).tobytes()


def restore(message: Any, array: NDArray[Any] | None) -> Any:
    """The numbers of `array`, or a copy of the message's own, in the message's type and on its device."""
    if isinstance(message, np.ndarray):
        return message.copy("K") if array is None else array.astype(message.dtype, copy=False)
    if _is_tensor(message):
        if array is None:
            return message.detach().clone()
        return sys.modules["torch"].as_tensor(array).to(message.device, message.dtype)
    if isinstance(message, list | tuple):
        if array is not None and message and type(message[0]) in _SCALARS:
            items = array.tolist()
        else:
            items = [
                restore(item, None if array is None else array[i, ...]) for i, item in enumerate(message)
            ]
        return tuple(items) if isinstance(message, tuple) else items
    jax = sys.modules.get("jax")
    if jax and isinstance(message, jax.Array):
        return message if array is None else jax.device_put(array.astype(message.dtype), message.sharding)
    if isinstance(message, np.generic):
        return message if array is None else array.astype(message.dtype)[()]
    if isinstance(message, _SCALARS):
        return message if array is None else array.item()
    return np.array(message) if array is None else array


def _is_tensor(value: Any) -> bool:
    # Whoever holds a tensor has imported torch already.
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


def _check_size(size: int) -> None:
    if size > MOST_NUMBERS:
        raise ValueError(f"it has {size:,} numbers, and the limit is {MOST_NUMBERS:,}")
