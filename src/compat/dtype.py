"""NumPy's dtypes under the names of `mindspore.dtype`: `from arrayprep.compat import dtype as mstype`."""

from numpy import (
    bool_,
    bool_ as bool,
    complex64,
    complex128,
    float16,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    str_ as string,
    uint8,
    uint16,
    uint32,
    uint64,
)

__all__ = [
    "bool",
    "bool_",
    "complex64",
    "complex128",
    "float16",
    "float32",
    "float64",
    "int8",
    "int16",
    "int32",
    "int64",
    "string",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
]
