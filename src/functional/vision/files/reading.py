"""Read files."""

import os
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ...._core import checks
from ...._core.enums import ImageReadMode
from ...._core.errors import DecodeError, locate
from ...._core.files import PathLike, as_path
from ...primitives.codecs import decode_pages, orientation_of, turned_upright
from ..decoding import as_bytes, decode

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
    filename: PathLike,
    mode: ImageReadMode = ImageReadMode.UNCHANGED,
    *,
    exif_transpose: bool | None = None,
    page: int | Literal["all"] = 0,
) -> NDArray[Any]:
    """Read and `decode` an image file. An error names the file.

    Args:
        mode: See `ImageReadMode`.
        exif_transpose: Whether to turn the image as its EXIF orientation says. By default `COLOR` and
            `GRAYSCALE` do, and the other modes do not.
        page: Which page of a TIFF or frame of an animation, from 0. "all" stacks them on a new first axis.

    >>> F.write_png("dots.png", np.uint16([[0, 32896, 65535]]))
    >>> F.read_image("dots.png").tolist()
    [[[0], [32896], [65535]]]
    >>> F.read_image("dots.png", ap.ImageReadMode.GRAYSCALE).tolist()
    [[[0], [128], [255]]]
    """
    checks.member("mode", mode, ImageReadMode)
    number = None if isinstance(page, str) and page == "all" else checks.integer("page", page, 0, 2**31)
    if exif_transpose is None:
        exif_transpose = mode in (ImageReadMode.COLOR, ImageReadMode.GRAYSCALE)
    with as_path("filename", filename).open("rb", buffering=0) as file:
        data = file.read()
    try:
        if number == 0:
            image: NDArray[Any] = decode(data, mode=mode, exif_transpose=exif_transpose)
        else:
            image = _read_pages(as_bytes(data, "data"), mode, number, exif_transpose)
    except DecodeError as error:
        locate(error, str(filename))
        raise
    return image


def _read_pages(data: NDArray[np.uint8], mode: ImageReadMode, number: int | None, upright: bool) -> Any:
    orientation = orientation_of(data) if checks.flag("exif_transpose", upright) else 1
    pages = [turned_upright(page, orientation) for page in decode_pages(data, mode, number)]
    for i, page in enumerate(pages):
        if (page.shape, page.dtype) != (pages[0].shape, pages[0].dtype):
            raise DecodeError(
                f"cannot stack its {len(pages)} pages: page 0 is {pages[0].dtype} {pages[0].shape}, and "
                f"page {i} is {page.dtype} {page.shape}. Read each by its number"
            )
    return np.stack(pages) if number is None else pages[0]
