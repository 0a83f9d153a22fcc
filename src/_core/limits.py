"""Limits that refuse an absurd request before any memory is allocated for it."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from . import checks, memory
from .errors import DecodeError

_limits = {
    "max_pixels": 2**27,
    "max_output_bytes": 2**33,
    "max_table_bytes": 2**27,
    "max_nesting": 64,
    "max_load_bytes": 2**26,
}
_built_by_file: ContextVar[int | None] = ContextVar("built_by_file", default=None)


def set_limits(
    *,
    max_pixels: int | None = None,
    max_output_bytes: int | None = None,
    max_table_bytes: int | None = None,
    max_nesting: int | None = None,
    max_load_bytes: int | None = None,
    max_spare_bytes: int | None = None,
) -> dict[str, int]:
    """Change limits for the whole process, and return those that held before.

    Args:
        max_pixels: The most pixels that an encoded image may declare, over the pages that are read and, if
            it has more than four bands, over those. It starts at 2**27 (134 million).
        max_output_bytes: The largest array that a transform may build to a size set by its arguments.
            It starts at 2**33 (8 GiB).
        max_table_bytes: The largest window, filter or other table that a transform may build from its
            arguments alone. It starts at 2**27 (128 MiB).
        max_nesting: How many ops and lists may enclose a value in a saved pipeline. It starts at 64.
        max_load_bytes: The total size of the windows, filters and tables that the ops of a saved pipeline
            may build while it is loaded. It starts at 2**26 (64 MiB).
        max_spare_bytes: How much memory of large batches and images that you have dropped is kept for the
            next ones, which is quicker than asking the system. It starts at 2**28 (256 MiB), and may be 0.

    >>> before = ap.set_limits(max_output_bytes=1000)
    >>> F.one_hot([1], 5000)
    Traceback (most recent call last):
    ValueError: the result, of shape (1, 5000), would take 40,000 bytes; the limit is 1,000. ...
    >>> _ = ap.set_limits(**before)
    """
    before = _limits | {"max_spare_bytes": memory.max_spare_bytes()}
    given = {"max_pixels": max_pixels, "max_output_bytes": max_output_bytes, "max_nesting": max_nesting}
    given |= {"max_table_bytes": max_table_bytes, "max_load_bytes": max_load_bytes}
    checked = {name: checks.integer(name, n, 1, 2**63) for name, n in given.items() if n is not None}
    if max_spare_bytes is not None:
        memory.keep_at_most(checks.integer("max_spare_bytes", max_spare_bytes, 0, 2**63))
    _limits.update(checked)
    return before


def check_pixels(height: int, width: int, bands: int = 1, pages: int = 1) -> None:
    """Up to four bands make one picture. Of more, each counts as a picture."""
    if height * width * pages * (bands if bands > 4 else 1) > _limits["max_pixels"]:
        extent = (f" in {bands} bands" if bands > 4 else "") + (f" on {pages} pages" if pages > 1 else "")
        raise DecodeError(
            f"cannot decode an image of {height} by {width} pixels{extent}; the limit is "
            f"{_limits['max_pixels']:,} pixels. Raise it with arrayprep.set_limits(max_pixels=...)"
        )


def check_nesting(depth: int) -> None:
    if depth > _limits["max_nesting"]:
        raise ValueError(
            f"the pipeline is nested more than {_limits['max_nesting']} deep. Raise the limit with "
            "arrayprep.set_limits(max_nesting=...)"
        )


def max_output_bytes() -> int:
    return _limits["max_output_bytes"]


def check_output(shape: Iterable[int], item_size: int) -> None:
    _check_bytes("the result", tuple(shape), item_size, "max_output_bytes")


def check_table(what: str, shape: Iterable[int], item_size: int) -> None:
    """For an array that even a tiny input needs. `what` names the arguments that set its size."""
    _check_bytes(what, tuple(shape), item_size, "max_table_bytes")


def check_working_memory(what: str, needed: int) -> None:
    """What is built on the way to a result may be as large as any result, or as any table."""
    if needed > _limits["max_output_bytes"] and needed > _limits["max_table_bytes"]:
        raise ValueError(
            f"{what} would take about {needed:,} bytes; the limit is {_limits['max_output_bytes']:,}. "
            "Raise it with arrayprep.set_limits(max_output_bytes=...)"
        )


def _check_bytes(what: str, shape: tuple[int, ...], item_size: int, limit: str) -> None:
    needed = math.prod(shape) * item_size
    if (built := _built_by_file.get()) is not None:
        _built_by_file.set(built + needed)
        if built + needed > _limits["max_load_bytes"]:
            raise ValueError(
                f"the file's ops would build {built + needed:,} bytes of tables; the limit is "
                f"{_limits['max_load_bytes']:,}. Raise it with arrayprep.set_limits(max_load_bytes=...)"
            )
    if needed > _limits[limit]:
        raise ValueError(
            f"{what}, of shape {shape}, would take {needed:,} bytes; the limit is {_limits[limit]:,}. "
            f"Raise it with arrayprep.set_limits({limit}=...)"
        )


@contextmanager
def loading() -> Iterator[None]:
    """Add up the sizes that are checked, since a short file can name many large ops."""
    token = _built_by_file.set(0)
    try:
        yield
    finally:
        _built_by_file.reset(token)
