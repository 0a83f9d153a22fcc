"""Resize with OpenCV or Pillow what the compiled loops do not take."""

from typing import Any

import numpy as np

from ...._core import limits
from ...._core.arrays import Array
from ...._core.dtypes import saturate
from ...._core.enums import Inter
from ...._core.finish import NO_FINISH
from ...._core.geometry import Filter, Span, Window
from ....functional.primitives.resample import PILLOW_FILTERS, resample as portable_resample

_DTYPES = frozenset(map(np.dtype, ("uint8", "uint16", "int16", "float32")))
_MOST_CHANNELS = 4
# OpenCV adds up an area in int32 or float32. Beyond so many pixels, the sum drifts or wraps.
_LARGEST_AREA_OF_BYTES = 2**16
_LARGEST_AREA = 2**10
_VALUES_IN_A_STRIP = 2**17
_MOST_LOPSIDED = 4


def can_resize(images: Array, interpolation: Filter) -> bool:
    fits = images.dtype == np.uint8 if interpolation in PILLOW_FILTERS else images.dtype in _DTYPES
    return bool(fits and images.shape[-1] <= _MOST_CHANNELS)


def resize_one(image: Array, window: Window, out: Array) -> None:
    rows, columns, interpolation = window
    assert interpolation is not None
    box, size = _cut(image, rows.source, columns.source, None), (columns.resized, rows.resized)
    if rows.kept == (0, 1, rows.resized) and columns.kept == (0, 1, columns.resized):
        resized = _resize(box, size, interpolation, out)
    else:
        resized = _cut(_resize(box, size, interpolation, None), rows.kept, columns.kept, out)
    if not np.may_share_memory(resized, out):
        out[...] = resized


def _cut(image: Array, rows: Span, columns: Span, out: Array | None) -> Array:
    import cv2

    box = image[_ascending(rows), _ascending(columns)]
    if columns.step > 0:
        return box[:: rows.step]
    return cv2.flip(box, 1 if rows.step > 0 else -1, out).reshape(box.shape)


def _ascending(span: Span) -> slice:
    low = span.start if span.step > 0 else span.start - span.length + 1
    return slice(low, low + span.length)


def _resize(box: Array, size: tuple[int, int], interpolation: Filter, out: Array | None) -> Any:
    import cv2

    if interpolation in PILLOW_FILTERS:
        return _resize_with_pillow(box, size, interpolation)
    if interpolation is Inter.AREA and _outgrows_opencv_sums(box, size):
        return _average_in_float64(box, size)
    if interpolation is not Inter.AREA or not _trips_opencv_area(box.shape[:2], size[::-1]):
        flags: dict[Filter, int] = {
            Inter.BILINEAR: cv2.INTER_LINEAR,
            Inter.BICUBIC: cv2.INTER_CUBIC,
            Inter.AREA: cv2.INTER_AREA,
        }
        resized = cv2.resize(box, size, out, interpolation=flags[interpolation]).reshape(size[1], size[0], -1)
        # OpenCV lets NaN and infinity spread through taps that have no weight.
        if box.dtype.kind != "f" or np.isfinite(resized).all():
            return resized
    return portable_resample.body(
        box, Window.resize(0, 0, box.shape[:2], size[::-1], interpolation), NO_FINISH
    )


def _outgrows_opencv_sums(box: Array, size: tuple[int, int]) -> bool:
    across, down = box.shape[1] / size[0], box.shape[0] / size[1]
    largest = _LARGEST_AREA_OF_BYTES if box.dtype == np.uint8 else _LARGEST_AREA
    return bool(min(across, down) >= 1 and across * down > largest)


def _average_in_float64(box: Array, size: tuple[int, int]) -> Array:
    """Across first, unless that shrinks far less, and in strips: the image is never widened whole."""
    import cv2

    def shrink(pixels: Array, width: int, height: int) -> Array:
        wide = pixels.astype(np.float64, order="C", copy=False)
        return cv2.resize(wide, (width, height), interpolation=cv2.INTER_AREA).reshape(height, width, -1)

    if box.shape[0] * size[0] > _MOST_LOPSIDED * box.shape[1] * size[1]:
        return _average_in_float64(box.swapaxes(0, 1), size[::-1]).swapaxes(0, 1)
    strips = np.array_split(box, min(-(-box.size // _VALUES_IN_A_STRIP), len(box)))
    narrow = np.concatenate([shrink(strip, size[0], len(strip)) for strip in strips])
    return saturate(shrink(narrow, *size), box.dtype.name)


def _trips_opencv_area(old: tuple[int, int], new: tuple[int, int]) -> bool:
    """When enlarging, OpenCV's floats can land just short of a whole position, on the wrong pixel."""
    if old[0] >= new[0] and old[1] >= new[1]:
        return False
    return any(
        (np.floor(np.arange(m) * (1 / (m / n))) != np.arange(m) * n // m).any()
        for n, m in zip(old, new, strict=True)
    )


def _resize_with_pillow(box: Array, size: tuple[int, int], interpolation: Filter) -> Array:
    from PIL import Image

    height, width, channels = box.shape
    if channels == 2:
        return np.concatenate(
            [_resize_with_pillow(box[..., c, None], size, interpolation) for c in (0, 1)], -1
        )
    mode = {1: "L", 3: "RGB", 4: "CMYK"}[channels]  # RGBA would be weighted by its alpha.
    methods = Image.Resampling.BILINEAR, Image.Resampling.BICUBIC, Image.Resampling.LANCZOS
    method = methods[PILLOW_FILTERS.index(interpolation)]
    limits.check_output((height, size[0], channels), 1)
    image = Image.frombytes(mode, (width, height), box.tobytes())
    # Across and then down, as the portable body goes. Pillow's own order depends on its version.
    resized = image.resize((size[0], height), method).resize(size, method)
    return np.asarray(resized).reshape(size[1], size[0], channels)
