"""Put many short sequences into few rows (Krell and others, 2021)."""

from collections.abc import Sequence

import numpy as np

from ..._core import checks, limits
from ..._core.arrays import Array, as_array, beside, is_readable, is_traced, namespace, to_host
from ..._core.keys import KeyLike
from ..primitives.audio.loops import iterate
from ..primitives.audio.padded import times
from ..primitives.control import Arrays
from ..stages import ArrayStage, transform
from ..stages.base import Values
from .joining import as_ids, count_before_padding

__all__ = ["pack_ids"]


@transform
def pack_ids(
    ids: Array | Sequence[Array] | tuple[Array, Array],
    length: int,
    rows: int | None = None,
    *,
    split: bool = False,
    pad_id: int = 0,
    key: KeyLike = None,
) -> tuple[Array, Array, Array, Array]:
    """Pack sequences into rows of `length`. It gives `(ids, segments, positions, places)`, all int32.

    The first three are (rows, length). `segments` numbers the sequences in each row from 1, and is 0 for
    padding; `positions` counts from 0 in each. `places` holds the index at which each sequence starts in the
    flattened rows, or -1 if it is empty or left out.

    Args:
        ids: A matrix with a sequence in each row, and then any number of `pad_id`; a tuple of such a matrix
            and its attention mask; or a list of vectors.
        rows: None means as many as are needed, which `jit` cannot know. Too few are an error, but where the
            values cannot be read, what does not fit is left out.
        split: Fill every row, and carry on in the next. Otherwise a sequence stays whole, in the first row
            that has room.

    >>> ids, segments, positions, _ = F.pack_ids([[1, 2, 3], [4, 5], [6]], 4)
    >>> ids.tolist(), segments.tolist(), positions.tolist()
    ([[1, 2, 3, 6], [4, 5, 0, 0]], [[1, 1, 1, 2], [1, 1, 0, 0]], [[0, 1, 2, 0], [0, 1, 0, 0]])
    """
    stage = _Packing(
        checks.count("length", length),
        None if rows is None else checks.count("rows", rows),
        checks.flag("split", split),
        checks.integer("pad_id", pad_id),
    )
    result: tuple[Array, Array, Array, Array] = stage(*(ids if type(ids) is tuple else [ids]), key=key)
    return result


class _Packing(ArrayStage):
    vectorised = False

    def __init__(self, length: int, rows: int | None, split: bool, pad_id: int) -> None:
        self._length, self._rows, self._split, self._pad_id = length, rows, split, pad_id

    def apply(self, inputs: Values, key: None, batch_axes: int) -> Values:
        flat, sources, counts = self._sequences(*inputs)
        xp, length, rows = namespace(flat), self._length, self._rows
        if rows is None and is_traced(counts):
            raise TypeError("under jit, give the number of rows, which would otherwise depend on the values")
        room = checks.integer("rows times length", (rows or 1) * length) if rows else checks.INT32_MAX
        if self._split:
            places = xp.cumulative_sum(counts, dtype=counts.dtype) - counts
            places = xp.where((counts > 0) & (places + counts <= room), places, -1)
        else:
            places = _first_fit(counts, length, rows or counts.shape[0])
        if rows is None or is_readable(counts):
            rows = self._rows_for(to_host(places), to_host(counts))
        limits.check_output((3, rows, length), 4)
        return *self._filled(flat, sources, counts, places, rows), places

    def _sequences(self, *inputs: Array) -> Arrays:
        """All the ids as a vector, and where in it each sequence starts, and its length."""
        given, *masks = inputs
        if isinstance(given, list) and not masks:
            vectors = [np.asarray(x if len(x) else np.empty(0, int)) for x in given]
            if {x.ndim for x in vectors} - {1}:
                raise ValueError(f"expected a list of vectors of ids, got {given!r:.80}")
            counts = np.array([*map(len, vectors)], np.int32)
            return (
                as_ids(np.concatenate([np.empty(0, np.int32), *vectors])),
                counts.cumsum(dtype=np.int32) - counts,
                counts,
            )
        ids, masks = as_ids(as_array(given)), [*map(as_array, masks)]
        if ids.ndim != 2 or [x.shape for x in masks] not in ([], [ids.shape]):
            shapes = [tuple(x.shape) for x in [ids, *masks]]
            raise ValueError(f"expected (sequences, tokens), and perhaps a mask of that shape, got {shapes}")
        xp, starts = namespace(ids), times(ids, ids.shape[0]) * ids.shape[1]
        if not masks:
            return xp.reshape(ids, (-1,)), starts, count_before_padding(ids, self._pad_id)[:, 0]
        used = xp.astype(xp.astype(beside(masks[0], ids), xp.bool), xp.int8)
        ids = xp.take_along_axis(ids, xp.argsort(-used, stable=True), axis=-1)  # Padding may lie anywhere.
        return xp.reshape(ids, (-1,)), starts, xp.sum(used, axis=-1, dtype=xp.int32)

    def _rows_for(self, places: Array, counts: Array) -> int:
        if not self._split and counts.max(initial=0) > self._length:
            raise ValueError(
                f"a sequence of {counts.max()} ids does not fit a length of {self._length}. Truncate it, or "
                "pass split=True"
            )
        if lost := np.count_nonzero((places < 0) & (counts > 0)):
            raise ValueError(f"{lost} sequence(s) do not fit {self._rows} rows of {self._length}; raise rows")
        return self._rows or -(-int((places + counts).max(initial=0)) // self._length)

    def _filled(self, flat: Array, sources: Array, counts: Array, places: Array, rows: int) -> Arrays:
        xp, length = namespace(flat), self._length
        spots = xp.reshape(times(flat, rows * length), (rows, length))
        if flat.shape[0] == 0:
            return 0 * spots + self._pad_id, 0 * spots, 0 * spots
        starts = xp.where(places < 0, rows * length, places)
        order = xp.argsort(starts)
        ranks = xp.astype(
            xp.searchsorted(xp.take(starts, order), xp.reshape(spots, (-1,)), side="right"), xp.int32
        )
        owners = xp.take(order, xp.maximum(ranks - 1, 0))
        start, count, source = (
            xp.reshape(xp.take(x, owners), spots.shape) for x in (starts, counts, sources)
        )
        offsets, ranks = spots - start, xp.reshape(ranks, spots.shape)
        used = (offsets >= 0) & (offsets < count)
        ids = xp.reshape(xp.take(flat, xp.reshape(xp.where(used, source + offsets, 0), (-1,))), spots.shape)
        return (
            xp.where(used, ids, self._pad_id),
            xp.where(used, ranks - ranks[:, :1] + 1, 0),
            xp.where(used, xp.minimum(offsets, times(spots)), 0),
        )


def _first_fit(counts: Array, length: int, rows: int) -> Array:
    """The place of each sequence, in the first row that still has room for it."""
    xp, row_numbers, numbers = namespace(counts), times(counts, rows), times(counts)

    def place(turn: Array, filled: Array, places: Array) -> Arrays:
        count = xp.take(counts, turn)
        fits = (filled <= length - count) & (count > 0)
        chosen = fits & (row_numbers == xp.argmax(xp.astype(fits, xp.int8)))
        spot = xp.max(xp.where(chosen, row_numbers * length + filled, -1))
        return turn + 1, xp.where(chosen, filled + count, filled), xp.where(numbers == turn, spot, places)

    return iterate(counts, (numbers[:1], 0 * row_numbers, 0 * counts), place, counts.shape[0])[2]
