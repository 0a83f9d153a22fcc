"""Crop, resize, flip, scale and transpose a whole batch in one launch."""

import math

import numpy as np

from ..._core.arrays import Array
from ..._core.dtypes import name_of
from ..._core.enums import Inter
from ..._core.finish import Finish, scaling_table
from ..._core.geometry import Filter, Window
from ...functional.primitives.resample import finished_shape
from ..registry import register
from .launch import THREADS_PER_BLOCK, launch

# A copy is a nearest-neighbour resize to the same length.
_TAPS: dict[Filter | None, int] = {None: 1, Inter.NEAREST: 1, Inter.BILINEAR: 2, Inter.BICUBIC: 4}
_DTYPES = ("uint8", "uint16", "int16", "float32")


@register("resample", "cupy")
def resample(images: Array, window: Window, finish: Finish, out: Array | None = None) -> Array:
    import cupy

    dtype = name_of(images.dtype)
    *leading, height, width, channels = images.shape
    supported = (
        dtype in _DTYPES and finish.dtype in (None, "float16", "float32") and window.interpolation in _TAPS
    )
    if not supported or not _fits_32_bits(window, height, width):
        return NotImplemented
    samples, frames = math.prod(leading[:1]), math.prod(leading[1:])
    blocks_per_image = -(-math.prod(window.size) // THREADS_PER_BLOCK)
    macros = {
        "PIXEL": dtype,
        "RESULT": "float32" if finish.dtype else dtype,
        "TAPS": _TAPS[window.interpolation],
        "CHANNELS": channels,
        "SCALES": int(finish.scaling is not None),
        "CHANNELS_FIRST": int(finish.channels_first),
    }
    with images.device:
        stack = images.reshape(samples * frames, height, width, channels)
        result = cupy.empty(finished_shape(images, window, finish), macros["RESULT"])
        # CuPy stages this through pinned memory and queues the copy, so the host does not wait.
        parameters = cupy.asarray(_parameters(window, finish, samples, channels))
        strides = [stride // stack.itemsize for stride in stack.strides]
        arguments = [stack, *strides, parameters, frames, blocks_per_image, result]
        launch("resample", macros, samples * frames * blocks_per_image, arguments)
        return result.astype(finish.dtype or dtype, copy=False)


def _fits_32_bits(window: Window, height: int, width: int) -> bool:
    """The kernel finds positions within an image in 32-bit arithmetic; addresses have 64 bits."""
    products = 2 * height * window.rows.resized, 2 * width * window.columns.resized, math.prod(window.size)
    return max(products) < 2**31 - THREADS_PER_BLOCK


def _parameters(window: Window, finish: Finish, samples: int, channels: int) -> Array:
    """One upload: the bits of the scaling table, then the numbers of each sample's window."""
    return np.concatenate(
        [scaling_table(finish.scaling, channels).view(np.int32), window.table(samples)], None
    )
