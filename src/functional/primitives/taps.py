"""Which input pixels each output pixel of a resize reads, and with what weights.

Positions are worked out in integers, so every backend picks the same pixels. With n source pixels and
m resized ones, lengths are counted in units of 1 / m or 1 / 2m of a source pixel.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..._core import limits
from ..._core.arrays import Array, Namespace, namespace
from ..._core.dtypes import cast
from ..._core.enums import Inter
from ..._core.geometry import Antialiased, Axis, Filter, Window

_TAPS_WHEN_ENLARGING: dict[Filter, int] = {
    Inter.BILINEAR: 2,
    Inter.AREA: 2,
    Antialiased.BILINEAR: 3,
    Inter.BICUBIC: 4,
    Inter.PILCUBIC: 5,
    Inter.ANTIALIAS: 7,
}
_BYTES_FOR_A_TAP = 64  # Its index and weight, and what they are worked out from.


class Taps(NamedTuple):
    """Arrays of shape (taps, outputs), or (samples, taps, outputs). No weights means a copy."""

    indices: Array
    weights: Array | None


class _Grid(NamedTuple):
    xp: Namespace
    output: Array  # Index into the resized axis.
    n: Any
    m: Any
    longest: int  # A bound on n that is known while tracing.
    fewest: int  # Likewise for m, from below.
    dtype: str

    def ratio(self, numerator: Array, denominator: Any) -> Array:
        return cast(numerator, self.dtype) / cast(self.xp.asarray(denominator), self.dtype)

    def run(self, first: Array, count: int) -> Array:
        return first + self.xp.arange(count)[:, None]

    def distance(self, index: Array) -> Array:
        """From each output pixel's centre to that of source pixel `index`, in units of 1 / 2m."""
        return self.xp.abs((2 * index + 1) * self.m - (2 * self.output + 1) * self.n)

    def pixel_before_centre(self) -> Array:
        return ((2 * self.output + 1) * self.n - self.m) // (2 * self.m)


def check_taps(window: Window) -> None:
    """The taps of a long, thin result take many times its own memory."""
    if window.interpolation in _TAPS_WHEN_ENLARGING:
        taps = _TAPS_WHEN_ENLARGING[window.interpolation] * (_most(window.rows) + _most(window.columns))
        limits.check_working_memory("the weights of this resize", taps * _BYTES_FOR_A_TAP)


def _most(axis: Axis) -> int:
    """The resized length, or the kept one where that is drawn."""
    return axis.resized if type(axis.resized) is int else int(axis.kept.length)


def window_taps(
    window: Window, size: tuple[int, int], dtype: str, least: tuple[int, int] | None = None
) -> tuple[Taps, Taps]:
    """The taps of the rows and of the columns of an image of `size`, with weights of `dtype`.

    They are NumPy arrays unless the window is traced. That of a `Placement` comes with its `least`.
    """
    xp = next((xp for xp in map(namespace, window.numbers) if xp not in (None, np)), np)
    axes = window.rows, window.columns
    rows, columns = (_grid(xp, axes[k], size[k], least and least[k], dtype) for k in range(2))
    grows = (rows.n < rows.m) | (columns.n < columns.m)
    return (
        _axis_taps(window.rows, rows, window.interpolation, grows),
        _axis_taps(window.columns, columns, window.interpolation, grows),
    )


def _per_sample(xp: Namespace, value: Any) -> Array:
    return xp.asarray(value, dtype=int)[..., None, None]


def _grid(xp: Namespace, axis: Axis, extent: int, least: int | None, dtype: str) -> _Grid:
    output = _per_sample(xp, axis.kept.start) + _per_sample(xp, axis.kept.step) * xp.arange(axis.kept.length)
    longest = int(np.max(axis.source.length, initial=1)) if xp is np else extent
    n = _per_sample(xp, axis.source.length)
    if least is None:
        return _Grid(xp, output, n, axis.resized, longest, axis.resized, dtype)
    m = _per_sample(xp, axis.resized)
    return _Grid(xp, xp.minimum(xp.maximum(output, 0), m - 1), n, m, longest, least, dtype)


