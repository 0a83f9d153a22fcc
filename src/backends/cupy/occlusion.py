"""Fill boxes, or blend samples, in one launch. Noise is drawn on the device, and only inside the boxes."""

import math
from typing import Any

import numpy as np

from ..._core.arrays import Array, beside, namespace
from ..._core.dtypes import name_of
from .launch import Strided, blocks_for, empty, launch, noise_macros, serves, with_one_leading_axis
from .strips import COMPUTED, MOVED, as_bits, launch_strips, pixel_types, stacked, takes


@serves("fill_boxes")
def fill_boxes(images: Array, boxes: Array, source: Array, picks: Array | None, overwrite: bool) -> Array:
    if not takes(images, MOVED) or not isinstance(picks, np.ndarray | None):
        return NotImplemented
    source = source.reshape(*[1] * (images.ndim - source.ndim), *source.shape)
    numbers = np.arange(source.shape[0] * source.shape[1], dtype=np.int64).reshape(source.shape[:2])
    picked = np.broadcast_to(numbers if picks is None else numbers[picks], images.shape[:2])
    planes = with_one_leading_axis(beside(source, images, images.dtype), 3)
    whole = namespace(images).broadcast_to(planes, (planes.shape[0], *images.shape[2:]))
    return _fill(images, boxes, {}, stacked(whole), picked)


@serves("fill_boxes_with_noise")
def fill_boxes_with_noise(images: Array, boxes: Array, keys: Array, levels: Array, overwrite: bool) -> Array:
    if not takes(images, MOVED):
        return NotImplemented
    return _fill(images, boxes, noise_macros(levels), keys, levels.astype(images.dtype, copy=False))


@serves("mix_samples")
def mix_samples(samples: Array, source: Array, picks: Array, weights: Array) -> Array:
    if name_of(samples.dtype) not in COMPUTED:
        return NotImplemented
    rows = (Strided(x.reshape(len(x), math.prod(x.shape[1:]))) for x in (samples, source))
    result = empty(samples.shape, samples.dtype, samples)
    mixes = picks.astype(np.int64), weights.astype(np.float32)
    return launch("mix_samples", pixel_types(samples), blocks_for(result.size), result, *rows, *mixes)


def _fill(images: Array, boxes: Array, macros: dict[str, Any], *source: Any) -> Array:
    return launch_strips(
        "fill_boxes",
        macros | {"PIXEL": as_bits(images.dtype)},
        images.shape,
        empty(images.shape, images.dtype, images),
        stacked(images),
        images.shape[1],
        boxes.astype(np.int32, copy=False),
        boxes.shape[1],
        *source,
    )
