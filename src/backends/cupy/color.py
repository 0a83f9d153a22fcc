"""Tables, histograms, colour adjustments and filters, with parameters for each sample."""

import math

import numpy as np

from ..._core.arrays import Array, namespace
from ..._core.dtypes import name_of, working_float
from ...functional.primitives.color import CONTRAST
from ...functional.primitives.image_filters import SMOOTHING_TOTAL
from ...functional.primitives.lookup import LEVELS
from .launch import empty, serves
from .strips import COMPUTED, blocks_per_image, frames_per_entry, launch_strips, pixel_types, stacked, takes

_BYTES = frozenset({"uint8"})
_SUMMING_STRIP = 64  # A block pays once for gathering its threads' sums, so it takes more pixels.


@serves("lookup")
def lookup(images: Array, table: Array, out: Array | None = None) -> Array:
    if not takes(images, _BYTES):
        return NotImplemented
    frames = frames_per_entry(images, math.prod(table.shape[:-2]))
    return launch_strips(
        "lookup", {}, images.shape, _like(images), stacked(images), table, table.shape[-2], frames
    )


@serves("histogram")
def histogram(images: Array) -> Array:
    if not takes(images, _BYTES):
        return NotImplemented
    counts = namespace(images).zeros((*images.shape[:-3], images.shape[-1], LEVELS), dtype=np.int32)
    return launch_strips("histogram", {}, images.shape, counts, stacked(images), strip=_SUMMING_STRIP)


@serves("channel_means")
def channel_means(images: Array) -> Array:
    """Bytes are summed as they are, without a copy as floats."""
    if not takes(images, _BYTES):
        return NotImplemented
    xp = namespace(images)
    sums = xp.sum(xp.sum(images, axis=-3, dtype=np.uint64), axis=-2)
    return (sums / math.prod(images.shape[-3:-1])).astype(np.float32)


@serves("adjust_colors")
def adjust_colors(images: Array, kinds: tuple[int, ...], factors: Array, order: Array) -> Array:
    if not (takes(images, COMPUTED) and isinstance(factors, np.ndarray) and isinstance(order, np.ndarray)):
        return NotImplemented
    macros = pixel_types(images)
    work, size = macros["WORK"], images.shape[-3:-1]
    factors, order = np.broadcast_arrays(factors.astype(work), order)
    steps = np.array(kinds, np.int32)[order], np.take_along_axis(factors, order, axis=1), len(kinds)
    arguments = stacked(images), *steps, frames_per_entry(images, len(order))
    means = None
    if CONTRAST in kinds:
        blocks = blocks_per_image(size, _SUMMING_STRIP)
        sums = empty((*images.shape[:-3], blocks, images.shape[-1]), work, images)
        measuring = macros | {"RESULT": work, "MEASURES": 1}
        launch_strips("adjust_colors", measuring, images.shape, sums, *arguments, None, strip=_SUMMING_STRIP)
        means = namespace(images).sum(sums, axis=-2) / math.prod(size)
    writing = macros | {"RESULT": macros["PIXEL"], "MEASURES": 0}
    return launch_strips("adjust_colors", writing, images.shape, _like(images), *arguments, means)


@serves("blur")
def blur(images: Array, down: Array, across: Array) -> Array:
    return blur_samples(images, down[None], across[None])


@serves("blur_samples")
def blur_samples(images: Array, down: Array, across: Array) -> Array:
    if not takes(images, COMPUTED):
        return NotImplemented
    dtype, work = name_of(images.dtype), working_float(name_of(images.dtype))
    for weights, is_down, target in ((down, 1, work), (across, 0, dtype)):
        macros = pixel_types(images) | {"RESULT": target, "DOWN": is_down}
        result = empty(images.shape, target, images)
        taps = weights.astype(work), weights.shape[1], frames_per_entry(images, weights.shape[0])
        images = launch_strips("blur", macros, images.shape, result, stacked(images), *taps)
    return images


@serves("sharpen")
def sharpen(images: Array, factors: Array) -> Array:
    if not takes(images, COMPUTED):
        return NotImplemented
    macros = pixel_types(images)
    gains = (factors.astype(macros["WORK"]) - 1) * (1 / SMOOTHING_TOTAL)
    frames = frames_per_entry(images, gains.shape[0])
    return launch_strips("sharpen", macros, images.shape, _like(images), stacked(images), gains, frames)


def _like(images: Array) -> Array:
    return empty(images.shape, images.dtype, images)
