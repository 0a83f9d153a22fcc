"""Runs of other primitives that a kernel can do in one pass."""

from collections.abc import Sequence

from ..._core.arrays import Array, namespace
from ..._core.dispatch import primitive
from ..._core.finish import Finish
from ..._core.geometry import Padding, Warp, Window
from .pad import pad
from .resample import resample
from .warp import warp


@primitive
def warp_and_finish(images: Array, geometry: Warp, finish: Finish, out: Array | None = None) -> Array:
    """`warp`, and then the `finish` of `resample`."""
    return resample(warp(images, geometry), Window.crop(0, 0, geometry.size), finish, out)


@primitive
def pad_and_resample(
    images: Array, padding: Padding, window: Window, finish: Finish, out: Array | None = None
) -> Array:
    return resample(pad(images, padding), window, finish, out)


@primitive
def resample_list(first: Array, others: Sequence[Array], window: Window, finish: Finish) -> Array:
    """`resample` images that differ only in height and width, and stack the results.

    The window is on the host. Any of its numbers but the kept lengths may hold one value for each image.
    """
    images = [first, *others]
    rows = window.table(len(images)).tolist()
    windows = (Window.from_numbers(row, window.interpolation) for row in rows)
    return namespace(first).stack(
        [resample(x, own, finish, None) for x, own in zip(images, windows, strict=True)]
    )