def _axis_taps(axis: Axis, grid: _Grid, interpolation: Filter | None, grows: Array) -> Taps:
    xp = grid.xp
    if interpolation is None:
        indices, weights = grid.output, None
    elif 2 * (grid.longest + 4) * (_most(axis) + 4) > xp.iinfo(grid.output.dtype).max:
        raise ValueError(
            f"resizing {grid.longest} pixels to {_most(axis)} needs 64-bit integers; enable jax_enable_x64"
        )
    elif interpolation is Inter.NEAREST:
        indices, weights = grid.output * grid.n // grid.m, None
    elif interpolation is Inter.NEAREST_EXACT:
        indices, weights = (2 * grid.output + 1) * grid.n // (2 * grid.m), None
    elif interpolation is Inter.AREA:
        indices, weights = _area(grid, grows)
    else:
        indices, weights = _FILTERS[interpolation](grid)
    inside = xp.minimum(xp.maximum(indices, 0), grid.n - 1)
    return Taps(_per_sample(xp, axis.source.start) + _per_sample(xp, axis.source.step) * inside, weights)


def _linear(grid: _Grid) -> tuple[Array, Array]:
    indices = grid.run(grid.pixel_before_centre(), 2)
    return indices, grid.ratio(2 * grid.m - grid.distance(indices), 2 * grid.m)


def _cubic(grid: _Grid) -> tuple[Array, Array]:
    indices = grid.run(grid.pixel_before_centre() - 1, 4)
    return indices, keys_cubic(grid.xp, grid.ratio(grid.distance(indices), 2 * grid.m), -0.75)


def _area(grid: _Grid, grows: Array) -> tuple[Array, Array]:
    # Each pixel weighs what it shares with the output pixel. If either axis grows, OpenCV uses just
    # two taps on both.
    xp = grid.xp
    end = (grid.output + 1) * grid.n
    first = grid.output * grid.n // grid.m
    indices = grid.run(first, math.ceil(grid.longest / grid.fewest) + 1)
    shared = xp.minimum(end, (indices + 1) * grid.m) - xp.maximum(end - grid.n, indices * grid.m)
    mean = grid.ratio(xp.maximum(shared, 0), grid.n)
    second = grid.ratio(xp.maximum(end - (first + 1) * grid.m, 0), grid.n)
    two_taps = xp.where(indices == first, 1 - second, xp.where(indices == first + 1, second, 0.0))
    return indices, xp.where(grows, two_taps, mean)


def _widening(grid: _Grid, radius: int, shape: Callable[[Namespace, Array], Array]) -> tuple[Array, Array]:
    """Pillow's scheme: stretch the filter when shrinking, and drop the taps that miss the image."""
    xp = grid.xp
    unit = 2 * xp.maximum(grid.n, grid.m)
    first = xp.maximum(((2 * grid.output + 1) * grid.n - radius * unit + grid.m) // (2 * grid.m), 0)
    indices = grid.run(
        first, min(math.ceil(2 * radius * max(grid.longest / grid.fewest, 1)) + 1, grid.longest)
    )
    distance = grid.ratio(grid.distance(indices), unit)
    weights = xp.where((distance < radius) & (indices < grid.n), shape(xp, distance), 0.0)
    return indices, weights / xp.sum(weights, axis=-2, keepdims=True)


def keys_cubic(xp: Namespace, x: Array, a: float) -> Array:
    """Keys' cubic convolution kernel (1981), for 0 <= x <= 2."""
    return xp.where(x <= 1, ((a + 2) * x - (a + 3)) * x * x + 1, a * (x - 1) * (x - 2) * (x - 2))


_FILTERS: dict[Filter, Callable[[_Grid], tuple[Array, Array]]] = {
    Inter.BILINEAR: _linear,
    Inter.BICUBIC: _cubic,
    Antialiased.BILINEAR: lambda grid: _widening(grid, 1, lambda xp, x: 1 - x),
    Inter.PILCUBIC: lambda grid: _widening(grid, 2, lambda xp, x: keys_cubic(xp, x, -0.5)),
    Inter.ANTIALIAS: lambda grid: _widening(grid, 3, lambda xp, x: xp.sinc(x) * xp.sinc(x / 3)),
}
