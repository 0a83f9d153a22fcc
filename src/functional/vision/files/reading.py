"""Read files."""

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...._core import checks
from ...._core.enums import ImageReadMode
from ...._core.errors import DecodeError, locate
from ...._core.files import PathLike, as_path
from ..decoding import decode

__all__ = ["read_file", "read_image"]


def read_file(filename: PathLike) -> NDArray[np.uint8]:
    """The bytes of a file, as a uint8 vector.

    >>> _ = Path("note.txt").write_text("abc")
    >>> F.read_file("note.txt")
    array([97, 98, 99], dtype=uint8)
    """
    with as_path("filename", filename).open("rb", buffering=0) as file:
        data = np.empty(os.fstat(file.fileno()).st_size, np.uint8)
        data, rest = data[: file.readinto(data.data)], file.read()  # A pipe does not know its size.
    return np.append(data, np.frombuffer(rest, np.uint8)) if rest else data


def read_image(
    filename: PathLike, mode: ImageReadMode = ImageReadMode.UNCHANGED, *, exif_transpose: bool | None = None
) -> NDArray[Any]:
    """Read and `decode` an image file. An error names the file.

    Args:
        mode: See `ImageReadMode`.
        exif_transpose: Whether to turn the image as its EXIF orientation says. By default `COLOR` and
            `GRAYSCALE` do, and the other modes do not.

    >>> F.write_png("dots.png", np.uint16([[0, 32896, 65535]]))
    >>> F.read_image("dots.png").tolist()
    [[[0], [32896], [65535]]]
    >>> F.read_image("dots.png", ap.ImageReadMode.GRAYSCALE).tolist()
    [[[0], [128], [255]]]
    """
    checks.member("mode", mode, ImageReadMode)
    if exif_transpose is None:
        exif_transpose = mode in (ImageReadMode.COLOR, ImageReadMode.GRAYSCALE)
    with as_path("filename", filename).open("rb", buffering=0) as file:
        data = file.read()
    try:
        image: NDArray[Any] = decode(data, mode=mode, exif_transpose=exif_transpose)
    except DecodeError as error:
        locate(error, str(filename))
        raise
    return image
