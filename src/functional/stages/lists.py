"""Plan a list of images as one stack, whose height and width are vectors until they agree."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ..._core.arrays import Array, Shape, is_in_trace, namespace
from ..._core.geometry import Geometry, Window, image_size
from .action import Action
from .columns import Column
from .plan import TRANSPOSE, Plan
from .sample import Sample
from .steps import Step

_FEW_IMAGES = 8  # Planning a stack costs as much as planning these one by one.


class UnevenError(Exception):
    """The samples cannot go on as one stack, at least for that many `parts` of their stage."""

    def __init__(self, parts: int | None = None) -> None:
        self.parts = parts


class ListPlan(Plan):
    """Its source stays a list until the first pass, which can only be a window, and which gives one size."""

    def __init__(self, column: Column, *, planar: bool = False) -> None:
        """The images are (..., C, H, W) if `planar`."""
        images = column if isinstance(column, list) else [column[i, ...] for i in range(column.shape[0])]
        first, shapes = images[0], [x.shape for x in images]
        if len({*map(len, shapes)}) > 1 or len({x.dtype for x in images}) > 1 or first.ndim < 2:
            raise UnevenError(1)
        table = np.fromiter(chain.from_iterable(shapes), np.int64).reshape(len(images), -1)
        shape = tuple(map(_common, table.T))
        planar = planar and first.ndim > 2
        if planar:
            images = [namespace(first).moveaxis(x, -3, -1) for x in images]
            shape = (*shape[:-3], *shape[-2:], shape[-3])
        if not table.all() or (first.ndim > 2 and {*map(type, shape[:-3] + shape[-1:])} != {int}):
            raise UnevenError(1)
        super().__init__(images[0])
        self._source = images if first.ndim > 2 else [x[..., None] for x in images]
        self.batch, self.shape, self._window = (len(images),), shape, Window.crop(0, 0, image_size(shape))
        self.is_uneven = _varies(image_size(shape))
        if planar:
            self.add(TRANSPOSE)

    def add(self, step: Step) -> None:
        if isinstance(step, Geometry) and type(step) is not Window:
            self._settle()  # Before the size changes.
        super().add(step)

    def like(self) -> Array:
        return self._source[0] if type(self._source) is list else self._source

    def windows_of_each(self, action: Action, keys: Any) -> Iterable[Step]:
        """The one window that a geometric action gives when it is asked for each sample by itself."""
        shapes = zip(*(np.broadcast_to(n, self.batch).tolist() for n in self.shape), strict=True)
        known: dict[Shape, Window] = {}
        windows = []
        for i, shape in enumerate(shapes):
            if not (action.is_fixed and shape in known):
                known[shape] = _Outline(shape, self).window_of(action, keys and keys.at(i))
            windows.append(known[shape])
        if len({window.interpolation for window in windows} - {None}) > 1:
            raise UnevenError
        return [Window.joined(windows)]

    def _resize_to(self, size: tuple[int, int]) -> None:
        if _varies(size) and type(self._source) is not list:
            raise UnevenError
        shape = self.shape
        self.shape = size if len(shape) == 2 else shape[:-3] + size + shape[-1:]
        self.is_uneven = _varies(size)
        if not self.is_uneven:
            self._check_size()

    def _run(self, out: Array | None) -> Array:
        window = self._window
        if self.is_uneven or (window and type(self._source) is not list and _varies(window.resized)):
            raise UnevenError
        return super()._run(out)


class _Outline:
    """One sample of a list, as an `Image` that has no pixels to show."""

    batch: Shape = ()
    is_on_host, is_tentative, pil = False, False, None

    def __init__(self, shape: Shape, plan: ListPlan) -> None:
        self.shape, self.dtype, self.like = shape, plan.dtype, plan.like

    def pixels(self) -> Array:
        raise UnevenError

    def window_of(self, action: Action, key: Any) -> Window:
        window: Window | None = None
        for step in action(self, key, recorded=False):
            if type(step) is not Window or (window := window.then(step) if window else step) is None:
                raise UnevenError
            self.shape = step.size if len(self.shape) == 2 else self.shape[:-3] + step.size + self.shape[-1:]
        return window or Window.crop(0, 0, image_size(self.shape))


def images_of(batch: Sample) -> Sequence[Column]:
    return [batch.targets[name] for name in batch.names_of("image")] if batch.names else batch.values


def is_on_a_device(batch: Sample) -> bool:
    """Whether the images of a batch are arrays of one library other than NumPy, outside any trace."""
    columns = images_of(batch)
    for column in columns:
        if type(column) is np.ndarray or (type(column) is list and type(column[0]) is np.ndarray):
            return False
        samples = column if isinstance(column, list) else [column]
        examples = dict(zip(map(type, samples), samples, strict=True)).values()
        libraries = set(map(namespace, examples))
        if len(libraries) > 1 or libraries & {np, None} or any(map(is_in_trace, examples)):
            return False
    return bool(columns)


def is_long_host_list(batch: Sample, keys: Any) -> bool:
    """Whether the batch is many uint8 NumPy images, outside any trace."""
    column = batch.values[0]
    if (
        len(batch.values) > 1
        or type(column) is not list
        or len(column) <= _FEW_IMAGES
        or (keys and keys.is_traced)
    ):
        return False
    return {*map(type, column)} == {np.ndarray} and column[0].dtype == np.uint8


def same_size(first: tuple[Any, ...], second: tuple[Any, ...]) -> bool:
    return all(map(np.array_equal, first, second)) if _varies(first + second) else first == second


def _varies(numbers: tuple[Any, ...]) -> bool:
    return np.ndarray in map(type, numbers)


def _common(values: Array) -> Any:
    """One int if all are the same."""
    return int(values[0]) if (values == values[0]).all() else values
