"""What a geometric transform does, as a value.

Every kind has a `size` and, but for `Displacement`, a `homography`, which boxes and points follow. The kinds
stay distinct because pixels are moved far faster by a copy or a separable resize than by a general warp.
Coordinates are continuous, with pixel centres at +0.5.
"""

from enum import Enum
from typing import NamedTuple, TypeAlias

import numpy as np

from .arrays import Array, Shape
from .draws import Drawn
from .dtypes import stored_as
from .enums import Border, Inter
from .homography import Homography


class Antialiased(Enum):
    """The filter that `antialias=True` selects where `Inter` has no name for it."""

    BILINEAR = "Pillow's triangle filter, which widens when shrinking"


Filter: TypeAlias = Inter | Antialiased

NEAREST_FILTERS = (Inter.NEAREST, Inter.NEAREST_EXACT)

# It makes a named tuple in a third of the time. Every call of an op makes several.
_new = tuple.__new__


def image_size(shape: Shape) -> tuple[int, int]:
    """(height, width) of one sample, which is (H, W) or (..., H, W, C)."""
    return (shape[0], shape[1]) if len(shape) == 2 else (shape[-3], shape[-2])


def image_channels(shape: Shape) -> int:
    return 1 if len(shape) == 2 else shape[-1]


class Span(NamedTuple):
    """The `length` indices `start`, `start + step`, ..., where `step` is 1 or -1."""

    start: Drawn
    step: Drawn
    length: Drawn

    def select(self, part: "Span") -> "Span":
        if type(self.start) is type(self.step) is int and self.start == 0 and self.step == 1:
            return part
        return _new(Span, (self.start + self.step * part.start, self.step * part.step, part.length))


class Axis(NamedTuple):
    """One axis of a window: read `source`, stretch it to `resized` pixels, and write those in `kept`."""

    source: Span
    resized: int
    kept: Span

    def scale_and_shift(self) -> tuple[Drawn, Drawn]:
        source, resized, kept = self
        stretch = resized / source.length
        origin = (0.5 - source.step * (source.start + 0.5)) * stretch
        return kept.step * source.step * stretch, kept.step * (origin - kept.start - 0.5) + 0.5


class Window(NamedTuple):
    """Any run of crops and flips with at most one resize, whose filter is `interpolation`.

    With `interpolation=None` pixels are only copied, and `source` alone says which. Starts, steps and
    source lengths are ints, or arrays with one value per sample of a batch.
    """

    rows: Axis
    columns: Axis
    interpolation: Filter | None = None

    @classmethod
    def copy(cls, rows: Span, columns: Span) -> "Window":
        return _new(cls, (_axis(rows, rows[2]), _axis(columns, columns[2]), None))

    @classmethod
    def crop(cls, top: Drawn, left: Drawn, size: tuple[int, int]) -> "Window":
        return cls.resize(top, left, size, size, None)

    @classmethod
    def resize(
        cls,
        top: Drawn,
        left: Drawn,
        box: tuple[Drawn, Drawn],
        size: tuple[int, int],
        interpolation: Filter | None,
    ) -> "Window":
        rows, columns = _new(Span, (top, 1, box[0])), _new(Span, (left, 1, box[1]))
        return _new(cls, (_axis(rows, size[0]), _axis(columns, size[1]), interpolation))

    @classmethod
    def from_numbers(
        cls, numbers: "tuple[Drawn, ...] | list[Drawn]", interpolation: Filter | None
    ) -> "Window":
        rows, columns = (Axis(Span(*n[:3]), n[3], Span(*n[4:])) for n in (numbers[:7], numbers[7:]))
        return cls(rows, columns, interpolation)

    @classmethod
    def joined(cls, windows: "list[Window]") -> "Window":
        """One window with numbers for each sample. A copy is a resize to the same length, by any filter."""
        columns = zip(*(window.numbers for window in windows), strict=True)
        numbers = [values[0] if len(set(values)) == 1 else np.array(values, np.int32) for values in columns]
        return cls.from_numbers(
            numbers, next((w.interpolation for w in windows if w.interpolation is not None), None)
        )

    @property
    def numbers(self) -> tuple[Drawn, ...]:
        """The 14 fields of the rows and then the columns, in order."""
        rows, columns, _ = self
        return *rows.source, rows.resized, *rows.kept, *columns.source, columns.resized, *columns.kept

    def table(self, samples: int) -> Array:
        """The numbers of a window on the host, as an int32 array with one row for each sample."""
        table = np.empty((samples, len(self.numbers)), np.int32)
        for column, values in enumerate(self.numbers):
            table[:, column] = values
        return table

    @property
    def size(self) -> tuple[int, int]:
        return self.rows.kept.length, self.columns.kept.length

    @property
    def resized(self) -> tuple[int, int]:
        return self.rows.resized, self.columns.resized

    @property
    def homography(self) -> Homography:
        """The map from a point in the input to the same point in the output."""
        (x_scale, x_shift), (y_scale, y_shift) = self.columns.scale_and_shift(), self.rows.scale_and_shift()
        return Homography(x_scale, 0, x_shift, 0, y_scale, y_shift)

    def is_whole(self, size: tuple[int, ...]) -> bool:
        """Whether it is known, without a look at any array, to leave an image of `size` as it is."""
        rows, columns = self.rows.source, self.columns.source
        fixed = self.interpolation is None and set(map(type, rows + columns)) == {int}
        return fixed and rows == (0, 1, size[0]) and columns == (0, 1, size[1])

    def for_labels(self, dtype: str) -> "Window":
        """The same move for a mask, whose values must not be blended."""
        exact = self.interpolation in (None, *NEAREST_FILTERS)
        return self if exact else self._replace(interpolation=Inter.NEAREST_EXACT)

    def then(self, after: "Window") -> "Window | None":
        """One window that gives the pixels of both in turn, or None if both interpolate."""
        if self.interpolation is None:
            return Window(
                _after_copy(self.rows, after.rows),
                _after_copy(self.columns, after.columns),
                after.interpolation,
            )
        if after.interpolation is None:
            return Window(
                _before_copy(self.rows, after.rows),
                _before_copy(self.columns, after.columns),
                self.interpolation,
            )
        return None


