"""Two common shapes of pattern that can run quicker. Both take the pieces that `icu_syntax` gives."""

import re

_ONE_CHARACTER = re.compile(
    r"[^\\\[(){}|*+?] | \[.*\] | \(\?w:\.\) | \\[wWdDsShtnrf\W] | \\[pP]\{.*\} | \\U[0-9a-f]{8}",
    re.VERBOSE | re.DOTALL,
)
_SIGNS = {sign: sign for sign in "()|*+?"} | {"(?w:$)": "$", r"\Z": "$", r"\b": "$"}
_MOST_PIECES = 100


def _shape(pieces: list[str]) -> str:
    """A letter for each piece: c matches one character, $ is an anchor, and x is anything unknown."""
    return "".join(_SIGNS.get(piece, "c" if _ONE_CHARACTER.fullmatch(piece) else "x") for piece in pieces)


def is_linear(pieces: list[str]) -> bool:
    r"""Whether it is like `\s+|\p{P}`: only its last character repeats, so no failure gives a run back."""
    branches = _shape(pieces).split("|")
    return len(pieces) <= _MOST_PIECES and all(re.fullmatch(r"c+[+*]?", branch) for branch in branches)


def skipping_failed_runs(pieces: list[str]) -> str:
    r"""The pattern, made to try each run once if it is like `(\w+)ing` or `\s+$`.

    A later start within the run could only try the same ends of the run again.
    """
    source, shape = "".join(pieces), _shape(pieces)
    if "(?" in shape or not re.fullmatch(r"(c\+|\(c\+\))[c($][c()$*+?]*", shape) or "(*" in shape:
        return source
    return f"(?:{source}|{pieces[shape.index('c')]}++(*SKIP)(*FAIL))"
