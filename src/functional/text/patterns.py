"""Run regular expressions with the `regex` package, and those of users under a time limit."""

import itertools
import time
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, TypeVar

from ..._core import checks
from ..._core.extras import require
from . import icu_syntax
from .pattern_shapes import is_linear, skipping_failed_runs

T = TypeVar("T")


@cache
def unicode_pattern(source: str) -> Any:
    """One of our own patterns, in the syntax of `regex`."""
    regex = require("regex", "text")
    return regex.compile(source, regex.V1)


class UserPattern:
    """A user's pattern. It has `timeout` seconds for a string, or for each million characters of it.

    It keeps the GIL, which `regex` would otherwise give up, and have to win back, at every match.
    """

    def __init__(self, name: str, source: str, timeout: float) -> None:
        regex = require("regex", "text")
        self._described = f"{name} {checks.text(name, source)!r:.80}"
        self._timeout = checks.positive("timeout", timeout)
        try:
            pieces = icu_syntax.pattern_pieces(source)
            self._compiled = regex.compile("".join(pieces), regex.V1)
            if self._compiled.flags & regex.REVERSE:
                raise ValueError("ICU has no flag r")
            self._searcher = regex.compile(skipping_failed_runs(pieces), regex.V1)
        except (regex.error, ValueError, OverflowError, RecursionError) as error:
            reason = getattr(error, "msg", error)
            raise ValueError(f"{self._described} is not a usable regular expression: {reason}") from None
        self._is_linear = is_linear(pieces)

    def template(self, name: str, replacement: str) -> str:
        """ICU's replacement text, ready for `replace`."""
        checks.text(name, replacement)
        try:
            return icu_syntax.template(replacement, self._compiled.groups, self._compiled.groupindex)
        except LookupError as error:
            raise ValueError(
                f"{name} holds {error}, which is no group of {self._described}; write \\$ for a dollar"
            ) from None

    def replace(self, text: str, template: str, count: int) -> str:
        sub = self._searcher.sub
        return str(self._run(text, lambda limit: sub(template, text, count, concurrent=False, timeout=limit)))

    def split(self, text: str) -> list[str]:
        """All of the text: the pieces between matches, and the matches, in turn."""

        def cut(limit: float | None) -> list[str]:
            if self._as_group is not None:
                return list(self._as_group.split(text, concurrent=False, timeout=limit))
            matches = self._searcher.finditer(text, concurrent=False, timeout=limit)
            edges = [i for match in matches for i in match.span()]
            return [text[start:end] for start, end in itertools.pairwise([0, *edges, len(text)])]

        return self._run(text, cut)

    @cached_property
    def _as_group(self) -> Any:
        """The pattern as one group, with which `regex` does the cutting. It would renumber other groups."""
        regex = require("regex", "text")
        if self._searcher.groups or self._searcher.flags & regex.VERBOSE:
            return None
        return regex.compile(f"({self._searcher.pattern})", regex.V1)

    def matches(self, pieces: list[str], text: str) -> list[bool]:
        """Whether it matches all of each piece of `text`. The pieces share the time limit."""

        def check(limit: float | None) -> list[bool]:
            start, verdicts = time.process_time(), {}  # The clock that `regex` reads.
            for piece in set(pieces):
                left = limit and limit - (time.process_time() - start)
                if left is not None and left <= 0:
                    raise TimeoutError
                verdicts[piece] = self._compiled.fullmatch(piece, concurrent=False, timeout=left) is not None
            return list(map(verdicts.__getitem__, pieces))

        return self._run(text, check)

    def _run(self, text: str, work: Callable[[float | None], T]) -> T:
        if self._is_linear:  # Reading the clock at each match would double the time.
            return work(None)
        seconds, start = min(self._timeout * max(1, len(text) / 1e6), 1e9), time.thread_time()
        limit = seconds
        while True:
            try:
                return work(limit)
            except TimeoutError:
                if time.thread_time() - start > seconds / 2:
                    break
                limit *= 2  # The clock of `regex` counts every thread, and others used up the time.
        raise TimeoutError(
            f"{self._described} took over {seconds:g} s on {text[:60]!r}. It may backtrack without end: "
            "avoid a repeat within a repeat, or raise timeout="
        )
