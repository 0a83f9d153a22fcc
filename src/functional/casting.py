"""Change an array's dtype."""

import numpy as np

from .._core.arrays import Array, fresh_copy, namespace
from .._core.dtypes import (
    FLOATS,
    INTEGERS,
    NUMBERS,
    TEXT,
    DTypeLike,
    cast,
    dtype_name,
    name_of,
    native_dtype,
    parse_dtype,
    saturate,
    working_float,
)
from .._core.finish import Finish, Scaling
from .stages import Image, Replace, Step, transform
from .stages.action import Action
from .stages.base import ValueStage

__all__ = ["convert_image_dtype", "to_type", "type_cast"]

_PIXELS = FLOATS | INTEGERS.keys()
_HOLD_ANY_INTEGER = frozenset({"float32", "float64"})
# Keeps 1.0 inside the last of the equal bins that truncation cuts [0, 1] into.
_BIN_MARGIN = 1e-3


@transform
def type_cast(x: Array, data_type: DTypeLike) -> Array:
    """Cast as `astype` does: floats go toward zero, integers wrap, and anything but zero is True.

    A float outside an integer dtype's range gives a value that depends on the backend. NumPy arrays can
    be cast to `str` and `bytes` (as UTF-8), but strings are not parsed into numbers.

    >>> F.type_cast(np.array([2.7, -2.7]), "int8")
    array([ 2, -2], dtype=int8)
    """
    target = parse_dtype("data_type", data_type, NUMBERS | TEXT)

    def convert(x: Array) -> Array:
        if type(x) is np.ndarray and x.dtype.kind in "biu" and target in _HOLD_ANY_INTEGER:
            return x.astype(target, order="C")  # The usual cast needs none of the care below.
        xp, source = namespace(x), dtype_name(x)
        if target in TEXT:
            return _to_text(x, source, target)
        if source not in NUMBERS:
            raise TypeError(f"cannot cast an array of {source} to {target}")
        with np.errstate(over="ignore"):  # Too large a float becomes infinite, quietly, on every backend.
            flat = xp.astype(xp.reshape(x, (-1,)), native_dtype(x, target))
        return xp.reshape(flat, x.shape)  # By way of a vector, the result is contiguous.

    lower = (lambda image: [Finish(dtype=target)]) if target in ("float16", "bfloat16", "float32") else None
    return ValueStage(Action(convert, None, {}), lower).timed()(x)


@transform
def to_type(x: Array, data_type: DTypeLike) -> Array:
    """The plain cast of `type_cast`, under its name among the image transforms.

    Values keep their size; `convert_image_dtype` rescales them to the new dtype's range.

    >>> F.to_type(np.array([0, 255], np.uint8), "float32")
    array([  0., 255.], dtype=float32)
    """
    return type_cast(x, data_type)


def _to_text(x: Array, source: str, target: str) -> Array:
    if not isinstance(x, np.ndarray):
        raise TypeError(f"only NumPy arrays can hold {target}; move the array to the host first")
    if source == target:
        return x.copy()
    if source == "bytes":
        return np.strings.decode(x.astype(bytes), "utf-8")
    return np.strings.encode(x.astype(object).astype(str), "utf-8") if source == "str" else x.astype(target)


@transform
def convert_image_dtype(image: Array, dtype: DTypeLike = "float32") -> Array:
    """Cast, and rescale from one dtype's range to the other's, as torchvision's function of this name does.

    Floats span 0 to 1, and integers span 0 to their largest value. A float out of range is clipped to
    what the integer dtype holds, and NaN becomes 0.

    >>> F.convert_image_dtype(np.array([0, 51, 255], np.uint8), "float32")
    array([0. , 0.2, 1. ], dtype=float32)
    >>> F.convert_image_dtype(np.array([0, 32896, 65535], np.uint16), "uint8")
    array([  0, 128, 255], dtype=uint8)
    """
    requested = parse_dtype("dtype", dtype, _PIXELS)

    def convert(image: Array) -> Array:
        source, target = dtype_name(image), name_of(native_dtype(image, requested))
        if source not in _PIXELS:
            raise TypeError(f"expected an image of integers or floats, got dtype {source}")
        return fresh_copy(namespace(image).asarray(_rescale_range(image, source, target)))

    def lower(image: Image) -> list[Step]:
        if image.dtype == "uint8":
            return [Finish(Scaling((0.0,), (1 / 255,), (0.0,)), requested)]
        return [Finish(dtype=requested) if image.dtype in FLOATS else Replace(convert(image.pixels()))]

    return ValueStage(Action(convert, None, {}), lower if requested == "float32" else None)(image)


def _rescale_range(image: Array, source: str, target: str) -> Array:
    if source == target or (source in FLOATS and target in FLOATS):
        return cast(image, target)
    if source in INTEGERS and target in INTEGERS:
        return _shift_bits(image, source, target)
    values = cast(image, working_float(source, target))
    if target in FLOATS:
        return cast(values / float(INTEGERS[source][1]), target)
    return saturate(namespace(image).trunc(values * (INTEGERS[target][1] + 1 - _BIN_MARGIN)), target)


def _shift_bits(image: Array, source: str, target: str) -> Array:
    if INTEGERS[source][0] < 0 and INTEGERS[target][0] == 0:
        image = namespace(image).maximum(image, 0)
    gained = INTEGERS[target][1].bit_length() - INTEGERS[source][1].bit_length()
    return cast(image, target) << gained if gained >= 0 else cast(image >> -gained, target)
