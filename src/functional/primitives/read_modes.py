"""Turn the samples that a file holds into the array that an `ImageReadMode` asks for."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._core.enums import ImageReadMode
from ..._core.errors import DecodeError

if TYPE_CHECKING:
    from PIL.Image import Image

PICTURES = (ImageReadMode.COLOR, ImageReadMode.GRAYSCALE)
INVERTED_GREY = "L;I"
# How many bands, from the first, make the picture.
_BANDS = {"L": 1, INVERTED_GREY: 1, "La": 2, "RGB": 3, "RGBa": 4, "CMYK": 4, "YCbCr": 3, "LAB": 3}


class Samples(NamedTuple):
    """An image as it is stored, with what its header says of the meaning."""

    values: NDArray[Any]  # (H, W, C)
    model: str  # As Pillow names it. A small "a" is an alpha by which the colours are multiplied.
    peak: int | None  # The value of full brightness, if there is one.
    palette: NDArray[np.uint8] | None = None

    def read_as(self, mode: ImageReadMode) -> NDArray[Any]:
        bands = self.values.shape[2]
        if mode is ImageReadMode.MASK:
            if bands > 1:
                raise not_a_mask(self.model if bands == _BANDS.get(self.model) else f"{bands}-band")
            return self.values[..., 0]
        if self.palette is not None:
            colours = self.palette.take(self.values[..., 0], axis=0, mode="clip")
            if mode is ImageReadMode.UNCHANGED:
                return np.dstack([colours, self.values[..., 1:]])
            return Samples(colours, "RGB", 255).read_as(mode)
        if mode in PICTURES:
            return self._picture(mode)
        if self.model in ("CMYK", "YCbCr", "LAB") and (self.peak, bands) == (255, _BANDS[self.model]):
            return self._picture(ImageReadMode.COLOR)
        return self.values

    def _picture(self, mode: ImageReadMode) -> NDArray[np.uint8]:
        from PIL import Image

        (height, width, bands), model = self.values.shape, self.model
        if self.peak is None:
            raise _no_picture(f"its {self.values.dtype} samples have no fixed range")
        if bands < _BANDS.get(model, bands + 1):
            raise _no_picture(f"there is no rule for showing {bands} band(s) of {model}")
        levels = _as_bytes(self.values[..., : _BANDS[model]], self.peak)
        if model == INVERTED_GREY:
            levels, model = ~levels, "L"
        if model == ("RGB" if mode is ImageReadMode.COLOR else "L"):
            return levels
        image = Image.frombytes(model, (width, height), levels.tobytes())
        if model in ("La", "RGBa", "LAB"):  # Pillow goes from these to one mode only.
            image = image.convert("RGB" if model == "LAB" else model.upper())
        return picture(image, mode)


def picture(image: "Image", mode: ImageReadMode) -> NDArray[np.uint8]:
    """`COLOR` or `GRAYSCALE` of an image with at most 8 bits a sample."""
    wanted = "RGB" if mode is ImageReadMode.COLOR else "L"
    image.info.pop("transparency", None)  # Alpha is dropped anyway, and Pillow would warn of that.
    return np.atleast_3d(np.array(image if image.mode == wanted else image.convert(wanted)))


def not_a_mask(held: str) -> DecodeError:
    return DecodeError(
        f"cannot decode the image as a mask: it holds {held} pixels, not palette indices or grey values. "
        "Read it with ImageReadMode.UNCHANGED, and map its values to labels"
    )


def _no_picture(reason: str) -> DecodeError:
    return DecodeError(f"cannot decode the image to uint8: {reason}. ImageReadMode.UNCHANGED keeps them")


def _as_bytes(values: NDArray[Any], peak: int) -> NDArray[np.uint8]:
    if peak in (255, 65535):
        return np.ascontiguousarray(values if peak == 255 else values >> 8, np.uint8)
    levels = np.rint(np.arange(np.iinfo(values.dtype).max + 1) / peak * 255).clip(max=255)
    scaled: NDArray[np.uint8] = levels.astype(np.uint8)[values]
    return scaled
