"""Hand an image over to Pillow."""

from typing import TYPE_CHECKING

import numpy as np

from ..._core.arrays import Array, as_array
from ..._core.dtypes import dtype_name
from ..stages import Stage
from ..stages.base import Values
from ..stages.pil import is_pil

if TYPE_CHECKING:
    from PIL.Image import Image

_GREY_DTYPES = ("bool", "uint8", "uint16", "int16", "int32", "float32", "float64")


def to_pil(image: Array) -> "Image":
    """A NumPy image as a PIL image. Two to four channels must be uint8; one may also be wider, or bool.

    >>> F.to_pil(np.zeros((4, 6, 3), np.uint8))
    <PIL.Image.Image image mode=RGB size=6x4 at ...>
    """
    converted: Image = prepare_to_pil()(image)
    return converted


def prepare_to_pil() -> Stage:
    return _ToPil()


class _ToPil(Stage):
    def one(self, inputs: Values, key: None) -> Values:
        return tuple(x if is_pil(x) else _from_array(as_array(x)) for x in inputs)


def _from_array(x: Array) -> "Image":
    from PIL import Image

    if not isinstance(x, np.ndarray):
        raise TypeError("PIL images live on the host, outside jit: pass a NumPy array")
    if x.ndim == 3 and x.shape[2] == 1:
        x = x[..., 0]
    if x.ndim not in (2, 3) or x.shape[2:] > (4,):
        raise ValueError(f"expected an image of shape (H, W) or (H, W, C), with C up to 4, got {x.shape}")
    allowed = _GREY_DTYPES if x.ndim == 2 else ("uint8",)
    if dtype_name(x) not in allowed:
        raise TypeError(f"Pillow holds an image of shape {x.shape} as {' or '.join(allowed)}, got {x.dtype}")
    return Image.fromarray(x.copy())
