"""Crop, flip and resize, and then finish in one compiled pass.

Interpolated uint8 pixels lie within one level of the portable result, or two for Pillow's filters.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ...._core import memory
from ...._core.arrays import Array
from ...._core.enums import Border, Inter
from ...._core.finish import NO_FINISH, Finish, scaling_table
from ...._core.geometry import NEAREST_FILTERS, Filter, Padding, Placement, Window
from ....functional.primitives.resample import PILLOW_FILTERS, finished_shape
from ....functional.primitives.taps import check_taps, window_taps
from ...registry import register
from ..deferred import compiled_module
from ..frames import BYTE, as_frames, blank_row, frames_to_read, is_planar, is_rgb_bytes, planes_of, read_only
from .other_resizes import can_resize, resize_one
from .pad import pad

_SCALED_DTYPES = frozenset(map(np.dtype, ("uint8", "uint16", "int16", "float32")))
_TRANSPOSE = Finish(channels_first=True)
_NO_SCALING = scaling_table(None, 0)
_NO_BYTES, _NO_FLOATS = np.empty(0, BYTE), np.empty(0, np.float32)
_MOST_SHRINKING = 64  # Beyond this, the weights of a wide filter are too small for fixed point.
_BYTES_AT_A_TIME = 2**18  # Of moved pixels, which then wait for their finish in the cache.


@register("resample", "numpy", requires=["cv2", "numba"], extra="cpu")
def resample(images: Array, window: Window, finish: Finish, out: Array | None = None) -> Array:
    interpolation = window.interpolation
    is_plain_copy = interpolation is None and images.ndim == 3 and finish == NO_FINISH and out is None
    if is_plain_copy and not is_planar(images) and (copy := _quick_copy(images, window)) is not None:
        return copy
    suits = _suits_the_loop(images, window.rows.resized, window.columns.resized, interpolation)
    is_one_pass = suits and finish.dtype in (None, "float32")
    if not (is_one_pass or _is_supported(images, window, finish)):
        return NotImplemented
    check_taps(window)
    if out is None:
        out = memory.empty(finished_shape(images, window, finish), finish.dtype or images.dtype)
    if not out.size:
        return out
    windows = np.array([window.numbers], np.int32) if images.ndim == 3 else window.table(len(images))
    if is_one_pass:
        _resize_rgb(images, windows, interpolation, finish, out)
    elif finish == NO_FINISH:
        _move(images, windows, interpolation, out)
    elif finish == _TRANSPOSE and _stays_in_planes(images, interpolation, finish):
        _move(planes_of(images), windows, interpolation, out[..., None])
    elif window.is_whole(images.shape[-3:-1]):
        _finish(images, finish, out)
    elif images.ndim == 3:
        _finish(_moved(images, windows, window, finish), finish, out)
    else:
        _in_runs(lambda part: images[part], images, windows, window, finish, out)
    return out


@register("resample_list", "numpy", requires=["cv2", "numba"], extra="cpu")
def resample_list(first: Array, others: Sequence[Array], window: Window, finish: Finish) -> Array:
    images, interpolation = [first, *others], window.interpolation
    if not _is_supported(first, window, finish):
        return NotImplemented
    check_taps(window)
    out = memory.empty((len(images), *finished_shape(first, window, finish)), finish.dtype or first.dtype)
    windows = window.table(len(images))
    for i, (image, numbers) in enumerate(zip(images, windows.tolist(), strict=True)):
        if finish.dtype in (None, "float32") and _suits_the_loop(
            image, numbers[3], numbers[10], interpolation
        ):
            _resize_rgb(image, windows[i : i + 1], interpolation, finish, out[i])
        else:
            out[i] = resample(image, Window.from_numbers(numbers, interpolation), finish, out[i])
    return out


@register("pad_and_resample", "numpy", requires=["cv2", "numba"], extra="cpu")
def pad_and_resample(
    images: Array, padding: Padding, window: Window, finish: Finish, out: Array | None = None
) -> Array:
    """Pad a few images at a time, so that the padded batch never exists."""
    if (
        images.ndim == 3
        or not images.size
        or finish == NO_FINISH
        or not _is_supported(images, window, finish)
    ):
        return NotImplemented
    check_taps(window)
    if out is None:
        out = memory.empty(finished_shape(images, window, finish), finish.dtype or images.dtype)
    windows, is_copy = window.table(len(images)), window.interpolation is None
    if is_copy and padding.mode is Border.CONSTANT and finish.dtype == "float32" and is_rgb_bytes(images):
        blank, table = blank_row(padding.fill, padding.size[1], 3, BYTE), scaling_table(finish.scaling, 3)
        compiled_module("geometry.padded_crops").crop_and_scale(
            frames_to_read(images),
            padding.top,
            padding.left,
            blank,
            windows,
            table,
            finish.channels_first,
            out.ravel(),
        )
    else:
        _in_runs(lambda part: pad(images[part], padding), images, windows, window, finish, out)
    return out


@register("place", "numpy", requires=["cv2", "numba"], extra="cpu")
def place(images: Array, placement: Placement) -> Array:
    (height, width), channels = placement.size, images.shape[-1]
    out = memory.empty((*images.shape[:-3], height, width, channels), images.dtype)
    blank = blank_row(placement.fill, width, channels, images.dtype).view(images.dtype).reshape(width, -1)
    return place_onto(out, images, placement, blank)


@register("place_onto", "numpy", requires=["cv2", "numba"], extra="cpu")
def place_onto(out: Array, images: Array, placement: Placement, blank: Array | None = None) -> Array:
    """Resize what shows of each image, straight onto the canvas if it spans whole rows.

    The rest gets the row `blank`, if there is one.
    """
    window = placement.window
    if not images.size or not _is_supported(images, window, NO_FINISH):
        return NotImplemented
    samples, canvases = (images, out) if images.ndim > 3 else (images[None], out[None])
    for image, numbers, canvas in zip(samples, window.table(len(samples)), canvases, strict=True):
        (top, bottom), (left, right) = _keep_what_shows(numbers[:7]), _keep_what_shows(numbers[7:])
        band = canvas[..., top:bottom, :, :]
        if blank is not None:
            canvas[..., :top, :, :] = canvas[..., bottom:, :, :] = blank
            band[..., :left, :], band[..., right:, :] = blank[:left], blank[right:]
        if (part := band[..., left:right, :]).size:
            moved = part if part.flags.c_contiguous else memory.empty(part.shape, part.dtype)
            _move(image[None], numbers[None], placement.interpolation, moved[None])
            if moved is not part:
                part[...] = moved
    return out


def _keep_what_shows(axis: Array) -> tuple[int, int]:
    """Cut the kept span in an axis's numbers to the resized image, and say where on the canvas it lies."""
    resized, first, _, length = axis[3:].tolist()
    start, stop = (min(max(edge - first, 0), length) for edge in (0, resized))
    axis[4], axis[6] = first + start, stop - start
    return start, stop


