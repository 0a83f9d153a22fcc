"""Kernels that hand each frame to OpenCV, and those that take over the cases in which it is slow."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...._core.arrays import Array
from ...._core.enums import Inter
from ....functional.primitives.local_histograms import tile_size
from ....functional.primitives.lookup import LEVELS
from ...registry import register
from ..deferred import compiled_module
from ..frames import USUAL_DTYPES, frames_to_read, read_only

_LARGEST_MEDIAN, _LARGEST_MEDIAN_OF_BYTES = 5, 255
_LONGEST_JPEG_SIDE = 65_500
_MOST_CHANNELS = 4
_REACHES_OF_RUNNING_SUMS = range(5, 1024)  # Below, `blur` is quicker; above, the sums would overflow.


def _each_frame(images: Array, values: Array, out: Array) -> Iterator[tuple[Array, Any, Array]]:
    """Each frame, with its sample's value and its place in `out`."""
    frames, numbers = read_only(images, -1, *images.shape[-3:]), values.tolist()
    for i, target in enumerate(out.reshape(-1, *out.shape[-3:])):
        yield frames[i], numbers[i * len(numbers) // len(frames)], target


@register("box_filter", "numpy", requires=["cv2"], extra="cpu")
def box_filter(images: Array, sizes: Array, reach: int) -> Array:
    """Running sums cost the same for any size, but would carry a NaN along."""
    import cv2

    if images.dtype != np.uint8 or images.shape[-1] > _MOST_CHANNELS or reach not in _REACHES_OF_RUNNING_SUMS:
        return NotImplemented
    out = np.empty(images.shape, np.uint8)
    for frame, size, target in _each_frame(images, sizes, out):
        cv2.blur(frame, (size, size), target)
    return out


@register("median_filter", "numpy")
def median_by_rows(images: Array, sizes: Array, possible: tuple[int, ...]) -> Array:
    """For what OpenCV declines. Sorting all the squares at once would take a copy for each neighbour."""
    out = np.empty(images.shape, images.dtype.name)
    for frame, size, target in _each_frame(images, sizes, out):
        padded = np.pad(frame, [(size // 2,) * 2] * 2 + [(0, 0)], "edge")
        for row, squares in zip(target, sliding_window_view(padded, (size, size), (0, 1)), strict=True):
            row[...] = np.sort(squares.reshape(*row.shape, -1))[..., size * size // 2]
    return out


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


@register("median_filter", "numpy", requires=["numba"], extra="cpu")
def median_of_nine(images: Array, sizes: Array, possible: tuple[int, ...]) -> Array:
    if images.dtype != np.uint8 or set(sizes.tolist()) != {3}:
        return NotImplemented
    frames, out = frames_to_read(images), np.empty(images.shape, np.uint8)
    compiled_module("color.neighbours").median_of_nine(frames, images.shape[-1], out.reshape(frames.shape))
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
        cv2.resize(frame, None, own, scale, scale, flag)
    return out


@register("shrink", "numpy", requires=["numba"], extra="cpu")
def shrink_areas(
    images: Array, scales: Array, least: float, room: tuple[int, int], interpolation: Inter
) -> Array:
    *leading, height, width, channels = images.shape
    if interpolation is not Inter.AREA or images.dtype != np.uint8 or min(height, width) * least < 1:
        return NotImplemented
    if len(scales) == 1 and (1 / scales[0]).is_integer():
        return NotImplemented
    out = np.zeros((*leading, *room, channels), np.uint8)
    for frame, scale, target in _each_frame(images, scales, out):
        size, rows = (round(height * scale), round(width * scale)), target.reshape(room[0], -1)
        compiled_module("color.shrinking").shrink(frame.reshape(height, -1), channels, 1 / scale, *size, rows)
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
            lab = cv2.cvtColor(frame, cv2.COLOR_RGB2Lab)
            lab[..., 0] = equalizer.apply(lab[..., 0])
            cv2.cvtColor(lab, cv2.COLOR_Lab2RGB, target)
    return out


@register("jpeg_round_trip", "numpy", requires=["cv2", "simplejpeg"], extra="cpu")
def jpeg_round_trip(images: Array, qualities: Array, is_bgr: bool) -> Array:
    """simplejpeg decodes straight into the result, but encodes with a rougher transform than the usual."""
    import cv2
    import simplejpeg

    if max(images.shape[-3:-1]) > _LONGEST_JPEG_SIDE:
        return NotImplemented
    out = np.empty(images.shape, np.uint8)
    colours = "GRAY" if images.shape[-1] == 1 else "BGR" if is_bgr else "RGB"
    for frame, quality, target in _each_frame(images, qualities, out):
        given = cv2.cvtColor(frame, cv2.COLOR_RGB2BGR, target) if colours == "RGB" else frame
        _, data = cv2.imencode(".jpg", given, (cv2.IMWRITE_JPEG_QUALITY, quality))
        simplejpeg.decode_jpeg(data, colours, fastdct=False, fastupsample=False, buffer=target)
    return out
