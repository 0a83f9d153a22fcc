"""Projective maps of the plane, with entries that may be drawn values."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from .arrays import Array, namespace
from .draws import Drawn, library

Point: TypeAlias = tuple[Drawn, Drawn]


class Homography(NamedTuple):
    """Takes (x, y) to `(a x + b y + c, d x + e y + f) / (g x + h y + i)`.

    Entries are Python numbers for one sample, which is far quicker than a small array.
    """

    a: Drawn = 1
    b: Drawn = 0
    c: Drawn = 0
    d: Drawn = 0
    e: Drawn = 1
    f: Drawn = 0
    g: Drawn = 0
    h: Drawn = 0
    i: Drawn = 1

    @classmethod
    def shift(cls, x: Drawn, y: Drawn) -> "Homography":
        return cls(c=x, f=y)

    @classmethod
    def turn(cls, degrees: Drawn, scale: Drawn = 1) -> "Homography":
        """Clockwise on a screen, where y points down."""
        xp = library(degrees)
        radians = degrees % 360 * (math.pi / 180)
        cos, sin = xp.cos(radians), xp.sin(radians)
        if xp in (math, np):  # Exact zeros let a quarter turn copy pixels, but would stop a gradient.
            cos, sin = cos * (degrees % 180 != 90), sin * (degrees % 180 != 0)
        cos, sin = cos * scale, sin * scale
        return cls(cos, -sin, 0, sin, cos)

    @classmethod
    def shear(cls, x_degrees: Drawn, y_degrees: Drawn) -> "Homography":
        """`x -= tan(x_degrees) y`, and then `y -= tan(y_degrees) x`."""
        x, y = (library(angle).tan(angle * (math.pi / 180)) for angle in (x_degrees, y_degrees))
        return cls(1, -x, 0, -y, 1 + x * y)

    @classmethod
    def between(cls, start: Sequence[Point], end: Sequence[Point]) -> "Homography":
        """Carry four points to four others. No three of either four may lie on a line."""
        return _from_unit_square(start).inverse().then(_from_unit_square(end))

    @property
    def is_affine(self) -> bool:
        return type(self.g) is type(self.h) is int

    def then(self, after: "Homography") -> "Homography":
        a, b, c, d, e, f, g, h, i = self
        if self.is_affine and after.is_affine:
            p, q, r, s, t, u = after[:6]
            top = p * a + q * d, p * b + q * e, p * c + q * f + r * i
            return Homography(*top, s * a + t * d, s * b + t * e, s * c + t * f + u * i)
        entries: list[Drawn] = []
        for p, q, r in (after[0:3], after[3:6], after[6:]):
            entries += p * a + q * d + r * g, p * b + q * e + r * h, p * c + q * f + r * i
        return Homography(*entries)

    def about(self, x: Drawn, y: Drawn) -> "Homography":
        """The same map with its origin at (x, y)."""
        return Homography.shift(-x, -y).then(self).then(Homography.shift(x, y))

    def inverse(self) -> "Homography":
        a, b, c, d, e, f, g, h, i = self
        top = e * i - f * h, c * h - b * i, b * f - c * e
        middle = f * g - d * i, a * i - c * g, c * d - a * f
        bottom = d * h - e * g, b * g - a * h, a * e - b * d
        determinant = a * top[0] + b * middle[0] + c * bottom[0]
        return Homography(
            *(entry / determinant for entry in top + middle + (() if self.is_affine else bottom))
        )

    def to_array(self) -> Array:
        """The (..., 3, 3) matrix, which is a NumPy array unless an entry is traced."""
        if set(map(type, self)) <= {int, float}:
            return np.array(self, float).reshape(3, 3)
        xp = next(iter(set(map(namespace, self)) - {None, np}), np)
        flat = xp.stack(xp.broadcast_arrays(*(xp.asarray(entry, dtype=float) for entry in self)), axis=-1)
        return xp.reshape(flat, (*flat.shape[:-1], 3, 3))


def turns_at_corners(corners: Sequence[Point]) -> list[Drawn]:
    """At each corner of a polygon, a number that is positive for a clockwise turn and 0 for none."""
    triples = [(corners[k - 2], corners[k - 1], corners[k]) for k in range(len(corners))]
    return [(q[0] - p[0]) * (r[1] - q[1]) - (q[1] - p[1]) * (r[0] - q[0]) for p, q, r in triples]


def _from_unit_square(corners: Sequence[Point]) -> Homography:
    """Carry (0, 0), (1, 0), (1, 1) and (0, 1) to the corners (Heckbert, 1989)."""
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = corners
    skew_x, skew_y = x0 - x1 + x2 - x3, y0 - y1 + y2 - y3
    area = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2)
    g = (skew_x * (y3 - y2) - (x3 - x2) * skew_y) / area
    h = ((x1 - x2) * skew_y - skew_x * (y1 - y2)) / area
    return Homography(x1 - x0 + g * x1, x3 - x0 + h * x3, x0, y1 - y0 + g * y1, y3 - y0 + h * y3, y0, g, h)