def _quick_copy(image: Array, window: Window) -> Array | None:
    """The usual crops and flips of one image. Setting up the general loop would add a fifth to them."""
    (top, step, height), (left, across, width) = window.rows.source, window.columns.source
    band = image[top : top + height] if step > 0 else image[top - height + 1 : top + 1]
    if across > 0 and step < 0 and is_rgb_bytes(image):
        import cv2

        return cv2.flip(band[:, left : left + width], 0)
    if across > 0:
        return band[::step, left : left + width].copy()
    if step < 0 or width < image.shape[1] or not is_rgb_bytes(image):
        return None
    out = np.empty(band.shape, BYTE)
    compiled_module("geometry.copying").mirror_rgb(read_only(band, *band.shape), out)
    return out


def _in_runs(
    read: Callable[[slice], Array], images: Array, windows: Array, window: Window, finish: Finish, out: Array
) -> None:
    """Move and finish a stack, whose runs of samples come from `read`."""
    count = max(_BYTES_AT_A_TIME // (out[0].size * images.itemsize), 1)
    for start in range(0, len(images), count):
        part = slice(start, start + count)
        _finish(_moved(read(part), windows[part], window, finish), finish, out[part])


def _moved(images: Array, windows: Array, window: Window, finish: Finish) -> Array:
    """The pixels that wait for `finish`."""
    if _stays_in_planes(images, window.interpolation, finish):
        return _moved(planes_of(images), windows, window, NO_FINISH).swapaxes(-4, -1)[..., 0, :, :, :]
    moved = np.empty((*images.shape[:-3], *window.size, images.shape[-1]), images.dtype)
    return _move(images, windows, window.interpolation, moved)


def _stays_in_planes(images: Array, interpolation: Filter | None, finish: Finish) -> bool:
    """Whether to move each plane as a grey image. Only RGB bytes are interpolated sooner together."""
    together = is_rgb_bytes(images) and interpolation not in (None, *NEAREST_FILTERS)
    return finish.channels_first and not together and is_planar(images)


def _is_supported(images: Array, window: Window, finish: Finish) -> bool:
    interpolation = window.interpolation
    if (
        interpolation is not None
        and interpolation not in NEAREST_FILTERS
        and not can_resize(images, interpolation)
    ):
        return False
    if finish == NO_FINISH:
        return bool(images.dtype.isnative)
    return images.dtype in _SCALED_DTYPES and finish.dtype in (None, "float16", "bfloat16", "float32")


def _move(images: Array, windows: Array, interpolation: Filter | None, out: Array) -> Array:
    """Fill `out`. `windows` has a row of numbers for one image, or for each entry of the first axis."""
    if interpolation is None or interpolation in NEAREST_FILTERS:
        size, centred = images.shape[-1] * images.itemsize, interpolation is Inter.NEAREST_EXACT
        compiled_module("geometry.copying").copy_windows(
            frames_to_read(images), size, windows, centred, as_frames(out)
        )
    elif _suits_the_loop(images, windows[0, 3], windows[0, 10], interpolation):
        _resize_rgb(images, windows, interpolation, NO_FINISH, out)
    else:
        is_stack = images.ndim > 3 and len(images) == len(windows)
        samples, results = (images, out) if is_stack else (images[None], out[None])
        for sample, numbers, result in zip(samples, windows, results, strict=True):
            for frame in np.ndindex(sample.shape[:-3]) if sample.ndim > 3 else [()]:
                resize_one(sample[frame], Window.from_numbers(numbers.tolist(), interpolation), result[frame])
    return out


def _suits_the_loop(images: Array, height: int, width: int, interpolation: Filter | None) -> bool:
    """Whether `_resize_rgb` takes boxes of `images` that are resized to that height and width."""
    if interpolation is None or interpolation in NEAREST_FILTERS or not is_rgb_bytes(images):
        return False
    return interpolation is Inter.BILINEAR or bool(
        images.shape[-3] <= _MOST_SHRINKING * height and images.shape[-2] <= _MOST_SHRINKING * width
    )


def _resize_rgb(images: Array, windows: Array, interpolation: Any, finish: Finish, out: Array) -> None:
    taps, is_linear = None, interpolation is Inter.BILINEAR
    if not is_linear:
        if len(windows) > 1:  # Each has weights of its own.
            for i, (sample, result) in enumerate(zip(images, out, strict=True)):
                _resize_rgb(sample, windows[i : i + 1], interpolation, finish, result)
            return
        _, _, height, new_height, _, _, _, _, _, width, new_width, *_ = windows[0].tolist()
        grows = interpolation is Inter.AREA and (height < new_height or width < new_width)
        taps = _taps(height, new_height, interpolation, grows) + _taps(width, new_width, interpolation, grows)
    in_planes = is_planar(images)
    compiled_module("geometry.resize_loops").resize(
        read_only(planes_of(images) if in_planes else images, -1),
        images.shape[-3],
        3 * images.shape[-2],
        in_planes,
        windows,
        taps,
        not is_linear and interpolation in PILLOW_FILTERS,
        scaling_table(finish.scaling, 3) if finish.dtype else _NO_SCALING,
        finish.channels_first,
        *((_NO_BYTES, out.ravel()) if finish.dtype else (out.ravel(), _NO_FLOATS)),
    )


@lru_cache(maxsize=1024)
def _taps(n: int, m: int, interpolation: Filter, other_axis_grows: bool) -> tuple[Array, Array]:
    """For each of `m` pixels, the first of the even number among `n` that it reads, and their weights."""
    window = Window.resize(0, 0, (1, n), (1 + other_axis_grows, m), interpolation)
    _, (indices, weights) = window_taps(window, (1, n), "float64")
    assert weights is not None
    first = indices.min(axis=0)
    reach = np.where(weights == 0, 0, indices - first)
    dense = np.zeros((m, (reach.max() + 2) // 2 * 2))
    np.add.at(dense, (np.arange(m), reach), weights)
    # Rounding the running sum keeps the total at exactly one.
    sums = np.rint(dense.cumsum(axis=1) * 2 ** compiled_module("geometry.taps").WEIGHT_BITS)
    return first.astype(np.intp), np.diff(sums, prepend=0).astype(np.int16).ravel()


def _finish(moved: Array, finish: Finish, out: Array) -> None:
    import cv2

    height, width, channels = moved.shape[-3:]
    if finish.dtype in ("float16", "bfloat16"):
        wide = np.empty(out.shape, np.float32)
        _finish(moved, finish._replace(dtype="float32"), wide)
        out[...] = wide
    elif finish.channels_first and finish.dtype and is_planar(moved):
        values, table = read_only(planes_of(moved), -1), scaling_table(finish.scaling, channels)
        compiled_module("geometry.finishing").scale_planes(values, table, height * width, out.ravel())
    elif finish.dtype is None:
        planes = out.reshape(-1, channels, height, width)
        for frame, own in zip(read_only(moved, -1, height, width, channels), planes, strict=True):
            if channels <= 4:
                cv2.split(frame, list(own))
            else:
                own[...] = frame.transpose(2, 0, 1)
    else:
        values = read_only(moved, -1)
        loops, table = compiled_module("geometry.finishing"), scaling_table(finish.scaling, channels)
        if finish.channels_first:
            loops.scale_to_planes(values, table, height * width, out.ravel())
        else:
            loops.scale(values, table, out.ravel())
