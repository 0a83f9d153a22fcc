"""Fill boxes and mix samples, in one compiled call for a whole batch.

Mixed integer pixels lie within one level of the portable result.
"""

import math

import numpy as np

from ..._core.arrays import Array
from ..registry import register
from .deferred import compiled_module
from .frames import read_only

_FEW_BOXES = 4
_MIXED_DTYPES = frozenset(map(np.dtype, ("uint8", "uint16", "float32", "float64")))


@register("fill_boxes", "numpy", requires=["numba"], extra="cpu")
def fill_boxes(images: Array, boxes: Array, source: Array, picks: Array | None, overwrite: bool) -> Array:
    if source.shape[3:] != images.shape[3:] or source.dtype != images.dtype:
        return NotImplemented
    out = _writable(images, overwrite)
    # For one image and a colour, a few slices cost less than the views below.
    if len(out) == 1 and boxes.shape[1] <= _FEW_BOXES and source.shape[0] == source.shape[2] == 1:
        for top, left, bottom, right in boxes.tolist()[0]:
            if bottom > 0 and right > 0:
                columns = slice(max(left, 0), right)
                out[0, :, max(top, 0) : bottom, columns] = source[0, :, :, columns]
        return out
    if picks is None:
        picks = np.arange(len(images)) if len(source) > 1 else np.zeros(len(images), np.intp)
    rows, source_rows = _byte_rows(out), _byte_rows(read_only(source, *source.shape))
    compiled_module("occlusion_loops").fill_boxes(rows, boxes, source_rows, picks, images.shape[3])
    return out


@register("fill_boxes_with_noise", "numpy", requires=["numba"], extra="cpu")
def fill_boxes_with_noise(images: Array, boxes: Array, keys: Array, levels: Array, overwrite: bool) -> Array:
    if levels.dtype != images.dtype:
        return NotImplemented
    out = _writable(images, overwrite)
    bits = f"u{out.itemsize}"  # Values are only copied, so one loop serves all dtypes of a size.
    compiled_module("occlusion_loops").fill_boxes_with_noise(out.view(bits), boxes, keys, levels.view(bits))
    return out


@register("mix_samples", "numpy", requires=["numba"], extra="cpu")
def mix_samples(samples: Array, source: Array, picks: Array, weights: Array) -> Array:
    if samples.dtype not in _MIXED_DTYPES or source.dtype != samples.dtype:
        return NotImplemented
    out = np.empty(samples.shape, samples.dtype)
    length = math.prod(samples.shape[1:])
    first, second = (read_only(x, len(x), length) for x in (samples, source))
    loops, rows = compiled_module("occlusion_loops"), out.reshape(first.shape)
    if out.dtype == np.uint8:
        loops.mix_bytes(first, second, picks, weights, rows)
    else:
        half = np.float32(0.5 if out.dtype.kind == "u" else 0)
        loops.mix_samples(first, second, picks, weights.astype(np.result_type(weights, out)), half, rows)
    return out


def _writable(images: Array, overwrite: bool) -> Array:
    return images if overwrite and images.flags.carray else images.copy()


def _byte_rows(images: Array) -> Array:
    samples, planes, height, width, channels = images.shape
    return images.reshape(samples, planes, height, width * channels).view(np.uint8)
