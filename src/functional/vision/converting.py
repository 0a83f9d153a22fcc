"""Hand an image over to Pillow, or to NumPy."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..._core.arrays import Array, as_array, is_traced, to_host
from ..._core.dtypes import dtype_name
from ..stages import ArrayStage, Sample, Stage, transform
from ..stages.base import Values
from ..stages.columns import holds_objects
from ..stages.layouts import Turned
from ..stages.pil import is_pil

__all__ = ["to_numpy", "to_pil"]

if TYPE_CHECKING:
    from PIL.Image import Image

_GREY_DTYPES = ("bool", "uint8", "uint16", "int16", "int32", "float32", "float64")


@transform
def to_pil(image: Array) -> "Image":
    """A NumPy image as a PIL image. Two to four channels must be uint8; one may also be wider, or bool.

    >>> F.to_pil(np.zeros((4, 6, 3), np.uint8))
    <PIL.Image.Image image mode=RGB size=6x4 at ...>
    """
    result: Image = _ToPil()(image)
    return result


class _ToPil(ArrayStage):
    vectorised = False

    def with_channels_first(self) -> Stage:
        return Turned(self)

    def apply(self, inputs: Values, key: None, batch_axes: int) -> Values:
        return tuple(x if is_pil(x) else _from_array(as_array(x)) for x in inputs)


def _from_array(x: Array) -> "Image":
    from PIL import Image

    if not isinstance(x, np.ndarray):
        raise TypeError("PIL images live on the host, outside jit: pass a NumPy array")
    if x.ndim == 3 and x.shape[2] == 1:
        x = x[..., 0]
    if x.ndim not in (2, 3) or x.shape[2:] > (4,) or x.shape[2:] == (0,):
        raise ValueError(f"expected an image of shape (H, W) or (H, W, C), with C from 1 to 4, got {x.shape}")
    allowed = _GREY_DTYPES if x.ndim == 2 else ("uint8",)
    if dtype_name(x) not in allowed:
        raise TypeError(f"Pillow holds an image of shape {x.shape} as {' or '.join(allowed)}, got {x.dtype}")
    if x.shape[2:] != (3,):
        return Image.fromarray(x.copy())  # It may share the array's memory.
    image = Image.new("RGB", (x.shape[1], x.shape[0]), None)  # `fromarray` would first paint it black.
    image.frombytes(np.ascontiguousarray(x))
    return image


@transform
def to_numpy(image: Array) -> NDArray[Any]:
    """A PIL image, or an array of any library on any device, as a new NumPy array. One of NumPy's is kept.

    A PIL image gives its pixels as they are stored: for one with a palette, the indices.

    >>> F.to_numpy(F.to_pil(np.zeros((4, 6, 3), np.uint8))).shape
    (4, 6, 3)
    """
    result: NDArray[Any] = _ToNumpy()(image)
    return result


class _ToNumpy(ArrayStage):
    borrows = False

    def takes_stack(self, batch: Sample) -> bool:
        return not any(map(holds_objects, batch.values))

    def apply(self, inputs: Values, key: None, batch_axes: int) -> Values:
        return tuple(np.array(x) if is_pil(x) else _on_host(as_array(x)) for x in inputs)


def _on_host(x: Array) -> NDArray[Any]:
    if is_traced(x):
        raise TypeError("NumPy arrays live on the host, outside jit: convert the compiled function's result")
    return x if isinstance(x, np.ndarray) else np.array(to_host(x))
