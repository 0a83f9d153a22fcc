"""Join the plans of images that have come to one size, so that a device treats them as one batch."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..._core import limits
from ..._core.arrays import Array, is_in_trace, namespace
from ..._core.dtypes import item_size, name_of
from ..._core.finish import NO_FINISH
from ..._core.geometry import Filter, Window
from ..primitives.fused import resample_list
from .plan import Plan
from .samples import Column


def can_join(column: Column) -> bool:
    """Host arrays gain nothing by it, as they are written straight into the batch."""
    samples = column if isinstance(column, list) else [column]
    libraries = set(map(namespace, samples))
    return len(libraries) == 1 and libraries.isdisjoint({np, None}) and not any(map(is_in_trace, samples))


def look_alike(plans: Iterable[Plan]) -> bool:
    return len({(plan.shape, plan.dtype) for plan in plans}) == 1


class JoinedPlan(Plan):
    """The plan of a stack that is still a list: of the images of `plans`, which look alike."""

    def __init__(self, plans: Sequence[Plan]) -> None:
        owed = {(plan._finish, name_of(plan._source.dtype), plan._source.shape[-1]) for plan in plans}
        filters = _filters(plan._window for plan in plans)
        if (
            len(owed) > 1
            or len(filters) > 1
            or any(plan._opening or plan._table is not None for plan in plans)
        ):
            for plan in plans:
                plan._settle()
        first = plans[0]
        super().__init__(first._source)
        self.batch, self.shape, self.dtype = (len(plans),), first.shape, first.dtype
        limits.check_output(self.batch + self.shape, item_size(self.dtype))
        windows = [plan._window or Window.crop(0, 0, plan._source.shape[-3:-1]) for plan in plans]
        self._source = [plan._source for plan in plans]
        self._window, self._finish = _joined(windows), first._finish

    def _run(self, out: Array | None) -> Array:
        if isinstance(self._source, list) and self._window:
            finish = NO_FINISH
            if self._table is None:  # Otherwise the table comes between the window and the finish.
                finish, self._finish = self._finish, finish
            first, *others = self._source
            self._source = resample_list(first, others, self._window, finish)
            self._window, self._is_own = None, True
        return super()._run(out)


def _joined(windows: list[Window]) -> Window:
    """One window with numbers for each sample. A copy is a resize to the same length, by any filter."""
    columns: Any = zip(*(window.numbers for window in windows), strict=True)
    numbers = [values[0] if len(set(values)) == 1 else np.array(values, np.int32) for values in columns]
    return Window.from_numbers(numbers, next(iter(_filters(windows)), None))


def _filters(windows: Iterable[Window | None]) -> set[Filter]:
    return {window.interpolation for window in windows if window and window.interpolation is not None}
