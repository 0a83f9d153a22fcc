"""Decode a region of a JPEG with the libjpeg-turbo that Pillow has loaded, but never asks to crop.

Outside the region only the entropy coding is undone. That goes on to the last row, since bytes that are
missing above the region show only when the data runs out.
"""

import ctypes
import sys
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from ..._core.arrays import Array
from ...functional.primitives.codecs import Region
from .guarded_call import BLOCK_BYTES, FAILED, bail_out, call, guarded
from .loops import compiled

# Earlier releases had faults in the skipping of rows.
_OLDEST_RELEASE = 3
# The size of `jpeg_decompress_struct` on 64-bit systems, by ABI version. libjpeg refuses a wrong pair.
_STRUCT_SIZES = {62: 632, 80: 656}
_RGB, _HEADER_OK, _WIDEST_BLOCK = 2, 1, 32
_UNUSED = np.int64(0)  # Numba would compile `guarded` anew for a literal.

# Indices of 64-bit words in the block of `guarded_call`. It starts with the decompressor, of which two
# fields are set. Then come its error manager, with two callbacks, and the results of the crop.
_ERR, _OUT_COLOR_SPACE = 0, 8
_ERROR_MANAGER = _ERROR_EXIT = 96
_OUTPUT_MESSAGE = 98
_LEFT, _WIDTH = 126, 127

_FUNCTIONS = (
    "jpeg_std_error",
    "jpeg_CreateDecompress",
    "jpeg_mem_src",
    "jpeg_read_header",
    "jpeg_start_decompress",
    "jpeg_crop_scanline",
    "jpeg_skip_scanlines",
    "jpeg_read_scanlines",
    "jpeg_destroy_decompress",
)
_STD_ERROR, _CREATE, _MEM_SRC, _READ_HEADER, _START, _CROP, _SKIP, _READ, _DESTROY = range(len(_FUNCTIONS))


class Library(NamedTuple):
    functions: NDArray[np.int64]
    version: int
    struct_size: int


@cache
def find_library() -> Library | None:
    """The library, if Pillow links to a shared libjpeg-turbo, as its wheels for Linux do."""
    from PIL import features

    release = features.version_feature("libjpeg_turbo") or "0"
    version = int((features.version_codec("jpg") or "0").replace(".", ""))
    known = sys.platform == "linux" and sys.maxsize > 2**32 and sys.byteorder == "little"
    if not known or int(release.partition(".")[0]) < _OLDEST_RELEASE or version not in _STRUCT_SIZES:
        return None
    if numba.config.DISABLE_JIT:
        return None
    try:
        # A look-up in Pillow's extension also searches the libraries that it needs.
        pillow = ctypes.CDLL(import_module("PIL._imaging").__file__)
        addresses = [ctypes.cast(pillow[name], ctypes.c_void_p).value for name in _FUNCTIONS]
    except (OSError, AttributeError):
        return None
    return Library(np.array(addresses, np.int64), version, _STRUCT_SIZES[version])


def decode_region(data: NDArray[np.uint8], rows: range, columns: range, full_height: int) -> Region | None:
    """The RGB pixels of a box, widened on the left to the edge of a block. An error or warning gives None."""
    library = find_library()
    if library is None:
        return None
    data = data.view()
    data.setflags(write=False)  # Or Numba would compile once for each kind.
    buffer = np.empty((len(rows) + 1) * (len(columns) + _WIDEST_BLOCK) * 3, np.uint8)
    box = rows.start, columns.start, len(rows), len(columns), full_height - rows.stop
    left, width = _decode(*library, data, box, buffer)
    return Region(buffer[: len(rows) * width * 3].reshape(-1, width, 3), rows.start, left) if width else None


@compiled
def _decode(lib: Array, version: int, struct_size: int, data: Array, box: Any, out: Array) -> Any:
    """Fill the start of `out` with rows, and give their real left edge and width, which is 0 on failure."""
    top, left, height, width, below = box
    state, lines = np.zeros(BLOCK_BYTES // 8, np.int64), np.empty(height + 1, np.int64)
    block = np.int64(state.ctypes.data)
    state[_ERR], state[_LEFT], state[_WIDTH] = block + 8 * _ERROR_MANAGER, left, width
    call(lib[_STD_ERROR], state[_ERR], 0, 0)
    state[_ERROR_EXIT] = state[_OUTPUT_MESSAGE] = bail_out()  # The latter is called for a warning.
    going = (
        guarded(lib[_CREATE], block, version, struct_size) != FAILED
        and guarded(lib[_MEM_SRC], block, np.int64(data.ctypes.data), len(data)) != FAILED
        and guarded(lib[_READ_HEADER], block, np.int64(True), _UNUSED) == _HEADER_OK
    )
    state.view(np.int32)[2 * _OUT_COLOR_SPACE] = _RGB
    going = (
        going
        and guarded(lib[_START], block, _UNUSED, _UNUSED) != FAILED
        and guarded(lib[_CROP], block, block + 8 * _LEFT, block + 8 * _WIDTH) != FAILED
        and 3 * (height + 1) * state[_WIDTH] <= len(out)
        and guarded(lib[_SKIP], block, top, _UNUSED) == top
    )
    for y in range(height + 1):
        lines[y] = np.int64(out.ctypes.data) + 3 * y * state[_WIDTH]
    done = 0
    while going and done < height:
        count = guarded(lib[_READ], block, np.int64(lines.ctypes.data) + 8 * done, height - done)
        done, going = done + count, count > 0
    if going and below:  # Asked to skip all the rest, libjpeg would not read it.
        going = (
            guarded(lib[_SKIP], block, below - 1, _UNUSED) == below - 1
            and guarded(lib[_READ], block, np.int64(lines.ctypes.data) + 8 * height, np.int64(True)) == 1
        )
    guarded(lib[_DESTROY], block, _UNUSED, _UNUSED)
    return state[_LEFT], state[_WIDTH] if going else 0
