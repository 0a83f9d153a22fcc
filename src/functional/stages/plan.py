"""The planner: hold back an image's steps, and merge them into as few passes as give the same result.

The rules relate kinds of step, never the ops that asked for them.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from ..._core import limits
from ..._core.arrays import Array, Shape, as_array, namespace, upload
from ..._core.dtypes import REALS, item_size, name_of
from ..._core.enums import Inter
from ..._core.finish import NO_FINISH, Finish, merge_finishes
from ..._core.geometry import (
    NEAREST_FILTERS,
    Displacement,
    Padding,
    Placement,
    Warp,
    Window,
    image_channels,
    image_size,
)
from ..primitives.fused import pad_and_resample, resample_list, warp_and_finish
from ..primitives.lookup import lookup, merge_tables
from ..primitives.pad import pad
from ..primitives.resample import place, resample
from ..primitives.warp import remap, warp
from .lazy_jpeg import Jpeg as Jpeg
from .pil import PilFormat, pil_format, plain_format
from .steps import Adjustment, ByteTable, ChannelsLast, GreyAsChannel, Replace, Step

TRANSPOSE = Finish(channels_first=True)

Moving = TypeVar("Moving", bound=Window | Placement | Warp | Displacement)


class Plan:
    """An image, or a stack of them, and the padding or warp, window, table and finish still owed to it.

    `shape` (of one sample) and `dtype` describe the image as if every step so far had run.
    """

    shape: Shape
    dtype: str
    pil: PilFormat | None = None
    batch: Shape = ()
    is_tentative = False
    is_uneven = False  # Whether its height or width is a vector, with one for each sample.
    _opening: Padding | Placement | Warp | Displacement | None = None
    _window: Window | None = None
    _table: Array | None = None
    _finish = NO_FINISH
    _saw_pixels = False

    def __init__(self, image: Any, batch_axes: int = 0, *, is_own: bool = False) -> None:
        self._source: Any = image
        self._is_own = is_own  # Whether the source is a new array, and so may be the result.
        if type(image) is not np.ndarray:
            if isinstance(image, Jpeg):
                self.shape, self.dtype = (image.header.height, image.header.width, 3), "uint8"
                return
            self.pil = pil_format(image)
            self._source = image = as_array(image)
        shape = tuple(image.shape)
        if batch_axes:
            self.batch, shape = shape[:batch_axes], shape[batch_axes:]
        self.shape, self.dtype = shape, name_of(image.dtype)
        if len(shape) != 3 or 0 in shape or self.dtype not in REALS:
            _check_image(shape, self.dtype)
            if len(shape) == 2:
                self._source = image[..., None]

    def add(self, step: Step) -> None:
        if type(step) is Window:
            self._add_window(self._fitted(step))
        elif type(step) is Finish:
            self._add_finish(step)
        elif isinstance(step, Padding | Placement | Warp | Displacement):
            self._resize_to(step.size)
            self._settle()
            self._opening = step if isinstance(step, Padding) else self._fitted(step)
        elif type(step) is ByteTable:
            self._add_table(step.table)
        elif type(step) is Replace:
            self._replace(*step)
        elif type(step) is Adjustment:
            self._replace(step.run(self.pixels(), step.where), None)
        elif type(step) is ChannelsLast:
            self._add_channels_last()
        elif type(step) is GreyAsChannel:
            self.shape += (1,) * (len(self.shape) == 2)
        else:
            raise TypeError(
                f"expected a step for the planner, such as a Window or a Replace, got {step!r:.80}"
            )

    @property
    def is_turned(self) -> bool:
        """Whether moving the channels first is still owed, and so can be undone at no cost."""
        return self._finish.channels_first

    def like(self) -> Array:
        return np.empty(0) if self.is_on_host else self._source

    def pixels(self) -> Array:
        self._check_holds_colours()
        self._saw_pixels = True
        return self._settle()

    def unturned_pixels(self) -> tuple[Array, bool]:
        """`pixels`, but for a transposition that is still owed, and whether one is."""
        if not self.is_turned:
            return self.pixels(), False
        self.add(ChannelsLast())
        pixels = self.pixels()
        self.add(TRANSPOSE)
        return pixels, True

    def values_at_hand(self) -> Array | None:
        return self._source if type(self._source) is np.ndarray and not self._finish.scaling else None

    def owns_pixels(self) -> bool:
        return self._is_own

    def join_trace(self, traced: Array) -> None:
        """Let a constant image be combined with values that are traced."""
        if self.is_on_host:
            self._source = upload(self._settle(), traced)

    def result(self, out: Array | None = None) -> Any:
        """Do the work, writing to `out` if a kernel can."""
        grey = len(self.shape) == 2
        pixels = self._run(out[..., None] if grey and out is not None else out)
        if grey:
            pixels = pixels[..., 0]
        return self.pil.to_image(pixels) if self.pil else pixels

    def as_function(self) -> Callable[[Array], Array] | None:
        """The same work for any array like the source, if all of it is still owed. This ends the plan."""
        if self._saw_pixels or self._is_own:
            return None
        self._source = None
        return self._run_on

    @property
    def only_copies(self) -> bool:
        """Whether no more than a crop, a flip and a table are owed, which do no arithmetic."""
        interpolates = self._window is not None and self._window.interpolation is not None
        return self._opening is None and self._finish == NO_FINISH and not interpolates

    @property
    def is_on_host(self) -> bool:
        return isinstance(self._source, (np.ndarray, Jpeg))

    def _fitted(self, step: Moving) -> Moving:
        """The step with a filter that suits what the pixels are."""
        if step.interpolation is None or step.interpolation in NEAREST_FILTERS:
            return step
        if self.pil and self.pil.holds_labels:
            return cast(Moving, step._replace(interpolation=Inter.NEAREST))
        if self.dtype == "bool":
            raise TypeError("a bool image cannot be interpolated; use Inter.NEAREST or cast it first")
        return step

    def _add_window(self, window: Window) -> None:
        # A copy commutes with pointwise work. Interpolation does not, as it rounds to the dtype.
        pointwise = self._finish != NO_FINISH or self._table is not None
        if self._finish.channels_first if window.interpolation is None else pointwise:
            self._settle()
        merged = self._window.then(window) if self._window else window
        if merged is None:
            self._settle()
        self._window = merged or window
        self._resize_to(window.size)

    def _add_table(self, table: Array) -> None:
        self._check_holds_colours()
        if self._finish != NO_FINISH:
            self._settle()
        self._table = table if self._table is None else merge_tables(self._table, table)

    def _replace(self, pixels: Array, flat: bool | None) -> None:
        before = image_channels(self.shape), self.dtype
        shape = tuple(pixels.shape[len(self.batch) :])
        flat = len(self.shape) == 2 if flat is None else flat
        self.shape = shape[:2] if flat and shape[2:] == (1,) else shape
        self._source, self._is_own, self.dtype = pixels, True, name_of(pixels.dtype)
        if self.pil and before != (shape[-1], self.dtype):
            self.pil = plain_format(shape[-1], self.dtype)

    def _check_holds_colours(self) -> None:
        if self.pil and self.pil.holds_labels:
            raise TypeError(
                f"a PIL image of mode {self.pil.mode} does not hold colours; pass image.convert('RGB')"
            )

    def _add_finish(self, finish: Finish) -> None:
        merged = merge_finishes(self._finish, finish)
        if merged is None:
            self._settle()
        self._finish = merged or finish
        self.dtype = finish.dtype or self.dtype
        if finish.channels_first:
            *leading, height, width, channels = self.shape
            self.shape = (*leading, channels, height, width)

    def _add_channels_last(self) -> None:
        if self._finish.channels_first:
            self._finish = self._finish._replace(channels_first=False)
        else:
            pixels, self._saw_pixels = self._settle(), True
            *outer, planes, rows, columns = range(pixels.ndim)
            self._source = namespace(pixels).permute_dims(pixels, (*outer, rows, columns, planes))
            self._is_own = False
        *leading, channels, height, width = self.shape
        self.shape = (*leading, height, width, channels)

    def _resize_to(self, size: tuple[int, int]) -> None:
        shape = self.shape
        old = image_size(shape)
        self.shape = size if len(shape) == 2 else shape[:-3] + size + shape[-1:]
        if size[0] > old[0] or size[1] > old[1]:
            self._check_size()

    def _check_size(self) -> None:
        limits.check_output(self.batch + self.shape, item_size(self.dtype))

    def _settle(self) -> Array:
        """Run what is owed, so that the next step starts from real pixels."""
        if (
            self._opening
            or self._window
            or self._table is not None
            or self._finish != NO_FINISH
            or type(self._source) is Jpeg
        ):
            self._source, self._is_own = self._run(None), True
            self._opening, self._window, self._table, self._finish = None, None, None, NO_FINISH
        return self._source

    def _run(self, out: Array | None) -> Array:
        return self._run_on(self._source, out)

    def _run_on(self, source: Any, out: Array | None = None) -> Array:
        opening, window, finish, is_own = self._opening, self._window, self._finish, self._is_own
        if type(source) is Jpeg:
            (source, window), is_own = source.decode_for(window), True
        if type(opening) is Padding:
            if window and self._table is None:
                return pad_and_resample(source, opening, window, finish, out)
            source, is_own = pad(source, opening), True
        elif type(opening) is Warp:
            if window is None and self._table is None and finish != NO_FINISH:
                return warp_and_finish(source, opening, finish, out)
            source, is_own = warp(source, opening), True
        elif type(opening) is Placement:
            source, is_own = place(source, opening), True
        elif type(opening) is Displacement:
            source, is_own = remap(source, opening), True
        if self._table is not None:
            moved = source if window is None else _resample(source, window, NO_FINISH, None)
            source = lookup(moved, self._table, out if finish == NO_FINISH else None)
            window, is_own = None, True
        if is_own and window is None and finish == NO_FINISH:
            return source
        return _resample(source, window or Window.crop(0, 0, source.shape[-3:-1]), finish, out)


def _resample(source: Array | list[Array], window: Window, finish: Finish, out: Array | None) -> Array:
    if type(source) is list:
        return resample_list(source[0], source[1:], window, finish)
    return resample(source, window, finish, out)


def _check_image(shape: Shape, dtype: str) -> None:
    if len(shape) < 2:
        hint = ". If these are the bytes of a file, Decode them first" if dtype in ("uint8", "bytes") else ""
        raise ValueError(
            f"expected an image of rank 2 or more, with dimensions (H, W) or (..., H, W, C), got {dtype} of "
            f"shape {shape}{hint}"
        )
    if dtype not in REALS:
        raise TypeError(f"expected an image of real numbers, got dtype {dtype}")
    if 0 in shape[-3:]:
        raise ValueError(f"the image has no pixels: its shape is {shape}")
