"""Magnitudes and angles. The input has a complex dtype, or is real with a last axis of (real, imaginary)."""

from collections.abc import Callable
from typing import Any

from ..._core import checks
from ..._core.arrays import Array, namespace
from ..._core.keys import KeyLike
from ..primitives.audio.fourier import magnitude
from ..stages import transform
from .stage import AudioStage, complex_numbers, time_of_complex

__all__ = ["angle", "complex_norm", "magphase"]


@transform
def angle(x: Array) -> Array:
    """The angle in radians of complex numbers, or of real pairs of shape (..., 2).

    >>> F.angle([[1.0, 0.0], [0.0, 1.0]])
    array([0.        , 1.57079633])
    """
    return _on_complex(_angle)(x)


@transform
def complex_norm(x: Array, power: float = 1.0, *, key: KeyLike = None) -> Array:
    """The magnitude of complex numbers, or of real pairs of shape (..., 2), to a `power` of 0 or more.

    >>> F.complex_norm([3 + 4j], 2)
    array([25.])
    """
    power = checks.number("power", power, low=0)
    return _on_complex(lambda numbers: magnitude(numbers, power))(x, key=key)


@transform
def magphase(x: Array, power: float = 1.0, *, key: KeyLike = None) -> tuple[Array, Array]:
    """Both `complex_norm` and `angle`.

    >>> F.magphase([[-2.0, 0.0]])
    (array([2.]), array([3.14159265]))
    """
    power = checks.number("power", power, low=0)

    def split(numbers: Array) -> tuple[Array, Array]:
        return magnitude(numbers, power), _angle(numbers)

    parts: tuple[Array, Array] = _on_complex(split)(x, key=key)
    return parts


def _on_complex(work: Callable[[Array], Any]) -> AudioStage:
    stage = AudioStage(lambda x, batch_axes: work(complex_numbers(x, batch_axes)))
    return stage.timed(reads=time_of_complex, gives=-1)


def _angle(numbers: Array) -> Array:
    xp = namespace(numbers)
    # At 0 the gradient would be NaN.
    return xp.atan2(xp.imag(numbers), xp.where(numbers == 0, 1.0, xp.real(numbers)))
