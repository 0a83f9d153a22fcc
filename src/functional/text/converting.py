"""From strings to numbers and bytes, and back."""

import re
from typing import Any

import numpy as np

from ..._core import limits
from ..._core.arrays import Array, Shape
from ..._core.dtypes import INTEGERS, DTypeLike, parse_dtype
from ..._core.lines import check_encoding
from ..stages import transform
from .ids import HOST_NUMBERS
from .strings import OnElements, Text, flat_items, flat_strings, string_array

__all__ = ["to_bytes", "to_number", "to_str"]

_DECIMAL = re.compile(r"\s*([+-]?)(?=\.?[0-9])([0-9]*+)(?:\.[0-9]*+)?\s*")


@transform
def to_number(text: Text, data_type: DTypeLike) -> Array:
    """Read each string as a decimal number. One that is no number, or is out of range, is an error.

    For an integer dtype, the digits after a decimal point are dropped.

    >>> F.to_number(["-3", " 4.7"], "int8")
    array([-3,  4], dtype=int8)
    """
    name = parse_dtype("data_type", data_type, HOST_NUMBERS)
    read = _integers if name in INTEGERS else _floats

    def convert(strings: list[str], shape: Shape) -> Array:
        try:
            return read(strings, name).reshape(shape)
        except (ValueError, OverflowError):
            for text in strings:  # Only now is it worth finding the one at fault.
                try:
                    read([text], name)
                except OverflowError:
                    raise ValueError(f"{text!r:.80} is out of the range of {name}") from None
                except ValueError:
                    raise ValueError(f"{text!r:.80} cannot be read as a number of dtype {name}") from None
            raise

    return OnElements(convert)(text)


def _refuse_python_spellings(strings: list[str]) -> None:
    """Python would also read `1_000`, and the digits of every script."""
    joined = "".join(strings)
    if "_" in joined or not (joined.isascii() or "".join(joined.split()).isascii()):
        raise ValueError


def _integers(strings: list[str], name: str) -> Array:
    _refuse_python_spellings(strings)
    try:
        values = list(map(int, strings))
    except ValueError:
        values = list(map(_whole_part, strings))
    return np.array(values, name)


def _whole_part(text: str) -> int:
    if not (number := _DECIMAL.fullmatch(text)):
        raise ValueError
    return int(f"{number[1]}0{number[2]}")


def _floats(strings: list[str], name: str) -> Array:
    _refuse_python_spellings(strings)
    with np.errstate(over="ignore"):
        values = np.fromiter(map(float, strings), name, len(strings))
    if any("inf" not in strings[i].lower() for i in np.isinf(values).nonzero()[0]):
        raise OverflowError
    return values


def to_bytes(array: Text, encoding: str = "utf8") -> Array:
    """Encode each string. If one ends in a zero byte, which a fixed width would lose, the dtype is object.

    >>> F.to_bytes(["é"])
    array([b'\\xc3\\xa9'], dtype='|S2')
    """
    check_encoding("encoding", encoding)
    strings, shape = flat_strings(array, "array")
    encoded = [text.encode(encoding) for text in strings]
    if any(item[-1:] == b"\0" for item in encoded):
        return np.array(encoded, object).reshape(shape)
    limits.check_output(shape, max(map(len, encoded), default=0))
    return np.array(encoded, bytes).reshape(shape)


def to_str(array: Any, encoding: str = "utf8") -> Array:
    """Decode each element that is bytes. Strings stay as they are.

    >>> F.to_str([b"caf\\xe9"], "latin-1").tolist()
    ['café']
    """
    check_encoding("encoding", encoding)
    items, shape = flat_items(array)
    decoded = [item.decode(encoding) if isinstance(item, bytes) else item for item in items]
    return string_array(flat_strings(decoded, "array, apart from bytes,")[0], shape)
