"""Arrow's values as the cells of a row."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .table_files import arrow

Reader: TypeAlias = Callable[[int], Any]


class MissingError(Exception):
    """A value is null, and its type has no NaN."""


def reader_of(column: Any) -> Reader:
    """A function from a position in a chunked array to a cell."""
    if _is_plain(column):
        return partial(_number, _as_numpy(column))
    return partial(_present, column)


def is_embedded_file(kind: Any) -> bool:
    """Whether it is the type in which Hugging Face keeps images and audio."""
    return bool(arrow().types.is_struct(kind)) and {field.name for field in kind} == {"bytes", "path"}


def _number(values: NDArray[Any], position: int) -> NDArray[Any]:
    return values[position, ...].copy()


def _present(column: Any, position: int) -> Any:
    if (cell := _cell(column[position])) is None:
        raise MissingError
    return cell


def _cell(scalar: Any) -> Any:
    pa = arrow()
    if not scalar.is_valid:
        return np.array(np.nan, scalar.type.to_pandas_dtype()) if pa.types.is_floating(scalar.type) else None
    if isinstance(scalar, pa.StringScalar):
        return np.array(scalar.as_py())
    if isinstance(scalar, pa.BinaryScalar):
        return np.frombuffer(bytearray(scalar.as_buffer()), np.uint8)
    if isinstance(scalar, pa.ListScalar):
        return _sequence(scalar.values)
    if isinstance(scalar, pa.StructScalar):
        return {name: _cell(value) for name, value in scalar.items()}
    if isinstance(scalar, pa.FixedShapeTensorScalar):
        return scalar.to_numpy().copy()
    if isinstance(scalar, pa.DictionaryScalar | pa.ExtensionScalar):
        return _cell(scalar.value)
    one = pa.repeat(scalar, 1)
    return _number(_as_numpy(one), 0) if _is_plain(one) else np.array(str(scalar))


def _sequence(values: Any) -> Any:
    """An array if the items make one, a dict of sequences if they are structs, and otherwise a list."""
    types = arrow().types
    if _is_plain(values):
        return _as_numpy(values).copy()
    if values.null_count:
        raise MissingError
    if types.is_struct(values.type):
        return {
            field.name: _sequence(part) for field, part in zip(values.type, values.flatten(), strict=True)
        }
    if not len(values):
        return np.array([], str if types.is_string(values.type) else float)
    items = [_cell(value) for value in values]
    is_regular = all(isinstance(item, np.ndarray) and item.shape == items[0].shape for item in items)
    return np.stack(items) if is_regular else items


def _is_plain(values: Any) -> bool:
    """Whether NumPy has the type, and something to put in the place of any nulls."""
    types, kind = arrow().types, values.type
    if types.is_floating(kind) or types.is_decimal(kind):
        return True
    tests = (types.is_integer, types.is_boolean, types.is_timestamp, types.is_date, types.is_duration)
    return not values.null_count and any(test(kind) for test in tests)


def _as_numpy(values: Any) -> NDArray[Any]:
    if arrow().types.is_decimal(values.type):
        values = values.cast("float64")
    return np.asarray(values.to_numpy(zero_copy_only=False))
