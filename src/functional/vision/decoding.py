"""Turn the bytes of an image file into pixels."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core import checks, limits
from ..._core.arrays import Array, namespace
from ..._core.checks import Size
from ..._core.enums import Inter
from ..._core.keys import KeyLike
from ..primitives.codecs import decode_image, is_stored_upright
from ..primitives.jpeg_header import read_jpeg_header
from ..stages import ImageStage, Stage
from ..stages.pil import PilFormat
from ..stages.plan import Jpeg, Plan
from .resizing import DEFAULT_RATIO, DEFAULT_SCALE, prepare_random_resized_crop


def decode(data: bytes | Array, to_pil: bool = False, *, exif_transpose: bool = False) -> Array:
    """Decode JPEG, PNG, WebP, BMP, GIF, TIFF or PPM data to an (H, W, 3) uint8 RGB image, on the host.

    Grey, palette and CMYK images are converted, alpha is dropped, 16-bit samples keep their high byte, and
    an animation gives its first frame. A truncated file is a `DecodeError` (a `ValueError`), and so is one
    with more pixels than `set_limits` allows.

    Args:
        data: The file's contents, as bytes or a uint8 NumPy vector.
        to_pil: Return a PIL image.
        exif_transpose: Turn the image as its EXIF orientation says. Leave this off if boxes or masks
            were drawn on the image as it is stored.

    >>> F.decode(b"P5 2 1 255 " + bytes([0, 200])).tolist()
    [[[0, 0, 0], [200, 200, 200]]]
    """
    return prepare_decode(to_pil, exif_transpose)(data)


def prepare_decode(to_pil: bool, exif_transpose: bool) -> Stage:
    opener = partial(_open, checks.flag("to_pil", to_pil), checks.flag("exif_transpose", exif_transpose))
    return ImageStage.of(lambda image, key: [], decode=opener, keeps_pil=True)


def random_crop_decode_resize(
    data: bytes | Array,
    size: Size,
    scale: Sequence[float] = DEFAULT_SCALE,
    ratio: Sequence[float] = DEFAULT_RATIO,
    interpolation: Inter = Inter.BILINEAR,
    max_attempts: int = 10,
    *,
    key: KeyLike,
) -> Array:
    """`decode` and then `random_resized_crop`. The rows of a JPEG below the crop are not decoded.

    A `Compose` of those two steps is just as fast.

    >>> F.random_crop_decode_resize(b"P5 8 8 255 " + bytes(64), 4, key=0).shape
    (4, 4, 3)
    """
    return prepare_random_crop_decode_resize(size, scale, ratio, interpolation, max_attempts)(data, key=key)


def prepare_random_crop_decode_resize(
    size: Size, scale: Sequence[float], ratio: Sequence[float], interpolation: Inter, max_attempts: int
) -> Stage:
    [crop] = prepare_random_resized_crop(size, scale, ratio, interpolation, max_attempts).parts
    return ImageStage(crop._replace(decode=partial(_open, False, False)))


def _open(to_pil: bool, upright: bool, encoded: Any) -> Plan:
    data = _as_bytes(encoded)
    header = read_jpeg_header(data.data)
    if header is None or (upright and header.has_metadata and not is_stored_upright(data)):
        plan = Plan(decode_image(data, upright=upright))
    else:
        limits.check_pixels(header.height, header.width)
        plan = Plan(Jpeg(data, header))
    plan.pil = PilFormat("RGB") if to_pil else None
    return plan


def _as_bytes(encoded: Any) -> NDArray[np.uint8]:
    if isinstance(encoded, bytes | bytearray | memoryview):
        return np.frombuffer(encoded, np.uint8)
    if isinstance(encoded, np.ndarray):
        if encoded.ndim == 1 and encoded.dtype == np.uint8:
            return np.ascontiguousarray(encoded)
        if encoded.ndim == 0 and encoded.dtype.kind == "S":
            return np.frombuffer(encoded.tobytes(), np.uint8)
        found = f"{encoded.dtype} with {encoded.ndim} dimension(s)"
    elif namespace(encoded) is not None:
        raise TypeError("decoding runs on the host, outside jit: pass bytes or a NumPy array")
    else:
        found = f"{encoded!r:.80}; to decode a file, pass Path(name).read_bytes()"
    raise TypeError(f"expected an encoded image, as bytes or a uint8 array of one dimension, got {found}")
