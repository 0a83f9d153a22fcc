"""Kernels that hand each frame to OpenCV."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...._core.arrays import Array
from ...._core.enums import Inter
from ....functional.primitives.local_histograms import tile_size
from ....functional.primitives.lookup import LEVELS
from ...registry import register
from ..frames import USUAL_DTYPES, read_only

_LARGEST_MEDIAN, _LARGEST_MEDIAN_OF_BYTES = 5, 255
_LONGEST_JPEG_SIDE = 65_500
_MOST_CHANNELS = 4


def _each_frame(images: Array, values: Array, out: Array) -> Iterator[tuple[Array, Any, Array]]:
    """Each frame, with its sample's value and its place in `out`."""
    frames, numbers = read_only(images, -1, *images.shape[-3:]), values.tolist()
    for i, target in enumerate(out.reshape(-1, *out.shape[-3:])):
        yield frames[i], numbers[i * len(numbers) // len(frames)], target


@register("median_filter", "numpy", requires=["cv2"], extra="cpu")
def median_filter(images: Array, sizes: Array, possible: tuple[int, ...]) -> Array:
    import cv2

    largest = _LARGEST_MEDIAN_OF_BYTES if images.dtype == np.uint8 else _LARGEST_MEDIAN
    if images.dtype not in USUAL_DTYPES or max(sizes.tolist(), default=0) > largest:
        return NotImplemented
    out = np.empty(images.shape, images.dtype)
    for frame, size, target in _each_frame(images, sizes, out):
        if images.shape[-1] in (1, 3, 4):
            cv2.medianBlur(frame, size, target)
        else:
            for c in range(images.shape[-1]):
                target[..., c] = cv2.medianBlur(frame[..., c].copy(), size)
    return out


@register("shrink", "numpy", requires=["cv2"], extra="cpu")
def shrink(images: Array, scales: Array, least: float, room: tuple[int, int], interpolation: Inter) -> Array:
    import cv2

    *leading, height, width, channels = images.shape
    if images.dtype not in USUAL_DTYPES or channels > _MOST_CHANNELS or min(height, width) * least < 1:
        return NotImplemented
    flag = {
        Inter.NEAREST: cv2.INTER_NEAREST,
        Inter.BILINEAR: cv2.INTER_LINEAR,
        Inter.BICUBIC: cv2.INTER_CUBIC,
        Inter.AREA: cv2.INTER_AREA,
    }[interpolation]
    out = np.zeros((*leading, *room, channels), images.dtype)
    for frame, scale, target in _each_frame(images, scales, out):
        own = target[: round(height * scale), : round(width * scale)]
        own[...] = cv2.resize(frame, None, None, scale, scale, flag).reshape(own.shape)
    return out


@register("equalize_tiles", "numpy", requires=["cv2"], extra="cpu")
def equalize_tiles(images: Array, limits: Array, tiles: tuple[int, int]) -> Array:
    import cv2

    out, (height, width) = np.empty(images.shape, np.uint8), tile_size(images.shape[-3:-1], tiles)
    for frame, limit, target in _each_frame(images, limits, out):
        # OpenCV takes the limit in flat histograms, and rounds down.
        equalizer = cv2.createCLAHE((limit + 0.5) * LEVELS / (height * width), tiles[::-1])
        if images.shape[-1] == 1:
            equalizer.apply(frame, target)
        else:
            cv2.cvtColor(frame, cv2.COLOR_RGB2Lab, target)
            cv2.insertChannel(equalizer.apply(cv2.extractChannel(target, 0)), target, 0)
            cv2.cvtColor(target, cv2.COLOR_Lab2RGB, target)
    return out


@register("jpeg_round_trip", "numpy", requires=["cv2"], extra="cpu")
def jpeg_round_trip(images: Array, qualities: Array, is_bgr: bool) -> Array:
    import cv2

    if max(images.shape[-3:-1]) > _LONGEST_JPEG_SIDE:
        return NotImplemented
    out, swaps = np.empty(images.shape, np.uint8), images.shape[-1] == 3 and not is_bgr
    for frame, quality, target in _each_frame(images, qualities, out):
        given = cv2.cvtColor(frame, cv2.COLOR_RGB2BGR, target) if swaps else frame
        _, data = cv2.imencode(".jpg", given, (cv2.IMWRITE_JPEG_QUALITY, quality))
        decoded: Any = cv2.imdecode(data, cv2.IMREAD_UNCHANGED)
        if swaps:
            cv2.cvtColor(decoded, cv2.COLOR_BGR2RGB, target)
        else:
            target[...] = decoded.reshape(target.shape)
    return out
