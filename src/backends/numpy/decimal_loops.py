"""Read short decimal numbers from ASCII text.

Float64 holds 15 digits, and powers of ten up to the 22nd, exactly. One product or quotient of the two is
therefore correctly rounded (Clinger, "How to Read Floating Point Numbers Accurately", 1990).
"""

import numpy as np

from ..._core.arrays import Array
from .loops import compiled, inlined

_DIGITS_BELOW = 10**15
_POWERS = np.array([float(10**power) for power in range(23)])
_SPACE, _NEWLINE, _PLUS, _MINUS, _POINT, _ZERO, _NINE, _LOWER_E, _UPPER_E = b" \n+-.09eE"


@compiled
def parse_short_decimals(text: Array, out: Array) -> bool:
    """Fill `out` from lines that each end in a newline, and say whether all numbers were plain and short."""
    at, last = 0, out.shape[1] - 1
    for row in range(len(out)):
        for column in range(last + 1):
            sign, start = _sign(text, at)
            digits, point = _digits(text, start, 0)
            digits, at = _digits(text, point + 1, digits) if text[point] == _POINT else (digits, point)
            power = min(point + 1 - at, 0)
            if (point == start and power == 0) or digits >= _DIGITS_BELOW:
                return False
            if text[at] == _LOWER_E or text[at] == _UPPER_E:
                direction, start = _sign(text, at + 1)
                exponent, at = _digits(text, start, 0)
                if at == start:
                    return False
                power += direction * exponent
            if abs(power) >= len(_POWERS) or text[at] != (_NEWLINE if column == last else _SPACE):
                return False
            out[row, column] = sign * (digits / _POWERS[-power] if power < 0 else digits * _POWERS[power])
            at += 1
        if at == len(text):
            return row == len(out) - 1
    return False


@inlined
def _sign(text: Array, at: int) -> tuple[int, int]:
    """1 or -1, and where the digits start."""
    code = text[np.uintp(at)]
    return 1 - 2 * (code == _MINUS), at + ((code == _MINUS) | (code == _PLUS))


@inlined
def _digits(text: Array, at: int, value: int) -> tuple[int, int]:
    """`value` with the digits from `at` on appended, and where they end. It stops growing when too long."""
    while _ZERO <= text[np.uintp(at)] <= _NINE:
        value = min(10 * value + text[np.uintp(at)] - _ZERO, _DIGITS_BELOW)
        at += 1
    return value, at
