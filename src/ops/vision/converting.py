"""Hand an image over to Pillow, or to NumPy."""

from ...functional.stages import Stage
from ...functional.vision import converting
from ..base import Transform


class ToPIL(Transform, function=converting.to_pil):
    def _prepare(self) -> Stage:
        return converting.prepare_to_pil()


class ToNumpy(Transform, function=converting.to_numpy):
    def _prepare(self) -> Stage:
        return converting.prepare_to_numpy()
