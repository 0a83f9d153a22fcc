"""Centre and scale arrays of any rank."""

from collections.abc import Sequence

from .._core import checks, draws
from .._core.arrays import Array, beside, namespace
from .._core.draws import Drawn
from .._core.dtypes import REALS, cast, dtype_name, working_float
from .._core.keys import KeyLike
from .._core.varying import Varying
from .primitives.moments import standardized
from .stages import Stage, map_values, transform
from .stages.base import quietly

__all__ = ["standardize"]

_MOST_AXES = 64


@transform
def standardize(
    x: Array, axis: int | Sequence[int] | None = None, eps: float = 1e-8, *, key: KeyLike = None
) -> Array:
    """Give zero mean and unit variance, by the sample's own values, as float32.

    Args:
        axis: The axes over which the statistics are taken; by default all. For each channel of an image pass
            `(0, 1)`, and for each bin of a spectrogram `-1`.
        eps: The least deviation to divide by, so that a constant sample gives zeros.

    >>> F.standardize(np.array([[1, 3], [10, 30]]), axis=-1)
    array([[-1.,  1.],
           [-1.,  1.]], dtype=float32)
    """
    given = None if axis is None else checks.one_or_more("axis", axis, check_axis)
    least = checks.number("eps", eps, 1e-18, 1e18) ** 2

    @quietly
    def scaled(x: Array, batch_axes: int, lengths: Array | None, time_axis: int) -> Array:
        values = _as_reals(x)
        axes = [_place(a, x, batch_axes) for a in given] if given else list(range(batch_axes, x.ndim))
        if len(set(axes)) < len(axes):
            raise ValueError(f"axis must not name an axis twice, got {axis}")
        if 0 in x.shape:
            return cast(values, "float32")
        return standardized(values, axes, least, lengths if x.ndim + time_axis in axes else None, time_axis)

    return map_values(scaled)(x, key=key)


def normalizing_along(axis: int, mean: Varying, std: Varying) -> Stage:
    """`(x - mean) / std` as float32. Each statistic is a tuple or a traced vector, along `axis`."""

    @quietly
    def scaled(x: Array, batch_axes: int, mean: Drawn, std: Drawn) -> Array:
        values, xp, place = _as_reals(x), namespace(x), _place(axis, x, batch_axes)

        def spread(statistic: Drawn) -> Array:
            row = beside(draws.stack(statistic) if type(statistic) is tuple else statistic, x, values.dtype)
            if row.shape[-1] not in (1, x.shape[place]):
                raise ValueError(
                    f"mean and std hold {row.shape[-1]} values, but axis {axis} of an array of shape "
                    f"{tuple(x.shape[batch_axes:])} has {x.shape[place]}"
                )
            samples = row.shape[:batch_axes] if row.ndim > 1 else ()
            return xp.reshape(
                row, (*samples, *[1] * (place - len(samples)), row.shape[-1], *[1] * (x.ndim - place - 1))
            )

        return cast((values - spread(mean)) / spread(std), "float32")

    return map_values(scaled, mean=mean, std=std).timed()


def check_axis(name: str, value: object) -> int:
    return checks.integer(name, value, -_MOST_AXES, _MOST_AXES)


def _place(axis: int, x: Array, batch_axes: int) -> int:
    rank = int(x.ndim) - batch_axes
    if not -rank <= axis < rank:
        raise ValueError(f"axis {axis} is out of range for an array of shape {tuple(x.shape[batch_axes:])}")
    return batch_axes + axis % rank


def _as_reals(x: Array) -> Array:
    if dtype_name(x) not in REALS:
        raise TypeError(f"expected an array of real numbers, got dtype {dtype_name(x)}")
    return cast(x, working_float(dtype_name(x)))
