"""The compiled loops of `occlusion.py`."""

import numpy as np

from ..._core.arrays import Array
from ..._core.keys import DRAW
from ...functional.primitives.occlusion import NOISE_PER_SLOT
from .loops import compiled, mix_one

_WEIGHT_BITS = 15


@compiled
def fill_boxes(out: Array, boxes: Array, source: Array, picks: Array, width: int) -> None:
    """Images are (N, P, H, bytes of a row). `source` may have one plane, or one row, for all."""
    pixel = out.shape[3] // width
    plane_step, row_step = int(source.shape[1] > 1), int(source.shape[2] > 1)
    for n in range(out.shape[0]):
        for k in range(boxes.shape[1]):
            top, left, bottom, right = boxes[n, k, 0], boxes[n, k, 1], boxes[n, k, 2], boxes[n, k, 3]
            for plane in range(out.shape[1]):
                target, origin = out[n, plane], source[picks[n], plane * plane_step]
                for y in range(top, bottom):
                    for i in range(np.uintp(left * pixel), np.uintp(right * pixel)):
                        target[np.uintp(y), i] = origin[np.uintp(y * row_step), i]


@compiled
def fill_boxes_with_noise(out: Array, boxes: Array, keys: Array, levels: Array) -> None:
    samples, planes, height, width, channels = out.shape
    values = out.reshape(samples, planes * height * width * channels)
    words = np.empty((width * channels // NOISE_PER_SLOT + 2, 2), np.uint32)
    noise = np.empty(len(words) * NOISE_PER_SLOT, levels.dtype)
    for n in range(samples):
        for top, left, bottom, right in boxes[n]:
            length = (right - left) * channels
            for plane in range(planes):
                for y in range(top, bottom):
                    start = ((plane * height + y) * width + left) * channels
                    slot, skipped = divmod(start, NOISE_PER_SLOT)
                    _draw(keys[n, 0], keys[n, 1], slot, levels, words[: length // NOISE_PER_SLOT + 2], noise)
                    target, drawn = values[n, start:], noise[skipped:]
                    for i in range(length):
                        target[i] = drawn[i]


@compiled
def _draw(high: int, low: int, slot: int, levels: Array, words: Array, noise: Array) -> None:
    for i in range(len(words)):
        words[i, 0], words[i, 1] = mix_one(np.int64(high), np.int64(low), DRAW, slot + i, 0xFFFFFFFF)
    flat, count = words.reshape(-1), np.uint64(len(levels))
    for i in range(len(flat)):
        noise[2 * i] = levels[np.uint64(flat[i]) * count >> np.uint64(32)]
        noise[2 * i + 1] = levels[np.uint64(np.uint32(flat[i] << 16)) * count >> np.uint64(32)]


@compiled
def mix_samples(first: Array, second: Array, picks: Array, weights: Array, half: float, out: Array) -> None:
    """Samples are rows. Adding `half` rounds an unsigned result."""
    for n in range(len(out)):
        a, b, target = first[n], second[picks[n]], out[n]
        own, other = weights[n], np.float32(1) - weights[n]
        for i in range(len(target)):
            target[i] = own * a[i] + other * b[i] + half


@compiled
def mix_bytes(first: Array, second: Array, picks: Array, weights: Array, half: float, out: Array) -> None:
    for n in range(len(out)):
        a, b, target = first[n], second[picks[n]], out[n]
        own = np.int16(min(weights[n] * 2**_WEIGHT_BITS + half, 2**_WEIGHT_BITS - 1))
        for i in range(len(target)):
            twice = np.int32(np.int32(np.int16(a[i] - np.int16(b[i]))) * own) >> (_WEIGHT_BITS - 1)
            target[i] = b[i] + (np.int32(twice + 1) >> 1)
