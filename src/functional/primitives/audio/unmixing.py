"""Find non-negative bins that a filter bank sums to given bands."""

from typing import NamedTuple

from ...._core.arrays import Array, namespace
from ...._core.dispatch import primitive
from ..control import Arrays
from ..projection import project
from .constants import Constant
from .loops import iterate

# A band counts as no quieter than this share of its frame's loudest, so that exact silence can be met.
FLOOR = 1e-9
SMALLEST_FACTOR = 0.25
# Some bands cannot be met. A frame gives up after so many steps that fail to bring its loss to this share.
PATIENCE, PROGRESS = 6.0, 0.99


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
    frame stops when the mean square of those errors, its loss, is small enough or stops falling.
    """
    xp = namespace(bands)
    weights = bank.like(bands)
    tiny = float(xp.finfo(bands.dtype).smallest_normal)
    widths = xp.sum(weights, axis=1, keepdims=True)
    shares = xp.matrix_transpose(weights / xp.maximum(xp.sum(weights, axis=0), tiny))
    wanted = xp.where(widths > 0, xp.maximum(bands, 0.0), 0.0)
    peak = xp.max(wanted, axis=1, keepdims=True)
    wanted = wanted / xp.maximum(peak, tiny)

    def step(bins: Array, velocity: Array, goal: Array, patience: Array) -> Arrays:
        found = project(weights, bins)
        errors = 2 * (wanted - found) / (wanted + found + FLOOR)
        loss = xp.mean(errors**2, axis=1, keepdims=True)
        better = (loss < goal) & (patience > 0)
        goal = xp.where(better, loss * PROGRESS - descent.tolerance_change, goal)
        patience = xp.where(loss > descent.tolerance_loss, xp.where(better, PATIENCE, patience - 1), 0.0)
        # Momentum is dropped where it has overshot, and in a frame that stalls (O'Donoghue and Candes, 2015).
        kept = xp.where(better & (velocity * errors > 0), descent.momentum * velocity, 0.0)
        velocity = kept + descent.rate * errors
        factors = xp.maximum(1 + project(shares, velocity), SMALLEST_FACTOR)
        return xp.where(patience > 0, bins * factors, bins), velocity, goal, patience

    bins = project(shares, wanted / xp.maximum(widths, tiny))
    start = bins, xp.zeros_like(wanted), xp.full_like(peak, xp.inf), xp.ones_like(peak)
    return peak * iterate(bands, start, step, descent.max_iter, lambda *state: xp.all(state[-1] <= 0))[0]
