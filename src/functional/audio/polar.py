"""Magnitudes and angles. The input has a complex dtype, or is real with a last axis of (real, imaginary)."""

from ..._core import checks
from ..._core.arrays import Array, namespace
from ..primitives.audio.fourier import magnitude
from ..stages import Stage
from .stage import AudioStage, Call, complex_numbers


def angle(x: Array) -> Array:
    """The angle in radians of complex numbers, or of real pairs of shape (..., 2).

    >>> F.angle([[1.0, 0.0], [0.0, 1.0]])
    array([0.        , 1.57079633])
    """
    return prepare_angle()(x)


def prepare_angle() -> Stage:
    return AudioStage(lambda x, call: _angle(complex_numbers(x, call)))


def complex_norm(x: Array, power: float = 1.0) -> Array:
    """The magnitude of complex numbers, or of real pairs of shape (..., 2), to a `power` of 0 or more.

    >>> F.complex_norm([3 + 4j], 2)
    array([25.])
    """
    return prepare_complex_norm(power)(x)


def prepare_complex_norm(power: float) -> Stage:
    power = checks.number("power", power, low=0)
    return AudioStage(lambda x, call: magnitude(complex_numbers(x, call), power))


def magphase(x: Array, power: float = 1.0) -> tuple[Array, Array]:
    """Both `complex_norm` and `angle`.

    >>> F.magphase([[-2.0, 0.0]])
    (array([2.]), array([3.14159265]))
    """
    magnitudes, angles = prepare_magphase(power)(x)
    return magnitudes, angles


def prepare_magphase(power: float) -> Stage:
    power = checks.number("power", power, low=0)

    def split(x: Array, call: Call) -> tuple[Array, Array]:
        numbers = complex_numbers(x, call)
        return magnitude(numbers, power), _angle(numbers)

    return AudioStage(split)


def _angle(numbers: Array) -> Array:
    xp = namespace(numbers)
    # At 0 the gradient would be NaN.
    return xp.atan2(xp.imag(numbers), xp.where(numbers == 0, 1.0, xp.real(numbers)))
