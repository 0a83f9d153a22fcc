"""Turn the image that Pillow has decoded into the array that an `ImageReadMode` asks for."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..._core.enums import ImageReadMode
from ..._core.errors import DecodeError
from ..._core.extras import require

if TYPE_CHECKING:
    from PIL.Image import Image

_PNG_DEPTH_OFFSET, _PNG_COLOUR_TYPE_OFFSET, _PNG_GREY_AND_ALPHA = 24, 25, 4
_TIFF_DEPTH_TAG = 258


def pixels_of(image: "Image", mode: ImageReadMode, data: NDArray[np.uint8]) -> NDArray[Any]:
    if mode is ImageReadMode.MASK:
        return _labels(image)
    if mode is ImageReadMode.UNCHANGED:
        return np.atleast_3d(_unchanged(image, data))
    return np.atleast_3d(_bytes(image, "RGB" if mode is ImageReadMode.COLOR else "L"))


def _bytes(image: "Image", pil_mode: str) -> NDArray[np.uint8]:
    if _is_deep_grey(image):  # Pillow's own conversion would clip at 255.
        return np.repeat((np.asarray(image) >> 8).astype(np.uint8)[..., None], len(pil_mode), axis=-1)
    if image.mode in ("I", "F"):
        raise DecodeError(
            "cannot decode the image to uint8: its signed or 32-bit samples have no fixed range. "
            "ImageReadMode.UNCHANGED keeps them"
        )
    image.info.pop("transparency", None)  # Alpha is dropped anyway, and Pillow would warn of that.
    return np.array(image if image.mode == pil_mode else image.convert(pil_mode))


def _unchanged(image: "Image", data: NDArray[np.uint8]) -> NDArray[Any]:
    if _is_deep_grey(image):
        return np.array(image, np.uint16)
    if image.mode in ("RGB", "RGBA") and _is_deep(image, data):
        return _deep_colours(image, data)
    if image.mode in ("L", "LA", "RGB", "RGBA", "I", "F"):
        return np.array(image)
    return np.array(
        image.convert("L" if image.mode == "1" else "RGBA" if image.has_transparency_data else "RGB")
    )


def _labels(image: "Image") -> NDArray[Any]:
    if image.mode == "1":
        return np.minimum(np.asarray(image).view(np.uint8), 1)
    if image.mode == "F" or len(image.getbands()) > 1:
        raise DecodeError(
            f"cannot decode the image as a mask: it holds {image.mode} pixels, not palette indices or grey "
            "integers. Read it with ImageReadMode.UNCHANGED, and map its values to labels"
        )
    return np.array(image, np.uint16 if _is_deep_grey(image) else None)


def _is_deep_grey(image: "Image") -> bool:
    return image.mode.startswith("I;16") or (image.mode == "I" and image.format == "PPM")


def _is_deep(image: Any, data: NDArray[np.uint8]) -> bool:
    if image.format == "TIFF":
        return 16 in image.tag_v2.get(_TIFF_DEPTH_TAG, ())
    return bool(image.format == "PNG" and data[_PNG_DEPTH_OFFSET] == 16)


def _deep_colours(image: "Image", data: NDArray[np.uint8]) -> NDArray[np.uint16]:
    """Pillow has found the file whole, but keeps only 8 bits of each colour."""
    cv2 = require("cv2", "cpu")
    pixels: NDArray[np.uint16] | None = cv2.imdecode(data, cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise OSError("OpenCV cannot read its 16-bit samples")
    grey = image.format == "PNG" and data[_PNG_COLOUR_TYPE_OFFSET] == _PNG_GREY_AND_ALPHA
    return pixels.take([0, 3] if grey else [2, 1, 0, 3][: len(image.mode)], axis=-1)
