"""Resample with OpenCV or Pillow, and finish in one compiled pass.

Interpolated uint8 pixels lie within one level of the portable result, or two for Pillow's filters.
"""

import sys
from typing import Any

import numpy as np

from ..._core.arrays import Array
from ..._core.enums import Inter
from ..._core.finish import Finish, scaling_table
from ..._core.geometry import NEAREST_FILTERS, Axis, Filter, Span, Window
from ...functional.primitives.resample import PILLOW_FILTERS, finished_shape, resample as portable_resample
from ..registry import register
from .deferred import bilinear, loops

_DTYPES = frozenset(map(np.dtype, ("uint8", "uint16", "int16", "float32")))
_MOST_CHANNELS = 4


@register("resample", "numpy", requires=["cv2", "numba"], extra="cpu")
def resample(images: Array, window: Window, finish: Finish, out: Array | None = None) -> Array:
    if not _is_supported(images, window, finish):
        return NotImplemented
    if out is None:
        out = np.empty(finished_shape(images, window, finish), finish.dtype or images.dtype)
    if images.ndim == 3:
        _resample_one(images, window, finish, out)
        return out
    for i, own in enumerate(window.table(len(images)).tolist()):
        own_window = Window.from_numbers(own, window.interpolation)
        for frame in np.ndindex(images.shape[1:-3]):
            _resample_one(images[i][frame], own_window, finish, out[i][frame])
    return out


def _is_supported(images: Array, window: Window, finish: Finish) -> bool:
    if images.dtype not in _DTYPES or images.shape[-1] > _MOST_CHANNELS:
        return False
    if window.interpolation in PILLOW_FILTERS and images.dtype != np.uint8:
        return False
    # Planes that are only to be scaled are quicker in NumPy than interleaved and split again.
    if window.interpolation is None and finish.channels_first and images.strides[-1] > images.strides[-2] > 0:
        return False
    return finish.dtype in (None, "float16", "float32")


def _resample_one(image: Array, window: Window, finish: Finish, out: Array) -> None:
    if finish.dtype == "float16":
        wide = np.empty(out.shape, np.float32)
        _resample_one(image, window, finish._replace(dtype="float32"), wide)
        out[...] = wide
    elif finish.dtype is None:
        _write(_move(image, window, None if finish.channels_first else out), finish, out)
    elif finish.channels_first and window.interpolation is Inter.BILINEAR and _is_rgb_bytes(image):
        numbers, table = window.numbers, scaling_table(finish.scaling, 3)
        bilinear().bilinear_to_planes(_as_rows(image), numbers[:7], numbers[7:], table, out)
    else:
        rows, table = _as_rows(_move(image, window, None)), scaling_table(finish.scaling, image.shape[2])
        if finish.channels_first:
            loops().scale_to_planes(rows, table, out)
        else:
            loops().scale_rows(rows, table, out.reshape(rows.shape))


def _is_rgb_bytes(image: Array) -> bool:
    return bool(image.dtype == np.uint8 and image.shape[2] == 3 and sys.byteorder == "little")


def _as_rows(image: Array) -> Array:
    rows = np.ascontiguousarray(image).reshape(len(image), -1)
    rows.setflags(write=False)  # Or Numba would compile once for each kind.
    return rows


def _write(moved: Array, finish: Finish, out: Array) -> None:
    import cv2

    if finish.channels_first:
        cv2.split(moved, list(out))
    elif not np.may_share_memory(moved, out):
        out[...] = moved


def _move(image: Array, window: Window, out: Array | None) -> Array:
    """The window's pixels: in `out` if that saves a copy, and possibly a view of `image`."""
    rows, columns, interpolation = window
    if interpolation is None:
        return _cut(image, rows.source, columns.source, out)
    if interpolation in NEAREST_FILTERS:
        down, across = (_nearest(axis, interpolation is Inter.NEAREST_EXACT) for axis in (rows, columns))
        return image.take(down, axis=0).take(across, axis=1, out=out, mode="clip")
    box = _cut(image, rows.source, columns.source, None)
    size = columns.resized, rows.resized
    if rows.kept == (0, 1, rows.resized) and columns.kept == (0, 1, columns.resized):
        return _resize(box, size, interpolation, out)
    return _cut(_resize(box, size, interpolation, None), rows.kept, columns.kept, out)


def _cut(image: Array, rows: Span, columns: Span, out: Array | None) -> Array:
    import cv2

    box = image[_ascending(rows), _ascending(columns)]
    if columns.step > 0:
        return box[:: rows.step]
    return cv2.flip(box, 1 if rows.step > 0 else -1, out).reshape(box.shape)


def _ascending(span: Span) -> slice:
    low = span.start if span.step > 0 else span.start - span.length + 1
    return slice(low, low + span.length)


def _nearest(axis: Axis, exact: bool) -> Array:
    # OpenCV works this out in floats, and sometimes lands on the pixel before.
    source, resized, kept = axis
    return source.start + source.step * (
        (2 * (kept.start + kept.step * np.arange(kept.length)) + exact) * source.length // (2 * resized)
    )


def _resize(box: Array, size: tuple[int, int], interpolation: Filter, out: Array | None) -> Any:
    import cv2

    if interpolation in PILLOW_FILTERS:
        return _resize_with_pillow(box, size, interpolation)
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
        box, Window.resize(0, 0, box.shape[:2], size[::-1], interpolation), Finish()
    )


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
    image = Image.frombytes(mode, (width, height), box.tobytes())
    # Across and then down, as the portable body goes. Pillow's own order depends on its version.
    resized = image.resize((size[0], height), method).resize(size, method)
    return np.asarray(resized).reshape(size[1], size[0], channels)
