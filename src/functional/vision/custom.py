"""The image stages with which users write ops. They work on arrays, and leave the planner's steps to us."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core.arrays import Array, Shape, as_array, beside, contiguous, fresh_copy, namespace
from ..._core.draws import widened
from ..._core.dtypes import FLOATS, cast, saturate
from ..._core.enums import Border, Inter
from ..._core.geometry import image_size
from ..._core.homography import Homography
from ..primitives.color import as_float
from ..stages import Image, ImageStage, Part, Replace, Stage, Step
from ..stages.action import Action, Drawing, aligned_values
from ..stages.base import blank_sample
from .color.checking import check_numbers
from .fills import FillValue
from .warps import WarpOptions


def map_pixels(apply: Callable[..., Array], draw: Drawing | None = None, **arguments: Any) -> Stage:
    """A stage that gives `apply(pixels, ...)`, rounded and clipped to the image's dtype.

    `pixels` are floats of shape (..., H, W, C) on the image's own scale, also for a grey image, and must not
    be written to. The values arrive ready to broadcast against them.

    Args:
        draw: Gives a dict of values from `(blank, key, ...)`, where `blank` is zeros like one sample.
    """
    return ImageStage(Part(_OnPixels(apply, draw, arguments), check_numbers))


def warp_by_matrix(
    matrix: Callable[..., Any],
    draw: Drawing | None = None,
    *,
    interpolation: Inter = Inter.BILINEAR,
    fill_value: FillValue = 0,
    mask_fill: float = 0,
    padding_mode: Border = Border.CONSTANT,
    **arguments: Any,
) -> Stage:
    """A stage that warps an image, and its masks, boxes and points, by `matrix((height, width), ...)`.

    That takes a point (x, y) of the input to the output, where pixel centres are at +0.5. It is two or three
    rows of three entries, each a number or a drawn value, or an array with those as its last two axes.

    Args:
        draw: Gives a dict of values from `((height, width), key, ...)`.
    """
    options = WarpOptions.checked("interpolation", interpolation, fill_value, mask_fill, padding_mode)

    def step(image: Image, rows: Any) -> Step:
        if namespace(rows) is not None and rows.ndim >= 2:
            rows = [[rows[..., i, j] for j in range(rows.shape[-1])] for i in range(rows.shape[-2])]
        if len(rows) not in (2, 3) or any(len(row) != 3 for row in rows):
            raise ValueError(f"a matrix must have two or three rows of three entries, got {rows!r:.80}")
        forward = Homography(*(_entry(entry, image) for row in rows for entry in row))
        try:
            return options.warp(image, forward.about(-0.5, -0.5))
        except ZeroDivisionError:
            raise ValueError(f"the matrix {rows!r:.80} has no inverse") from None

    return ImageStage(Part(_OnSize(step, matrix, draw, arguments), geometric=True, one_size=True))


def warp_by_field(
    field: Callable[..., tuple[Array, Array]],
    draw: Drawing | None = None,
    *,
    interpolation: Inter = Inter.BILINEAR,
    fill_value: FillValue = 0,
    mask_fill: float = 0,
    padding_mode: Border = Border.CONSTANT,
    **arguments: Any,
) -> Stage:
    """A stage that warps an image, and its masks, boxes and points, by `field((x, y), ...)`.

    That gives (across, down): how far from its own place each pixel of the output reads the input. `x` and
    `y` are the centres of the pixels, of shapes (..., 1, W) and (..., H, 1), and the values arrive ready to
    broadcast against them. Points are found by iteration, so the field should be smooth and not fold over.

    Args:
        draw: Gives a dict of values from `((height, width), key, ...)`.
    """
    options = WarpOptions.checked("interpolation", interpolation, fill_value, mask_fill, padding_mode)

    def step(image: Image, shifts: tuple[Array, Array]) -> Step:
        return options.displacement(image, *shifts)

    return ImageStage(Part(_OnGrid(step, field, draw, arguments), geometric=True, one_size=True))


class _OnPixels(Action):
    def __call__(self, image: Image, key: Any, batch: Shape = (), recorded: bool = True) -> list[Step]:
        pixels, axes = as_float(image.pixels()), len(batch)
        values = self.values(blank_sample(pixels, axes), key, batch, recorded=recorded)
        result = as_array(self.apply(pixels, aligned_values(values, pixels, axes)))
        if result.shape[:-1] != pixels.shape[:-1]:
            raise ValueError(
                f"{self.op} must keep the size of {tuple(pixels.shape)}, but gave {tuple(result.shape)}"
            )
        result = contiguous(saturate(as_float(result), image.dtype))
        return [Replace(fresh_copy(result) if image.dtype in FLOATS else result)]  # It may be a view.


class _OnSize(Action):
    def __init__(
        self,
        step: Callable[[Image, Any], Step],
        apply: Callable[..., Any],
        draw: Drawing | None,
        arguments: dict[str, Any],
    ) -> None:
        super().__init__(apply, draw, arguments)
        self._step = step

    def __call__(self, image: Image, key: Any, batch: Shape = (), recorded: bool = True) -> list[Step]:
        values = self.values(image_size(image.shape), key, batch, recorded=recorded)
        return [self._step(image, self._geometry(image, values))]

    def _geometry(self, image: Image, values: dict[str, Any]) -> Any:
        return self.apply(image_size(image.shape), values)


class _OnGrid(_OnSize):
    def _geometry(self, image: Image, values: dict[str, Any]) -> Any:
        like, (height, width) = image.like(), image_size(image.shape)
        xp, shape = namespace(like), (*image.batch, height, width)
        x, y = (beside(np.arange(length, dtype=np.float32) + 0.5, like) for length in (width, height))
        x, y = (
            xp.broadcast_to(x, (*image.batch, 1, width)),
            xp.broadcast_to(y[:, None], (*image.batch, height, 1)),
        )
        shifts = self.apply((x, y), aligned_values(values, x, len(image.batch)))
        if not isinstance(shifts, tuple | list) or len(shifts) != 2:
            raise TypeError(f"the field of {self.op} must be a pair (across, down), got {shifts!r:.80}")
        return [xp.broadcast_to(cast(beside(shift, like), "float32"), shape) for shift in shifts]


def _entry(value: Any, image: Image) -> Any:
    if tuple(getattr(value, "shape", ())) not in ((), image.batch):
        raise ValueError(f"an entry of a matrix must be one number for each sample, got shape {value.shape}")
    return float(value) if isinstance(value, np.ndarray | np.generic) and not value.ndim else widened(value)
