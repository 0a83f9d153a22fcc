"""Multiply by a matrix without losing precision."""

from ..._core.arrays import Array
from ..._core.dispatch import primitive


@primitive
def project(rows: Array, matrix: Array) -> Array:
    """`rows @ matrix`, in the full precision of their dtype, which is not every library's default."""
    return rows @ matrix
