"""Join one or two sequences of ids into a model's input."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..._core import checks, draws, limits
from ..._core.arrays import Array, beside, is_readable, namespace, to_host
from ..._core.draws import Drawn
from ..._core.dtypes import INTEGERS, cast, name_of
from ..._core.keys import KeyLike
from ..primitives.audio.padded import at_times, times
from ..stages import transform
from ..stages.base import Values
from .sequences import OnSequences

__all__ = ["join_ids"]

_TRUNCATIONS = ("longest_first", "only_first", "only_second")


class Template(NamedTuple):
    """The ids around and between two sequences, and how those are cut to leave `length` in all."""

    start: tuple[int, ...]
    middle: tuple[int, ...]
    end: tuple[int, ...]
    pad: int
    length: int
    truncation: str

    def checked(self) -> "Template":
        checks.integer("length", self.length, max(len(self.start + self.end), 1))
        checks.option("truncation", checks.text("truncation", self.truncation), _TRUNCATIONS)
        return self

    def room(self, sequences: int) -> int:
        if not 1 <= sequences <= 2:
            raise TypeError(f"this transform takes one sequence or a pair, got {sequences}")
        special = len(self.start + self.end) + len(self.middle) * (sequences - 1)
        return checks.integer("length, for a pair,", self.length, special) - special

    def kept(self, first: Drawn, second: Drawn) -> tuple[Drawn, Drawn]:
        """How many ids of each stay, as in Hugging Face's tokenizers."""
        room = self.room(2)
        if self.truncation == "longest_first":  # The odd place goes to the longer, or else to the second.
            half = (room + draws.to_int(first > second)) // 2
            first = _least(first, draws.where(room - second > half, room - second, half + 0 * second))
            return first, _least(second, room - first)
        whole, cut = (second, first) if self.truncation == "only_first" else (first, second)
        lost = (whole + cut > room) & (whole >= room)
        if lost if draws.is_number(lost) else is_readable(lost) and to_host(lost).any():
            raise ValueError(
                f"with truncation={self.truncation!r} the other sequence must leave some of the {room} "
                "places free. Raise length, or use 'longest_first'"
            )
        whole = _least(whole, room + 0 * whole)
        cut = _least(cut, room - whole)
        return (cut, whole) if self.truncation == "only_first" else (whole, cut)

    def on_host(self, *sequences: Array) -> Values:
        """For vectors without padding."""
        room, (first, *others) = self.room(len(sequences)), sequences
        limits.check_output((2 + len(others), self.length), 4)
        if others:
            counts = self.kept(len(first), len(others[0]))
            parts = self.start, first[: counts[0]], self.middle, others[0][: counts[1]], self.end
        ids, mask, end = np.full(self.length, self.pad, np.int32), np.zeros(self.length, np.int32), 0
        for part in parts if others else (self.start, first[:room], self.end):
            start, end = end, end + len(part)
            ids[start:end] = part
        mask[:end] = 1
        if not others:
            return ids, mask
        types = mask.copy()
        types[: sum(map(len, parts[:3]))] = 0
        return ids, mask, types


def _least(first: Drawn, second: Drawn) -> Drawn:
    return draws.where(first < second, first, second)


def as_ids(x: Array) -> Array:
    if name_of(x.dtype) not in INTEGERS:
        raise TypeError(f"expected ids, which are integers, got dtype {name_of(x.dtype)}")
    is_wide = INTEGERS[name_of(x.dtype)][1] > checks.INT32_MAX and 0 not in x.shape
    if is_wide and is_readable(x) and (abs(to_host(x)) > checks.INT32_MAX).any():
        raise ValueError("ids must fit int32")
    return cast(x, "int32")


def count_before_padding(ids: Array, pad_id: int) -> Array:
    """With a last axis of 1. A `pad_id` in the midst of a sequence is part of it."""
    xp = namespace(ids)
    reaches = xp.where(ids != pad_id, times(ids) + 1, 0)
    return xp.max(xp.concat([reaches, _column(0, ids)], axis=-1), axis=-1, keepdims=True)


def _column(value: int, like: Array) -> Array:
    return namespace(like).broadcast_to(beside(np.array([value], np.int32), like), (*like.shape[:-1], 1))


@transform
def join_ids(
    ids: Array | tuple[Array, Array],
    length: int,
    *,
    start: Sequence[int] = (),
    middle: Sequence[int] = (),
    end: Sequence[int] = (),
    pad_id: int = 0,
    truncation: str = "longest_first",
    key: KeyLike = None,
) -> tuple[Array, ...]:
    """`to_padded_ids` for ids, on any backend: `length` ids, their attention mask and, of a pair, type ids.

    Args:
        ids: A vector, or a tuple of two. Any `pad_id` at their ends is left out.
        start: The ids that come first. `middle` follows the first of a pair, and `end` comes last.
        truncation: As in `to_padded_ids`. Where the values cannot be read, as under `jit`, a sequence that
            must stay whole is cut if it alone is too long.

    >>> pair = np.array([5, 6, 7, 0]), np.array([8, 9])
    >>> ids, mask, types = F.join_ids(pair, 7, start=[101], middle=[102], end=[102])
    >>> ids.tolist(), types.tolist()
    ([101, 5, 6, 102, 8, 9, 102], [0, 0, 0, 0, 1, 1, 1])
    """

    def fixed(name: str, value: Any) -> tuple[int, ...]:
        return (
            ()
            if checks.is_sequence(value) and len(value) == 0
            else checks.sequence(name, value, checks.integer)
        )

    template = Template(
        fixed("start", start),
        fixed("middle", middle),
        fixed("end", end),
        checks.integer("pad_id", pad_id),
        length,
        truncation,
    ).checked()

    def join(batch_axes: int, *given: Array) -> Values:
        room, sequences = template.room(len(given)), [as_ids(x) for x in given]
        if {x.ndim for x in sequences} != {batch_axes + 1}:
            raise ValueError(f"expected vectors, got shapes {[tuple(x.shape[batch_axes:]) for x in given]}")
        xp, like = namespace(given[0]), sequences[0]
        limits.check_output((*like.shape[:-1], length), 4)
        counts = [count_before_padding(x, pad_id) for x in sequences]
        counts = [*template.kept(*counts)] if counts[1:] else [xp.minimum(counts[0], room)]
        parts = [(_column(i, like), 1) for i in template.start] + [(like, counts[0])]
        if counts[1:]:
            parts += [(_column(i, like), 1) for i in template.middle]
        of_first = sum(count for _, count in parts)
        parts += [
            *zip(sequences[1:], counts[1:], strict=True),
            *((_column(i, like), 1) for i in template.end),
        ]
        # Each part moves the places from its end on past what it leaves out of the concatenation.
        places, indices, total = times(like, length), times(like, length), 0
        for part, count in parts:
            total = total + count
            indices = indices + xp.astype(places >= total, xp.int32) * (part.shape[-1] - count)
        whole = xp.concat([*(part for part, _ in parts), _column(pad_id, like)], axis=-1)
        mask = xp.astype(places < total, xp.int32)
        result = at_times(whole, xp.minimum(indices, whole.shape[-1] - 1)), mask
        return (*result, xp.where(places >= of_first, mask, 0)) if counts[1:] else result

    result: tuple[Array, ...] = OnSequences(join, arity=None)(
        *(ids if type(ids) is tuple else [ids]), key=key
    )
    return result
