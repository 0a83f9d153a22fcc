"""Put rows in the form that suits a compiled loop, and split work into pieces that stay in the cache."""

from collections.abc import Iterator

import numpy as np

from ...._core.arrays import Array

_VALUES_IN_A_BLOCK = 2**15


def blocks(rows: int, steps: int, values_per_step: int, fewest: int = 16) -> Iterator[tuple[slice, slice]]:
    """Cover `rows` by `steps` with slices of each: part of one long row, or several short rows whole."""
    size = max(_VALUES_IN_A_BLOCK // values_per_step // fewest, 1) * fewest  # Whole vectors of frames.
    together = max(size // max(steps, 1), 1)
    for row in range(0, rows, together):
        for step in range(0, steps, size):
            yield slice(row, row + together), slice(step, min(step + size, steps))


def read_only(rows: Array) -> Array:
    """Contiguous and read-only, so that a loop is compiled for one kind of input only."""
    view = np.ascontiguousarray(rows).view()
    view.flags.writeable = False
    return view
