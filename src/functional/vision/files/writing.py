"""Encode images, and write files."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...._core import checks
from ...._core.arrays import Array, as_array
from ...._core.dtypes import dtype_name
from ...._core.files import PathLike, as_path, replacing
from ...primitives import encoders
from ...stages.pil import is_pil
from ..decoding import as_bytes

__all__ = ["encode_jpeg", "encode_png", "write_file", "write_jpeg", "write_png"]

_LONGEST_JPEG_SIDE = 65_500  # That of libjpeg.
_PNG_CHANNELS = {"uint8": (1, 2, 3, 4), "uint16": (1, 3, 4)}
_HIGHEST_QUICK_LEVEL = 6
_TRIAL_ROWS = 8
_SIZE_WORTH_THE_TIME = 1.1


def encode_jpeg(image: Array, quality: int = 75) -> NDArray[np.uint8]:
    """The bytes of a baseline JPEG with 4:2:0 chroma, for a grey or RGB uint8 image on the host.

    Args:
        quality: From 1 to 100.

    >>> F.decode(F.encode_jpeg(np.full((1, 2), 90, np.uint8))).tolist()
    [[[90, 90, 90], [90, 90, 90]]]
    """
    quality = checks.integer("quality", quality, 1, 100)
    pixels = _checked(image, "JPEG", {"uint8": (1, 3)})
    if max(pixels.shape) > _LONGEST_JPEG_SIDE:
        raise ValueError(f"a JPEG's sides can be at most {_LONGEST_JPEG_SIDE}, got shape {pixels.shape}")
    return encoders.encode_jpeg(pixels, quality)


def encode_png(image: Array, compression_level: int = 6) -> NDArray[np.uint8]:
    """The bytes of a PNG, for a uint8 or uint16 image on the host: grey, RGB or RGBA.

    Two uint8 channels are grey and alpha. A PIL image keeps its palette.

    Args:
        compression_level: From 0 (none) to 9 (the smallest file). Up to 6, the search for repeated patterns
            is left out if a few rows show that it gains little, as in most photos.

    >>> F.encode_png(np.zeros((2, 2), np.uint8))[1:4].tobytes()
    b'PNG'
    """
    level = checks.integer("compression_level", compression_level, 0, 9)
    if is_pil(image) and image.mode in ("1", "P"):
        return encoders.saved(image, "PNG", compress_level=level)
    pixels = _checked(image, "PNG", _PNG_CHANNELS)
    return encoders.encode_png(
        pixels, level, 0 < level <= _HIGHEST_QUICK_LEVEL and _lacks_patterns(pixels, level)
    )


def _lacks_patterns(pixels: NDArray[Any], level: int) -> bool:
    if len(pixels) < 8 * _TRIAL_ROWS:  # The trial would cost much of what it can save.
        return False
    band = pixels[len(pixels) // 2 :][:_TRIAL_ROWS]
    quick, thorough = (len(encoders.encode_png(band, level, only_runs)) for only_runs in (True, False))
    return quick < _SIZE_WORTH_THE_TIME * thorough


def _checked(image: Any, kind: str, channels: dict[str, tuple[int, ...]]) -> NDArray[Any]:
    """`image` as a contiguous (H, W, C) array. `channels` holds the counts allowed for each dtype."""
    if is_pil(image) and image.mode in ("1", "P", "PA", "CMYK", "YCbCr", "HSV", "LAB", "RGBX", "RGBa"):
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    pixels = as_array(image)
    if not isinstance(pixels, np.ndarray):
        raise TypeError("encoding runs on the host, outside jit: pass a NumPy array, which to_numpy can make")
    dtype = dtype_name(pixels)
    if dtype not in channels:
        raise TypeError(
            f"a {kind} holds {' or '.join(channels)} pixels, got {dtype}; convert_image_dtype can scale them"
        )
    if pixels.ndim not in (2, 3) or np.atleast_3d(pixels).shape[2] not in channels[dtype] or pixels.size == 0:
        raise ValueError(
            f"a {kind} of {dtype} needs an image of shape (H, W), or (H, W, C) with C in {channels[dtype]}, "
            f"got {pixels.shape}"
        )
    return np.atleast_3d(np.ascontiguousarray(pixels, dtype))


def write_file(filename: PathLike, data: bytes | Array, *, durable: bool = True) -> None:
    """Write bytes, or a uint8 NumPy vector, to a file. The file is replaced whole or not at all.

    Args:
        durable: Wait until the data is on the disk. Without that it is much quicker, and still safe if the
            program dies, but a power cut may leave the file empty.

    >>> F.write_file("note.txt", b"abc")
    >>> Path("note.txt").read_text()
    'abc'
    """
    path, contents = as_path("filename", filename), as_bytes(data, "data")
    with replacing(path, durable=checks.flag("durable", durable)) as file:
        file.write(contents.data)


def write_jpeg(filename: PathLike, image: Array, quality: int = 75, *, durable: bool = True) -> None:
    """`encode_jpeg` and then `write_file`.

    >>> F.write_jpeg("black.jpg", np.zeros((4, 6, 3), np.uint8))
    >>> F.read_image("black.jpg").shape
    (4, 6, 3)
    """
    write_file(filename, encode_jpeg(image, quality), durable=durable)


def write_png(filename: PathLike, image: Array, compression_level: int = 6, *, durable: bool = True) -> None:
    """`encode_png` and then `write_file`.

    >>> F.write_png("labels.png", np.uint8([[0, 3]]))
    >>> F.read_image("labels.png", ap.ImageReadMode.MASK)
    array([[0, 3]], dtype=uint8)
    """
    write_file(filename, encode_png(image, compression_level), durable=durable)
