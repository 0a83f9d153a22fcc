"""Run a stage on another library's views of the same memory, so that this library's kernels serve it."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from ..._core.arrays import Array
from ..._core.dispatch import library_of, primitive
from ..._core.varying import map_leaves
from .sample import Sample
from .targets import flags_of

if TYPE_CHECKING:
    from .base import Stage

HOST_TYPES = frozenset({np.ndarray, str, bytes})  # No other library has a say in these.


class Loan(Protocol):
    """The views of one call, which does its work inside the `with` block."""

    def __enter__(self) -> None: ...

    def __exit__(self, *error: object) -> None: ...

    def lend(self, value: Any) -> Any:
        """A view of `value`, or `value` if it is not the lender's. `BufferError` if it cannot be viewed."""

    def take_back(self, value: Any) -> Any:
        """An array of the borrower's as one of the lender's, in the same memory. Anything else as it is."""


@primitive
def open_loan(x: Array) -> Loan | None:
    """How to lend `x`, and the arrays that go with it, to a library that has kernels for their device."""
    return None


def run_borrowing(
    stage: "Stage", sample: Sample, key: Any, run: Callable[[Any, Sample, Any], Sample] | None = None
) -> Sample:
    """Run the stage, by `run` if given. Each entry comes back in the library in which it came."""
    main, run = sample.main, run or type(stage).run
    if type(main) in (list, tuple) and main:
        main = main[0]
    if type(main) in HOST_TYPES or not stage.borrows or (loan := open_loan(main)) is None:
        return run(stage, sample, key)
    try:
        views = [map_leaves(loan.lend, value) for value in sample.values]
    except BufferError:
        return run(stage, sample, key)
    with loan:
        result = run(stage, sample.with_values(views), key)
    others = _not_lent(sample, views) if len(views) > 1 else ()
    return result.with_values(
        value
        if place in others and library_of(_first(value)) == "numpy"
        else map_leaves(loan.take_back, value)
        for place, value in zip(result.names or range(len(result.values)), result.values, strict=True)
    )


def _not_lent(sample: Sample, views: list[Any]) -> set[str | int]:
    """The names or positions of the entries that were another library's, and of the flags made for those."""
    places: Sequence[str | int] = sample.names or range(len(views))
    entries = zip(places, sample.values, views, strict=True)
    others = {place for place, given, view in entries if _first(given) is _first(view)} - {"lengths"}
    return others | {flags_of(name) for name in sample.names if name in others} - {*sample.names}


def _first(value: Any) -> Any:
    if type(value) is dict:
        value = list(value.values())
    return (_first(value[0]) if value else None) if type(value) in (list, tuple) else value
