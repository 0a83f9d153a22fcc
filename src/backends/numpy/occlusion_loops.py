"""The compiled loops of `occlusion.py`."""

import numpy as np

from ..._core.arrays import Array
from ...functional.primitives.occlusion import NOISE_PER_SLOT
from .geometry.copying import copy_run
from .loops import compiled
from .noise_loops import SPARE_INDICES, draw_indices

_WEIGHT_BITS = 15


@compiled
def _clipped(box: Array, height: int, width: int) -> tuple[int, int, int, int]:
    left = max(box[1], 0)
    return max(box[0], 0), left, min(box[2], height), max(min(box[3], width), left)


@compiled
def fill_boxes(out: Array, boxes: Array, source: Array, picks: Array, width: int) -> None:
    """Images are (N, P, H, bytes of a row). `source` may have one plane, or one row, for all."""
    samples, planes, height, length = out.shape
    _, own_planes, own_rows, _ = source.shape
    pixel, stride = length // width, length if own_rows > 1 else 0
    for n in range(samples):
        for box in boxes[n]:
            top, left, bottom, right = _clipped(box, height, width)
            for plane in range(planes):
                to = (n * planes + plane) * height * length + left * pixel
                start = (picks[n] * own_planes + plane % own_planes) * own_rows * length + left * pixel
                for y in range(top, bottom):
                    copy_run(out, to + y * length, source, start + y * stride, (right - left) * pixel)


@compiled
def fill_boxes_with_noise(out: Array, boxes: Array, keys: Array, levels: Array) -> None:
    samples, planes, height, width, channels = out.shape
    values = out.reshape(samples, planes * height * width * channels)
    indices = np.empty(width * channels + SPARE_INDICES, np.uint16)
    for n in range(samples):
        for box in boxes[n]:
            top, left, bottom, right = _clipped(box, height, width)
            length = (right - left) * channels
            for plane in range(planes if length else 0):
                for y in range(top, bottom):
                    start = ((plane * height + y) * width + left) * channels
                    slot, skipped = divmod(start, NOISE_PER_SLOT)
                    draw_indices(keys[n, 0], keys[n, 1], slot, skipped + length, len(levels), indices)
                    target, drawn = values[n, start:], indices[skipped:]
                    for i in range(length):
                        target[i] = levels[drawn[i]]


@compiled
def mix_samples(first: Array, second: Array, picks: Array, weights: Array, half: float, out: Array) -> None:
    """Samples are rows. Adding `half` rounds an unsigned result."""
    for n in range(len(out)):
        a, b, target = first[n], second[picks[n]], out[n]
        own, other = weights[n], np.float32(1) - weights[n]
        for i in range(len(target)):
            target[i] = own * a[i] + other * b[i] + half


@compiled
def mix_bytes(first: Array, second: Array, picks: Array, weights: Array, out: Array) -> None:
    """The same in fixed point, with the rounding multiplication that processors have for 16 bits."""
    for n in range(len(out)):
        a, b, target = first[n], second[picks[n]], out[n]
        own = np.int16(min(round(weights[n] * 2**_WEIGHT_BITS), 2**_WEIGHT_BITS - 1))
        for i in range(len(target)):
            twice = np.int32(np.int32(np.int16(a[i] - np.int16(b[i]))) * own) >> (_WEIGHT_BITS - 1)
            target[i] = b[i] + (np.int32(twice + 1) >> 1)
