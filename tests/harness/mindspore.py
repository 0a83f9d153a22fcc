"""Translate our ops to MindSpore's, in order to record its results."""

import dataclasses
from enum import Enum

from arrayprep import ops


def counterpart(value):
    """MindSpore's form of one of our ops or arguments."""
    from mindspore.dataset import audio, text, transforms, vision

    if isinstance(value, list):
        return [counterpart(item) for item in value]
    if not isinstance(value, Enum | ops.Transform):
        return value
    name = type(value).__name__
    kind = next(
        getattr(module, name) for module in (transforms, vision, audio, text) if hasattr(module, name)
    )
    if isinstance(value, Enum):
        return kind[value.name]
    if name == "Slice":
        return kind(*value.slices)
    given = [(f, getattr(value, f.name)) for f in dataclasses.fields(value)]
    return kind(**{f.name: counterpart(argument) for f, argument in given if argument is not f.default})
