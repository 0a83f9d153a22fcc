"""Turn a network's input back into something to look at."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import ops
from .._core.arrays import as_array, to_host
from ..functional.primitives.color import full_scale
from ..functional.stages.pil import is_pil

_TRANSPOSING = (ops.HWC2CHW, ops.ToTensor)
_SCALING = (ops.Normalize, ops.NormalizePad, ops.Rescale, ops.ConvertImageDtype, ops.ToType, ops.TypeCast)


class Tones:
    """Finds black and white in the results of `steps`, by sending both through the steps that rescale."""

    def __init__(
        self, source: Any, steps: list[Any], white: float | None, *, channels_first: bool = False
    ) -> None:
        pixels = _with_channels(_pixels_of(source))
        self._dtype = pixels.dtype
        self._white = white or _default_white(pixels)
        self._steps: list[Any] = [step for step in steps if isinstance(step, _TRANSPOSING + _SCALING)]
        self._channels_first = channels_first or any(isinstance(step, _TRANSPOSING) for step in steps)
        if channels_first:
            self._steps = [ops.HWC2CHW(), *(ops.Compose([step], channels_first=True) for step in self._steps)]
        self._padded = any(isinstance(step, ops.NormalizePad) for step in steps)

    def to_bytes(self, result: Any) -> NDArray[np.uint8]:
        """`result` as (H, W, 3), without any alpha."""
        pixels = self._upright(result)
        ends = np.zeros((2, 1, pixels.shape[2]), self._dtype)
        ends[1] = self._white
        for step in self._steps:
            ends = step(ends)
        black, white = self._upright(ends).astype(float)
        if ends.dtype.kind != pixels.dtype.kind:  # A step that we do not know has changed the scale.
            finite = pixels[np.isfinite(pixels)].astype(float)
            black, white = finite.min(initial=0), finite.max(initial=0)
        shares = np.nan_to_num((pixels - black) / np.where(white == black, 1, white - black))
        colors = [0, 1, 2] if pixels.shape[2] >= 3 else [0, 0, 0]
        return np.asarray(np.rint(255 * np.clip(shares[..., colors], 0, 1)), np.uint8)

    def _upright(self, result: Any) -> NDArray[Any]:
        pixels = _pixels_of(result)
        if self._channels_first and pixels.ndim == 3 and not is_pil(result):
            pixels = np.moveaxis(pixels, 0, -1)
        return _with_channels(pixels[..., :-1] if self._padded else pixels)


def _pixels_of(image: Any) -> NDArray[Any]:
    if is_pil(image) and image.mode not in ("L", "RGB", "RGBA", "I", "I;16", "F"):
        image = image.convert("RGB")
    return np.asarray(to_host(as_array(image)))


def _with_channels(pixels: NDArray[Any]) -> NDArray[Any]:
    if pixels.dtype.kind not in "biuf":
        raise TypeError(f"preview shows images, which hold real numbers; got dtype {pixels.dtype}")
    if pixels.ndim not in (2, 3) or pixels.size == 0 or (pixels.ndim == 3 and pixels.shape[2] > 4):
        raise ValueError(
            "preview shows one image of shape (H, W) or (H, W, C) with up to 4 channels, got "
            f"{pixels.shape}. It undoes HWC2CHW and ToTensor, but no other step that moves the axes"
        )
    return np.atleast_3d(pixels)


def _default_white(pixels: NDArray[Any]) -> float:
    if pixels.dtype.kind in "iu":
        return full_scale(pixels.dtype.name)
    if (pixels > 2).any():  # Interpolation overshoots 1, but never so far.
        raise ValueError(
            f"white is 1 in a float image, but this one reaches {np.nanmax(pixels):g}; pass max_value"
        )
    return 1
