"""The values that stand in where a transform has no pixel to show."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from ..._core import checks
from ..._core.dtypes import stored_as
from ..._core.geometry import image_channels
from ..stages import Image

FillValue: TypeAlias = float | Sequence[float]


def check_fill(name: str, value: Any) -> tuple[float, ...]:
    return checks.one_or_more(name, value, checks.number)


def fill_for(image: Image, fill: tuple[float, ...], name: str = "fill_value") -> tuple[float, ...]:
    """`fill` as values of the image's dtype: one, or one per channel. A grey image takes the first."""
    return stored_fill(fill, image_channels(image.shape), image.dtype, name)


@lru_cache(maxsize=256)
def stored_fill(fill: tuple[float, ...], channels: int, dtype: str, name: str) -> tuple[float, ...]:
    if channels == 1:
        fill = fill[:1]
    if len(fill) not in (1, channels):
        raise ValueError(f"{name} holds {len(fill)} values, but the image has {channels} channels")
    complaint = f"{name} {fill} cannot be stored in an image of {dtype}"
    return tuple(stored_as(dtype, value, complaint) for value in fill)