class Padding(NamedTuple):
    """A border around an image of size `inner`. `fill` holds one value, or one per channel."""

    inner: tuple[int, int]
    left: int
    top: int
    right: int
    bottom: int
    mode: Border = Border.CONSTANT
    fill: tuple[float, ...] = (0,)
    mask_fill: float = 0

    @property
    def size(self) -> tuple[int, int]:
        return self.top + self.inner[0] + self.bottom, self.left + self.inner[1] + self.right

    @property
    def homography(self) -> Homography:
        return Homography.shift(self.left, self.top)

    def for_labels(self, dtype: str) -> "Padding":
        return self._replace(fill=_label_fill(self.mask_fill, dtype))


class Placement(NamedTuple):
    """An image of size `inner`, stretched to `resized` and laid at (`top`, `left`) on a canvas of `size`.

    It may stick out on any side. `resized` and the corner may be drawn; no draw makes `resized` smaller than
    `least`, which bounds the width of a filter while tracing.
    """

    inner: tuple[int, int]
    resized: tuple[Drawn, Drawn]
    top: Drawn
    left: Drawn
    size: tuple[int, int]
    least: tuple[int, int]
    interpolation: Filter
    fill: tuple[float, ...] = (0,)
    mask_fill: float = 0

    @property
    def window(self) -> Window:
        """The same, but for the fill: it keeps pixels that lie beyond the resized image."""
        rows, columns = (
            Axis(Span(0, 1, self.inner[k]), self.resized[k], Span(-corner, 1, self.size[k]))
            for k, corner in enumerate((self.top, self.left))
        )
        return Window(rows, columns, self.interpolation)

    @property
    def homography(self) -> Homography:
        return self.window.homography

    def for_labels(self, dtype: str) -> "Placement":
        nearest = self.interpolation if self.interpolation in NEAREST_FILTERS else Inter.NEAREST_EXACT
        return self._replace(interpolation=nearest, fill=_label_fill(self.mask_fill, dtype))


class Warp(NamedTuple):
    """An affine or perspective map onto an image of `size`, with NEAREST, BILINEAR or BICUBIC.

    `backward` takes the index of an output pixel to a position in the input, with pixel centres at whole
    numbers.
    """

    backward: Homography
    size: tuple[int, int]
    interpolation: Inter
    fill: tuple[float, ...] = (0,)
    mask_fill: float = 0
    border: Border = Border.CONSTANT

    @property
    def homography(self) -> Homography:
        return self.backward.inverse().about(0.5, 0.5)

    def for_labels(self, dtype: str) -> "Warp":
        return self._replace(interpolation=Inter.NEAREST, fill=_label_fill(self.mask_fill, dtype))


class Displacement(NamedTuple):
    """A dense warp, with the filters of `Warp`: a pixel reads the input at its own place plus a shift.

    `across` and `down` are floats of shape (H, W), or (N, H, W) with a field for each sample.
    """

    across: Array
    down: Array
    interpolation: Inter
    fill: tuple[float, ...] = (0,)
    mask_fill: float = 0
    border: Border = Border.CONSTANT

    @property
    def size(self) -> tuple[int, int]:
        return self.across.shape[-2], self.across.shape[-1]

    def for_labels(self, dtype: str) -> "Displacement":
        return self._replace(interpolation=Inter.NEAREST, fill=_label_fill(self.mask_fill, dtype))


Geometry: TypeAlias = Window | Padding | Placement | Warp | Displacement


def _axis(source: Span, resized: int) -> Axis:
    return _new(Axis, (source, resized, _new(Span, (0, 1, resized))))


def _after_copy(copy: Axis, axis: Axis) -> Axis:
    return _new(Axis, (copy.source.select(axis.source), axis.resized, axis.kept))


def _before_copy(axis: Axis, copy: Axis) -> Axis:
    return _new(Axis, (axis.source, axis.resized, axis.kept.select(copy.source)))


def _label_fill(fill: float, dtype: str) -> tuple[float, ...]:
    return (stored_as(dtype, fill, f"mask_fill {fill} cannot be stored in a mask of {dtype}"),)
