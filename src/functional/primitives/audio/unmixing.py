"""Find non-negative bins that a filter bank sums to given bands."""

from typing import NamedTuple

from ...._core.arrays import Array, namespace
from ...._core.dispatch import primitive
from ..control import Arrays
from .constants import Constant, exact_matmul
from .loops import iterate

# A band counts as no quieter than this share of its frame's loudest, so that exact silence can be met.
FLOOR = 1e-9
SMALLEST_FACTOR = 0.25
LARGEST_FACTOR = 4.0


class Descent(NamedTuple):
    max_iter: int
    tolerance_loss: float
    tolerance_change: float
    rate: float
    momentum: float


@primitive
def unmix(bands: Array, bank: Constant, descent: Descent) -> Array:
    """Turn (rows, bands, frames) into (rows, bins, frames), for a `bank` of shape (bands, bins).

    Bins start at the level of their bands, and each step multiplies them by a factor near 1, so they stay
    positive. A band's error is relative to its own level, so quiet bands are met as well as loud ones. A
    frame stops when the mean square of those errors, or the change in that, is within its tolerance.
    """
    xp = namespace(bands)
    weights = bank.like(bands)
    tiny = float(xp.finfo(bands.dtype).smallest_normal)
    widths = xp.sum(weights, axis=1, keepdims=True)
    shares = xp.matrix_transpose(weights / xp.maximum(xp.sum(weights, axis=0), tiny))
    wanted = xp.where(widths > 0, xp.maximum(bands, 0.0), 0.0)
    peak = xp.max(wanted, axis=1, keepdims=True)
    wanted = wanted / xp.maximum(peak, tiny)

    def step(bins: Array, velocity: Array, last_loss: Array, moving: Array) -> Arrays:
        found = exact_matmul(weights, bins)
        errors = 2 * (wanted - found) / (wanted + found + FLOOR)
        loss = xp.mean(errors**2, axis=1, keepdims=True)
        moving = (
            moving & (loss > descent.tolerance_loss) & (xp.abs(loss - last_loss) > descent.tolerance_change)
        )
        push = descent.rate * exact_matmul(shares, errors)
        # Momentum that has overshot is dropped, which stops the ringing (O'Donoghue and Candes, 2015).
        velocity = xp.where(velocity * push > 0, descent.momentum * velocity, 0.0) + push
        factor = xp.minimum(xp.maximum(1 + velocity, SMALLEST_FACTOR), LARGEST_FACTOR)
        return xp.where(moving, bins * factor, bins), velocity, loss, moving

    bins = exact_matmul(shares, wanted / xp.maximum(widths, tiny))
    start = bins, xp.zeros_like(bins), xp.full_like(peak, -1.0), peak > 0
    return peak * iterate(bands, start, step, descent.max_iter, lambda *state: ~xp.any(state[-1]))[0]
