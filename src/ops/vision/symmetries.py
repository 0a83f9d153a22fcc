"""Quarter turns and their mirror images, which only copy pixels."""

from ...functional.vision import symmetries
from ..base import Transform

__all__ = ["QuarterTurn", "RandomQuarterTurn", "RandomSymmetry", "Transpose"]


class QuarterTurn(Transform, function=symmetries.quarter_turn):
    turns: int = 1


class Transpose(Transform, function=symmetries.transpose):
    pass


class RandomQuarterTurn(Transform, function=symmetries.random_quarter_turn):
    pass


class RandomSymmetry(Transform, function=symmetries.random_symmetry):
    pass
