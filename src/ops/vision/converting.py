"""Hand an image over to Pillow, or to NumPy."""

from ...functional.vision import converting
from ..base import Transform

__all__ = ["ToNumpy", "ToPIL"]


class ToPIL(Transform, function=converting.to_pil):
    pass


class ToNumpy(Transform, function=converting.to_numpy):
    pass
