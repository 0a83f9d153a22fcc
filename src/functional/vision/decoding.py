"""Turn the bytes of an image file into pixels."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core import checks, limits
from ..._core.arrays import Array, namespace
from ..._core.checks import Size
from ..._core.enums import ImageReadMode, Inter
from ..._core.errors import DecodeError
from ..._core.geometry import image_channels
from ..._core.keys import KeyLike
from ..primitives.codecs import decode_image, orientation_of, turned_upright
from ..primitives.jpeg_header import read_jpeg_header
from ..stages import ImageStage, image_stage, stage_of, transform
from ..stages.lazy_jpeg import Jpeg
from ..stages.pil import plain_format
from ..stages.plan import Plan
from .resizing import DEFAULT_RATIO, DEFAULT_SCALE, random_resized_crop

__all__ = ["decode", "random_crop_decode_resize"]


@transform
def decode(
    data: bytes | Array,
    to_pil: bool = False,
    *,
    mode: ImageReadMode = ImageReadMode.COLOR,
    exif_transpose: bool = False,
    draft: bool = False,
) -> Array:
    """Decode JPEG, PNG, WebP, BMP, GIF, TIFF, AVIF or PPM data to an (H, W, 3) uint8 RGB image, on the host.

    Grey, palette and CMYK images are converted, alpha is dropped, 16-bit samples keep their high byte, and
    a file of several pages or frames gives the first. A truncated file is a `DecodeError` (a `ValueError`),
    and so is one with more pixels than `set_limits` allows.

    Args:
        data: The file's contents, as bytes or a uint8 NumPy vector.
        to_pil: Return a PIL image.
        mode: Another `ImageReadMode` gives grey, the file's own channels and depth, or a mask.
        exif_transpose: Turn the image as its EXIF orientation says. Leave this off if boxes or masks
            were drawn on the image as it is stored.
        draft: Where the next step in a `Compose` shrinks a JPEG to half or less, decode it at a half, a
            quarter or an eighth of its size. That is faster, and gives other pixels.

    >>> F.decode(b"P5 2 1 255 " + bytes([0, 200])).tolist()
    [[[0, 0, 0], [200, 200, 200]]]
    """
    opener = partial(
        _open,
        checks.flag("to_pil", to_pil),
        checks.flag("exif_transpose", exif_transpose),
        checks.member("mode", mode, ImageReadMode),
        draft=checks.flag("draft", draft),
    )
    return image_stage(lambda image: [], decode=opener, keeps_pil=True)(data)


@transform
def random_crop_decode_resize(
    data: bytes | Array,
    size: Size,
    scale: Sequence[float] = DEFAULT_SCALE,
    ratio: Sequence[float] = DEFAULT_RATIO,
    interpolation: Inter = Inter.BILINEAR,
    max_attempts: int = 10,
    *,
    antialias: bool = False,
    key: KeyLike,
) -> Array:
    """`decode` and then `random_resized_crop`. Most of the work on a JPEG outside the crop is skipped.

    A `Compose` of those two steps is just as fast.

    >>> F.random_crop_decode_resize(b"P5 8 8 255 " + bytes(64), 4, key=0).shape
    (4, 4, 3)
    """
    [crop] = stage_of(
        random_resized_crop,
        size=size,
        scale=scale,
        ratio=ratio,
        interpolation=interpolation,
        max_attempts=max_attempts,
        antialias=antialias,
    ).parts
    return ImageStage(crop._replace(decode=partial(_open, False, False, ImageReadMode.COLOR)))(data, key=key)


def _open(to_pil: bool, upright: bool, mode: ImageReadMode, encoded: Any, *, draft: bool = False) -> Plan:
    data = as_bytes(encoded, "an encoded image")
    header = read_jpeg_header(data.data)
    orientation = orientation_of(data) if upright and (header is None or header.has_metadata) else 1
    image: Any
    if header is None or (mode is ImageReadMode.MASK and header.components != 1):
        image = decode_image(data, mode)
    else:
        limits.check_pixels(header.height, header.width)
        grey = mode is ImageReadMode.GRAYSCALE or (mode is not ImageReadMode.COLOR and header.components == 1)
        image = Jpeg(data, header, draft)
        if grey or orientation != 1:
            image = image.decode(grey=grey)
        if mode is ImageReadMode.MASK:
            image = image[..., 0]
    plan = Plan(image if orientation == 1 else turned_upright(image, orientation), is_own=True)
    if to_pil:
        plan.pil = plain_format(image_channels(plan.shape), plan.dtype)
        if plan.pil is None:
            raise DecodeError(
                f"cannot decode to a PIL image: Pillow has no mode for {plan.dtype} {plan.shape}"
            )
    return plan


def as_bytes(contents: Any, what: str) -> NDArray[np.uint8]:
    """The contents of a file, in any of the forms that users hold them, as a contiguous vector."""
    if isinstance(contents, bytes | bytearray | memoryview):
        return np.frombuffer(contents, np.uint8)
    if isinstance(contents, np.ndarray):
        if contents.ndim == 1 and contents.dtype == np.uint8:
            return np.ascontiguousarray(contents)
        if contents.ndim == 0 and contents.dtype.kind == "S":
            return np.frombuffer(contents.tobytes(), np.uint8)
        found = f"{contents.dtype} with {contents.ndim} dimension(s)"
    elif namespace(contents) is not None:
        raise TypeError(f"{what} must be on the host, outside jit: pass bytes or a NumPy array")
    else:
        found = f"{contents!r:.80}; for the contents of a file, pass Path(name).read_bytes()"
    raise TypeError(f"expected {what} as bytes or a uint8 array of one dimension, got {found}")
