"""What the colour transforms share: curves that become tables, and the coin that skips an op."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from ...._core import draws, varying
from ...._core.arrays import Array, beside, contiguous, namespace
from ...._core.draws import Drawn
from ...._core.dtypes import FLOATS, cast, saturate, working_float
from ...._core.keys import Key
from ...._core.varying import Varying
from ...primitives.color import as_float, by_sample, full_scale
from ...primitives.lookup import LEVELS, lookup
from ...stages import ByteTable, Image, Replace, Stage, Step, image_stage
from ...stages.action import Drawing, toss
from ...stages.images import Check, Lowering
from .checking import check_tones

# Maps float pixels and some parameters to float pixels, value by value.
Curve: TypeAlias = Callable[..., Array]

TOP_LEVEL = LEVELS - 1
BYTES = np.arange(LEVELS, dtype=np.uint8)
# A smaller divisor counts as zero, since a gradient would divide by its square, which float32 cannot hold.
NEGLIGIBLE = 1e-18
_RAMP = BYTES.astype(np.float32)[None, :]
_VALUES_IN_A_BAND = 2**16
_NUMBERS = frozenset({int, float})


def white_of(image: Image, max_value: float | None, of_floats: float = 1) -> float:
    return max_value or (of_floats if image.dtype in FLOATS else full_scale(image.dtype))


def color_stage(
    lower: Lowering, draw: Drawing | None = None, check: Check = check_tones, **options: Any
) -> Stage:
    return image_stage(lower, draw, check=check, **options)


def draw_factor(image: Image, key: Key, degrees: tuple[Drawn, ...]) -> dict[str, Drawn]:
    return {"factor": draws.uniform(draws.words(key)[0], degrees[0], degrees[-1])}


def sometimes(prob: Varying, steps: Callable[[Image], list[Step]], check: Check = check_tones) -> Stage:
    """With probability `prob`, take `steps`, which give one table or one result like the image."""
    prob = varying.probability("prob", prob)

    def lower(image: Image, applied: Drawn) -> list[Step]:
        if draws.is_number(applied):
            return steps(image) if applied else []
        return [_only_where(applied, image, step) for step in steps(image)]

    if draws.is_number(prob) and prob in (0, 1):  # Not random, and the draws of later steps depend on that.
        return color_stage(lower, lambda image: {"applied": prob == 1}, check)
    return color_stage(lower, toss, check, prob=prob)


def _only_where(applied: Array, image: Image, step: Step) -> Step:
    if isinstance(step, Replace):
        chosen = by_sample(as_vector(applied), step.pixels)
        return Replace(namespace(chosen).where(chosen, step.pixels, image.pixels()))
    assert isinstance(step, ByteTable)
    anchor = draws.anchor(step.table, applied)
    chosen = beside(applied, anchor)[..., None, None]
    return ByteTable(namespace(anchor).where(chosen, beside(step.table, anchor), beside(BYTES, anchor)))


def as_vector(value: Drawn) -> Array:
    """A drawn value as primitives take it: one entry, or one for each sample."""
    return np.array([value]) if type(value) in _NUMBERS else value.reshape(-1)


def curve_steps(image: Image, curve: Curve, *values: Any) -> list[Step]:
    """Map the pixels by `curve(pixels, *values)` and round to the image's dtype; for uint8, by a table.

    A value is drawn, or is an array that has the image's leading axes and then one for the channels.
    """
    if image.dtype != "uint8":
        like = as_float(image.pixels()[..., :1, :1, :])
        spread = [
            v if type(v) in _NUMBERS else _by_channel(v, image, like)[..., None, None, :] for v in values
        ]
        return [Replace(_mapped(image.pixels(), lambda x: curve(x, *spread), image.dtype))]
    if _NUMBERS.issuperset(map(type, values)):
        return [_fixed_table(curve, values)]
    ramp = beside(_RAMP, draws.anchor(*values))
    spread = [v if type(v) in _NUMBERS else _by_channel(v, image, ramp)[..., None] for v in values]
    return table_steps(image, as_bytes(curve(ramp, *spread)))


def for_channels(image: Image, values: Array) -> Array:
    """`values` of shape (C,) or (N, C), as `curve_steps` takes one for each channel."""
    xp, channels = namespace(values), values.shape[-1]
    frames = [1] * len(image.shape[:-3])
    return xp.reshape(xp.broadcast_to(values, (*image.batch, channels)), (*image.batch, *frames, channels))


def as_rows(*values: Drawn) -> Array:
    """Drawn values as primitives take several: in one row, or one for each sample."""
    return draws.stack(values).reshape(-1, len(values))


def table_steps(image: Image, tables: Array) -> list[Step]:
    """Look up uint8 pixels in `tables`, which have the image's leading axes and then (1 or C, 256)."""
    xp, samples = namespace(tables), len(image.batch)
    if math.prod(tables.shape[samples:-2]) == 1:
        return [ByteTable(xp.reshape(tables, (*tables.shape[:samples], *tables.shape[-2:])))]
    pixels = image.pixels()
    count = math.prod(pixels.shape[:-3])
    frames = xp.reshape(pixels, (count, *pixels.shape[-3:]))
    return [
        Replace(xp.reshape(lookup(frames, xp.reshape(tables, (count, *tables.shape[-2:]))), pixels.shape))
    ]


def on_bytes(image: Image, max_value: float | None, work: Callable[[Array], Array]) -> list[Step]:
    """The step that gives `work(pixels)`, which takes and gives uint8 with 255 for white."""
    pixels, level = image.pixels(), white_of(image, max_value) / TOP_LEVEL
    if image.dtype == "uint8" and level == 1:
        return [Replace(work(pixels))]
    result, wide = work(_mapped(pixels, lambda x: x / level, "uint8")), working_float(image.dtype)
    return [Replace(_mapped(result, lambda x: cast(x, wide) * level, image.dtype))]


def _mapped(pixels: Array, function: Callable[[Array], Array], dtype: str) -> Array:
    """`function` of the pixels as floats, stored as `dtype`. On the host, only a band is floats at a time."""
    if type(pixels) is not np.ndarray or pixels.size <= _VALUES_IN_A_BAND:
        return contiguous(saturate(function(as_float(pixels)), dtype))
    out, height = np.empty(pixels.shape, dtype), pixels.shape[-3]
    rows = max(_VALUES_IN_A_BAND * height // pixels.size, 1)
    for top in range(0, height, rows):
        band = np.s_[..., top : top + rows, :, :]
        out[band] = saturate(function(as_float(pixels[band])), dtype)
    return out


def leading_axes(image: Image) -> int:
    return len(image.batch) + len(image.shape[:-3])


@lru_cache(maxsize=256)
def _fixed_table(curve: Curve, values: tuple[float, ...]) -> ByteTable:
    return ByteTable(as_bytes(curve(_RAMP, *values)))


def as_bytes(table: Array) -> Array:
    """`saturate` for a table. On the host, its guards would cost as much as looking up a photo."""
    if type(table) is not np.ndarray:
        return saturate(table, "uint8")
    return np.rint(np.minimum(np.maximum(table, 0.0), float(TOP_LEVEL))).astype(np.uint8)


def _by_channel(value: Array, image: Image, like: Array) -> Array:
    shape = (*value.shape, *[1] * (leading_axes(image) + 1 - value.ndim))
    return namespace(like).reshape(beside(value, like, like.dtype), shape)
