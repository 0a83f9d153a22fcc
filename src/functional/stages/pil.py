"""Remember what an array does not say about the PIL image it came from."""

import sys
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy.typing import NDArray

if TYPE_CHECKING:
    from PIL.Image import Image


class PilFormat(NamedTuple):
    mode: str
    palette: Any = None
    transparency: Any = None

    @property
    def holds_labels(self) -> bool:
        """Whether a value between two pixels' values would mean nothing."""
        return self.mode in ("1", "P", "PA")

    def to_image(self, pixels: NDArray[Any]) -> "Image":
        from PIL import Image, ImageMode

        if self.mode == "1":
            return Image.fromarray(pixels)
        pixels = pixels.astype(ImageMode.getmode(self.mode).typestr, copy=False)  # It may be big-endian.
        image = Image.frombytes(self.mode, (pixels.shape[1], pixels.shape[0]), pixels.tobytes())
        if self.palette is not None:
            image.putpalette(*self.palette)
        if self.transparency is not None:
            image.info["transparency"] = self.transparency
        return image


def plain_format(channels: int, dtype: str) -> PilFormat | None:
    """The format that Pillow would choose for such an array, if it has one."""
    modes = {"uint8": ("L", "LA", "RGB", "RGBA"), "uint16": ("I;16",), "int32": ("I",), "float32": ("F",)}
    return PilFormat(modes[dtype][channels - 1]) if channels <= len(modes.get(dtype, ())) else None


def is_pil(value: Any) -> bool:
    module = sys.modules.get("PIL.Image")
    # The module may be half imported by another thread.
    return isinstance(value, getattr(module, "Image", ()))


def pil_format(value: Any) -> PilFormat | None:
    if not is_pil(value):
        return None
    palette = (value.getpalette(None), value.palette.mode) if value.mode in ("P", "PA") else None
    return PilFormat(value.mode, palette, value.info.get("transparency"))
