"""Regular expressions in ICU's syntax, run by the `regex` package under a time limit."""

import itertools
import re
import time
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import Any, TypeVar

from ..._core import checks
from ..._core.extras import require

T = TypeVar("T")

# `regex` writes out each required repeat of a counted group, at a few hundred bytes apiece.
_MAX_UNROLLED = 200_000
_LINE_ENDS = r"\n\x0b\f\r\x85\u2028\u2029"
_ESCAPES = {r"\e": r"\x1b", r"\v": f"[{_LINE_ENDS}]", r"\V": f"[^{_LINE_ENDS}]", r"\H": r"[^\h]"}
# The scoped flag `w` makes these know every Unicode line end, as they do in ICU.
_OUTSIDE_SETS = {".": "(?w:.)", "^": "(?w:^)", "$": "(?w:$)", r"\Z": "(?w-m:$)", r"\z": r"\Z"}
_ELEMENT = re.compile(
    r"""\\Q(?P<quoted>.*?)(?:\\E|\Z) | \\x\{(?P<hex>[0-9A-Fa-f]+)\} | \\k<(?P<group>\w+)> | \\c(?P<control>.)
    | \\[pPN]\{[^}]*\} | \\. | \[\^?\]? | \(\?\#[^)]*\) | \{(?P<least>\d+)(?:,\d*)?\} | .""",
    re.VERBOSE | re.DOTALL,
)
_REPLACEMENT_PART = re.compile(
    r"""\\(?:u(?P<hex>[0-9A-Fa-f]{4}) | U(?P<wide>[0-9A-Fa-f]{8}) | (?P<escaped>.?))
    | \$(?:\{(?P<name>\w+)\} | (?P<digits>[0-9]*)) | (?P<plain>[^\\$]+)""",
    re.VERBOSE | re.DOTALL,
)


@cache
def unicode_pattern(source: str) -> Any:
    """One of our own patterns, in the syntax of `regex`."""
    regex = require("regex", "text")
    return regex.compile(source, regex.V1)


class UserPattern:
    """A user's pattern. It has `timeout` seconds for a string, or for each million characters of it."""

    def __init__(self, name: str, source: str, timeout: float) -> None:
        regex = require("regex", "text")
        self._described = f"{name} {checks.text(name, source)!r:.80}"
        self._timeout = checks.positive("timeout", timeout)
        try:
            self._compiled = regex.compile(_translate(source), regex.V1)
        except (regex.error, ValueError, OverflowError, RecursionError) as error:
            reason = getattr(error, "msg", error)
            raise ValueError(f"{self._described} is not a usable regular expression: {reason}") from None

    def replace(self, text: str, template: str, count: int) -> str:
        return str(self._run(text, lambda limit: self._compiled.sub(template, text, count, timeout=limit)))

    def split(self, text: str) -> list[str]:
        """All of the text: the pieces between matches, and the matches, in turn."""

        def cut(limit: float) -> list[str]:
            edges = [i for match in self._compiled.finditer(text, timeout=limit) for i in match.span()]
            return [text[start:end] for start, end in itertools.pairwise([0, *edges, len(text)])]

        if self._as_group is None:
            return self._run(text, cut)
        return list(self._run(text, lambda limit: self._as_group.split(text, timeout=limit)))

    @cached_property
    def _as_group(self) -> Any:
        """The pattern as one group, with which `regex` does the cutting. It would renumber other groups."""
        regex = require("regex", "text")
        if self._compiled.groups or self._compiled.flags & (regex.VERBOSE | regex.REVERSE):
            return None
        return regex.compile(f"({self._compiled.pattern})", regex.V1)

    def matches(self, pieces: list[str], text: str) -> list[bool]:
        """Whether it matches all of each piece of `text`. The pieces share the time limit."""

        def check(limit: float) -> list[bool]:
            deadline = time.process_time() + limit  # The clock that `regex` reads.
            verdicts = {}
            for piece in set(pieces):
                if (left := deadline - time.process_time()) <= 0:
                    raise TimeoutError
                verdicts[piece] = self._compiled.fullmatch(piece, timeout=left) is not None
            return list(map(verdicts.__getitem__, pieces))

        return self._run(text, check)

    def _run(self, text: str, work: Callable[[float], T]) -> T:
        seconds = min(self._timeout * max(1, len(text) / 1e6), 1e9)
        try:
            return work(seconds)
        except TimeoutError:
            raise TimeoutError(
                f"{self._described} took over {seconds:g} s on {text[:60]!r}. It may backtrack without end: "
                "avoid a repeat within a repeat, or raise timeout="
            ) from None

    def template(self, name: str, replacement: str) -> str:
        """ICU's replacement text in the syntax of `regex`."""
        parts = _REPLACEMENT_PART.finditer(checks.text(name, replacement))
        try:
            return "".join(piece for part in parts for piece in self._template_pieces(part))
        except LookupError as error:
            raise ValueError(
                f"{name} holds {error}, which is no group of {self._described}; write \\$ for a dollar"
            ) from None

    def _template_pieces(self, part: re.Match[str]) -> Iterator[str]:
        kind = str(part.lastgroup)
        text, groups = part[kind], self._compiled.groups
        if kind == "name":
            if text not in self._compiled.groupindex:
                raise LookupError(part[0])
            yield rf"\g<{text}>"
        elif kind == "digits":  # They count only as far as they name a group.
            used = sum(int(text[:n]) <= groups for n in range(1, min(len(text), 9) + 1))
            if not used:
                raise LookupError(part[0])
            yield rf"\g<{int(text[:used])}>{text[used:]}"
        else:
            yield (chr(int(text, 16)) if kind in ("hex", "wide") else text).replace("\\", "\\\\")


def _translate(source: str) -> str:
    pieces, open_sets = [], 0
    sizes, last = [0], 0  # The unrolled size of each open group, and of the element before.
    for element in _ELEMENT.finditer(source):
        text = element[0]
        if open_sets or text[0] == "[":
            open_sets += (text[0] == "[") - (text == "]")
            last = 1
        elif text == "(":
            sizes.append(0)
            last = 0
        elif text == ")" and len(sizes) > 1:
            last = sizes.pop()
        elif element["least"]:
            last *= max(int(element["least"]) - 1, 0)
        else:
            text, last = _OUTSIDE_SETS.get(text, text), 1
        sizes[-1] += last
        if sizes[-1] > _MAX_UNROLLED + len(source):
            raise ValueError(f"its counted repeats add up to more than {_MAX_UNROLLED:,}")
        pieces.append(_rewritten(element) if element.lastgroup else _ESCAPES.get(text, text))
    return "".join(pieces)


def _rewritten(element: re.Match[str]) -> str:
    if element["quoted"] is not None:
        return "".join(rf"\U{ord(char):08x}" for char in element["quoted"])
    if element["hex"]:
        return rf"\U{ord(chr(int(element['hex'], 16))):08x}"
    if element["control"]:
        return rf"\x{ord(element['control']) % 32:02x}"
    return f"(?P={element['group']})" if element["group"] else element[0]
