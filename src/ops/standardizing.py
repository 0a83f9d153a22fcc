"""Centre and scale arrays of any rank."""

from collections.abc import Sequence

from ..functional import standardizing
from .base import Transform

__all__ = ["Standardize"]


class Standardize(Transform, function=standardizing.standardize):
    axis: int | Sequence[int] | None = None
    eps: float = 1e-8
