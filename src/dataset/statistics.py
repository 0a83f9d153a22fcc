"""The mean and standard deviation of each channel, in one pass."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._core.arrays import as_array, namespace


class Moments(NamedTuple):
    """Of some values in each channel: how many, their mean, and the sum of squared distances from it."""

    values: int
    mean: NDArray[np.float64]
    squares: NDArray[np.float64]


def moments_of(channel_axis: int | None, value: Any) -> dict[str, Moments]:
    """In a dict, which a step passes on as it is."""
    x = as_array(value)
    if namespace(x) is not np or x.dtype.kind not in "biuf":
        raise TypeError(f"mean_std needs real numbers on the host, got {type(x).__name__} of {x.dtype}")
    if channel_axis is None:
        if x.ndim < 2:
            raise ValueError(f"a row of shape {x.shape} is no image: Decode it first, or give channel_axis")
        x, channel_axis = x[..., None] if x.ndim == 2 else x, -1
    planes = np.moveaxis(x, channel_axis, 0).astype(np.float64, order="C")
    planes = planes.reshape(len(planes), -1)
    mean = planes.sum(axis=1) / max(1, planes.shape[1])
    planes -= mean[:, None]
    return {"moments": Moments(planes.shape[1], mean, np.einsum("ij,ij->i", planes, planes))}


def combine(parts: Iterable[Moments]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The pairwise update of Chan, Golub and LeVeque (1979), which loses no digits to a large mean."""
    total = None
    for position, part in enumerate(parts):
        if total is None or not total.values:
            total = part
            continue
        if part.mean.shape != total.mean.shape:
            raise ValueError(
                f"row {position} has {len(part.mean)} channels, but earlier ones {len(total.mean)}"
            )
        values, shift = total.values + part.values, part.mean - total.mean
        share = part.values / values
        total = Moments(
            values, total.mean + shift * share, total.squares + part.squares + shift**2 * total.values * share
        )
    if total is None or not total.values:
        raise ValueError("mean_std needs a dataset that holds values")
    return total.mean, np.sqrt(total.squares / total.values)
