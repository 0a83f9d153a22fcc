"""Translate ICU's regular expressions, and their replacement text, for the `regex` package."""

import re
from collections.abc import Iterator, Mapping

# `regex` writes out each required repeat of a counted group, at a few hundred bytes apiece.
_MAX_UNROLLED = 200_000
_LINE_ENDS = r"\n\x0b\f\r\x85\u2028\u2029"
_ESCAPES = {r"\e": r"\x1b", r"\v": f"[{_LINE_ENDS}]", r"\V": f"[^{_LINE_ENDS}]", r"\H": r"[^\h]"}
_OUTSIDE_SETS = {
    # The scoped flag `w` makes these know every Unicode line end.
    ".": "(?w:.)",
    "^": r"(?w:^(?!(?<=(?s:.))\Z))",  # No line starts after the last line end.
    "$": "(?w:$)",
    r"\Z": "(?w-m:$)",
    r"\z": r"\Z",
    "{": r"\{",  # `regex` would take `a{e}` for a fuzzy match.
}
_INSIDE_SETS = {"|": r"\|", "~": r"\~"}  # `regex` would take two for an operator.
_CODE_POINT = (
    r"\\u[Dd][89ABab][0-9A-Fa-f]{2}\\u[Dd][C-Fc-f][0-9A-Fa-f]{2} | \\u[0-9A-Fa-f]{4} | \\U[0-9A-Fa-f]{8}"
)
_ELEMENT = re.compile(
    rf"(?P<code>{_CODE_POINT}"
    r"""| \\x\{[0-9A-Fa-f]+\} | \\x[0-9A-Fa-f]{2}) | \\0(?P<octal>[0-3]?[0-7]{1,2}) | \\c(?P<control>.)
    | \\Q(?P<quoted>.*?)(?:\\E|\Z) | \\k<(?P<group>\w+)> | \[:(?P<posix>\^?\w+):\]
    | \\[pPN]\{[^}]*\} | \\. | \[\^?\]? | \(\?\#[^)]*\) | \{\s*(?P<least>\d*)[\d,\s]*\} | && | -- | .""",
    re.VERBOSE | re.DOTALL,
)
_REPLACEMENT_PART = re.compile(
    rf"(?P<code>{_CODE_POINT})"
    r"| \\(?P<escaped>.?) | \$(?:\{(?P<name>\w+)\} | (?P<digits>[0-9]*)) | (?P<plain>[^\\$]+)",
    re.VERBOSE | re.DOTALL,
)


def pattern_pieces(source: str) -> list[str]:
    """The pattern in the syntax of `regex`, with one piece for each set, escape or other character."""
    pieces: list[str] = []
    open_sets, after_set = 0, False
    sizes, last = [0], 0  # The unrolled size of each open group, and of the element before.
    for element in _ELEMENT.finditer(source):
        text = _rewritten(element)
        if open_sets:
            if text in ("-", "&") and source.startswith("[", element.end()):
                text = text * 2 if after_set else "\\" + text  # Between sets, one sign is the operator.
            pieces[-1] += _INSIDE_SETS.get(text, text)
        else:
            pieces.append(text if element.lastgroup else _OUTSIDE_SETS.get(element[0], text))
            if text == "(":
                sizes.append(0)
                last = 0
            elif text == ")" and len(sizes) > 1:
                last = sizes.pop()
            else:
                last = last * max(int(element["least"]) - 1, 0) if element["least"] else 1
            sizes[-1] += last
            if sizes[-1] > _MAX_UNROLLED + len(source):
                raise ValueError(f"its counted repeats add up to more than {_MAX_UNROLLED:,}")
        if not element.lastgroup:
            open_sets = max(open_sets + (element[0][0] == "[") - (text == "]"), 0)
        after_set = text == "]" or text.startswith((r"\p{", r"\P{"))
    return pieces


def _rewritten(element: re.Match[str]) -> str:
    match element.lastgroup:
        case "code":
            return _escaped(_character(element[0]))
        case "octal":
            return _escaped(chr(int(element["octal"], 8)))
        case "control":
            return _escaped(chr(ord(element["control"]) % 32))
        case "quoted":
            return _escaped(element["quoted"])
        case "group":
            return f"(?P={element['group']})"
        case "posix":  # ICU's [:punct:] and [:digit:] are the Unicode properties.
            return rf"\p{{{element['posix']}}}"
    if element[0] == r"\K":
        raise ValueError(r"ICU has no \K; use a lookbehind")
    return _ESCAPES.get(element[0], element[0])


def _escaped(text: str) -> str:
    return "".join(rf"\U{ord(char):08x}" for char in text)


def _character(escape: str) -> str:
    """What an escape in hexadecimal stands for. Two that are a surrogate pair make one character."""
    codes = [int(digits, 16) for digits in re.findall("[0-9A-Fa-f]+", escape)]
    if codes[0] > 0x10FFFF:
        raise ValueError(f"{escape} is not a Unicode character")
    units = "".join(map(chr, codes)).encode("utf-16", "surrogatepass")
    return units.decode("utf-16", "surrogatepass")


def template(replacement: str, groups: int, names: Mapping[str, int]) -> str:
    """The replacement in the syntax of `regex`. A group that the pattern lacks is a `LookupError`."""

    def pieces() -> Iterator[str]:
        for part in _REPLACEMENT_PART.finditer(replacement):
            kind = str(part.lastgroup)
            text = part[kind]
            if kind == "name":
                if text not in names:
                    raise LookupError(part[0])
                yield rf"\g<{text}>"
            elif kind == "digits":  # They count only as far as they name a group.
                used = sum(int(text[:n]) <= groups for n in range(1, min(len(text), 9) + 1))
                if not used:
                    raise LookupError(part[0])
                yield rf"\g<{int(text[:used])}>{text[used:]}"
            else:
                yield (_character(text) if kind == "code" else text).replace("\\", "\\\\")

    return "".join(pieces())
