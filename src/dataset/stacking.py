"""Make one array of the values that a column holds in a batch."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .._core import checks, limits
from .._core.arrays import Array, as_array, namespace
from .._core.dtypes import TEXT, Scalar, dtype_name, filled, name_of, zero_of
from ..functional.stages.columns import ColumnWriter
from . import arguments
from .rows import Names

PadInfo: TypeAlias = Mapping[str, tuple[Sequence[int | None] | None, Scalar | None] | None]

_HARMLESS_PADDING = 2**22  # Bytes.


class Stack(ColumnWriter):
    """One column of a batch, whose rows must be alike. Dicts are stacked key by key."""

    def __init__(self, name: str, count: int) -> None:
        super().__init__(count)
        self._name = name
        self._kind: tuple[Any, ...] = ()
        self._entries: dict[Any, Stack] | None = None

    def result(self) -> Any:
        if self._entries is not None:
            return {key: stack.result() for key, stack in self._entries.items()}
        return namespace(self._samples[0]).stack(_unpadded(self._samples)) if self._samples else self._stack

    def _put_unusual(self, value: Any) -> None:
        if isinstance(value, dict):
            self._check(("a dict", sorted(value, key=str)))
            self._entries = self._entries or {key: Stack(f"{self._name}.{key}", self._count) for key in value}
            for key, item in value.items():
                self._entries[key].append(item)
        else:
            value = as_array(value)
            self._check((name_of(value.dtype), tuple(value.shape)))
            super()._put_unusual(value)

    def _check(self, kind: tuple[Any, ...]) -> None:
        self._kind = self._kind or kind
        if kind != self._kind:
            raise ValueError(
                f"column {self._name!r} holds {kind[0]} of shape {kind[1]}, but earlier in the batch "
                f"{self._kind[0]} of shape {self._kind[1]}. Decode and resize it before batching, or pad it "
                "with padded_batch(pad_info={})"
            )


class ColumnPadding(NamedTuple):
    """What one column is padded or cut to. None stands for the batch's largest, and for 0 or ''."""

    shape: tuple[int | None, ...] | None = None
    value: Scalar | None = None
    is_measured: bool = False  # Another column tells the length of its last axis.


class PaddedStack:
    """One column of a batch whose rows may differ in shape."""

    def __init__(self, name: str, padding: ColumnPadding) -> None:
        self._name, self._padding = name, padding
        self._rows: list[Array] = []
        self._first: Array = None

    def append(self, value: Any) -> None:
        x = as_array(value)
        self._rows.append(x)
        if _is_blank(x):
            return
        if self._first is None:
            self._first = x
        shape = self._padding.shape
        rank = self._first.ndim if shape is None else len(shape)
        if (name_of(x.dtype), x.ndim) != (name_of(self._first.dtype), rank):
            raise ValueError(
                f"column {self._name!r} holds {name_of(x.dtype)} of shape {tuple(x.shape)}, which cannot be "
                f"padded to {name_of(self._first.dtype)} of rank {rank}"
            )

    def result(self) -> Array:
        self._rows = _unpadded(self._rows)
        like = next((x for x in self._rows if not _is_blank(x)), self._rows[0])
        xp, name = namespace(like), dtype_name(like)
        wanted = self._padding.shape or (None,) * like.ndim
        real = [x for x in self._rows if not _is_blank(x)]
        if self._padding.is_measured:
            _check_time_is_last(self._name, {tuple(x.shape) for x in real})
        shape = tuple(n or max((x.shape[axis] for x in real), default=0) for axis, n in enumerate(wanted))
        value = zero_of(name) if self._padding.value is None else self._padding.value
        if name in TEXT:
            like = max(real, key=lambda x: x.itemsize, default=like)
        filler = filled((), value, like, name, f"pad_info[{self._name!r}]")
        limits.check_output((len(self._rows), *shape), filler.itemsize)
        cut = [None if _is_blank(x) else x[(*map(slice, shape), ...)] for x in self._rows]
        if xp is not np:
            return xp.stack([_extended(x, shape, filler) for x in cut])
        batch = np.full((len(cut), *shape), filler)
        for i, x in enumerate(cut):
            if x is not None:
                batch[i, ...][tuple(map(slice, x.shape))] = x
        return batch


def paddings(pad_info: PadInfo | None, columns: Names) -> dict[str, ColumnPadding]:
    if pad_info is None:
        return {}
    if not isinstance(pad_info, Mapping):
        raise TypeError(f"pad_info must be a dict from column name to (shape, value), got {pad_info!r:.80}")
    named = arguments.existing("pad_info", list(pad_info) or None, columns)
    found = {name: _padding(f"pad_info[{name!r}]", pad_info.get(name)) for name in named}
    if "boxes" in found and "valid" in columns:
        # A box that is only padding is never valid.
        found["valid"] = ColumnPadding(found["boxes"].shape and found["boxes"].shape[:1])
    return found


def _padding(argument: str, entry: Any) -> ColumnPadding:
    if entry is None:
        return ColumnPadding()
    shape, value = checks.sequence(argument, entry, lambda _, item: item, (2,))
    if shape is not None:
        shape = checks.sequence(
            f"{argument}[0]", shape, lambda name, n: n if n is None else checks.count(name, n)
        )
    return ColumnPadding(shape, None if value is None else checks.scalar(f"{argument}[1]", value))


def _check_time_is_last(name: str, shapes: set[tuple[int, ...]]) -> None:
    if len(shapes) > 1 and len({shape[-1] for shape in shapes}) == 1:
        raise ValueError(
            f"lengths count along the last axis, but the rows of column {name!r} differ only on others, as "
            f"{min(shapes)} and {max(shapes)} do. Put time last; Kaldi's features take time_last=True"
        )


def _is_blank(x: Array) -> bool:
    """Whether `x` is what an empty list becomes, whose dtype and rank mean nothing."""
    return isinstance(x, np.ndarray) and x.shape == (0,) and x.dtype == np.float64


def _extended(x: Array | None, shape: tuple[int, ...], filler: Array) -> Array:
    xp = namespace(filler)
    if x is None:
        return xp.broadcast_to(filler, shape)
    for axis, length in enumerate(shape):
        missing = (*x.shape[:axis], length - x.shape[axis], *x.shape[axis + 1 :])
        x = xp.concat([x, xp.broadcast_to(filler, missing)], axis=axis)
    return x


def _unpadded(rows: list[Array]) -> list[Array]:
    """The rows with strings of varying length, if one long string would make a batch many times too large."""
    texts = [x for x in rows if isinstance(x, np.ndarray) and x.dtype.kind == "U"]
    padded = sum(x.size for x in texts) * max((x.itemsize for x in texts), default=0)
    if padded <= max(_HARMLESS_PADDING, 4 * sum(x.nbytes for x in texts)):
        return rows
    return [x if _is_blank(x) else np.array(x.tolist(), "T").reshape(x.shape) for x in rows]
