"""The enums that transforms take. Names and values are MindSpore's."""

from enum import Enum, IntEnum, StrEnum


class Relational(IntEnum):
    """The comparison that `Mask` makes."""

    EQ = 0
    NE = 1
    GT = 2
    GE = 3
    LT = 4
    LE = 5


class Inter(IntEnum):
    """How a resize computes its pixels.

    - `NEAREST`: the pixel at `floor(index * scale)`.
    - `BILINEAR` (or `LINEAR`) and `BICUBIC` (or `CUBIC`): OpenCV's, with no low-pass filter when shrinking.
    - `AREA`: the mean of the covered pixels when shrinking, as in OpenCV.
    - `PILCUBIC` and `ANTIALIAS`: Pillow's bicubic and Lanczos filters, which widen when shrinking.
    """

    NEAREST = 0
    ANTIALIAS = 1
    BILINEAR = 2
    LINEAR = 2
    BICUBIC = 3
    CUBIC = 3
    AREA = 4
    PILCUBIC = 5


class Border(StrEnum):
    """What padding holds. Each member means what the `numpy.pad` mode of that name does."""

    CONSTANT = "constant"
    EDGE = "edge"
    REFLECT = "reflect"
    SYMMETRIC = "symmetric"


def spelled(member: Enum) -> str:
    """A member as one writes it in code."""
    return f"{type(member).__name__}.{member.name}"
