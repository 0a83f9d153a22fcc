"""What the image kernels share: the images that they take, and how threads divide a result among them."""

import math
from typing import Any

from ..._core.arrays import Array, Shape
from ..._core.dtypes import FLOATS, INTEGERS, REALS, item_size, name_of, working_float
from .launch import Strided, blocks_for, launch, with_one_leading_axis

STRIP = 8
# A thread holds all the channels of a pixel, and counts rows, columns and strips in 32 bits.
_MOST_CHANNELS = 32
_MOST_STRIPS = 2**30
LONGEST_SIDE = 2**30

MOVED = REALS - {"bfloat16"}
COMPUTED = MOVED & {*FLOATS, *INTEGERS} - {"int64", "uint64"}


def takes(images: Array, dtypes: frozenset[str], size: Shape | None = None) -> bool:
    """Whether a kernel for `dtypes` can make a result of `size`, by default their own, from `images`."""
    *_, height, width, channels = images.shape
    rows, columns = size or (height, width)
    return (
        name_of(images.dtype) in dtypes
        and channels <= _MOST_CHANNELS
        and max(height, width, rows, columns) <= LONGEST_SIDE
        and -(-rows // STRIP) * columns <= _MOST_STRIPS
    )


def as_bits(dtype: Any) -> str:
    """The type in which to copy values of `dtype`. One kernel then serves all dtypes of a size."""
    return f"uint{8 * item_size(name_of(dtype))}"


def pixel_types(images: Array) -> dict[str, str]:
    dtype = name_of(images.dtype)
    return {"PIXEL": dtype, "WORK": working_float(dtype)}


def stacked(images: Array) -> Strided:
    return Strided(with_one_leading_axis(images, 3))


def frames_per_entry(images: Array, entries: int) -> int:
    """How many consecutive images share a parameter, of which there is one, or one for each sample."""
    return math.prod(images.shape[:-3]) // max(entries, 1)


def blocks_per_image(size: Shape, strip: int = STRIP) -> int:
    return blocks_for(-(-size[0] // strip) * size[1])


def launch_strips(
    name: str, macros: dict[str, Any], shape: Shape, result: Array, *arguments: Any, strip: int = STRIP
) -> Array:
    """`launch`, with a thread for each `Strip` of images of `shape`, which is (..., H, W, C)."""
    blocks = math.prod(shape[:-3]) * blocks_per_image(shape[-3:-1], strip)
    return launch(name, macros | {"CHANNELS": shape[-1], "STRIP": strip}, blocks, result, *arguments)
