"""AugMix: mix an image with the results of several short chains of operations."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core import checks, draws
from ..._core.arrays import Array, as_array, namespace, upload
from ..._core.draws import Drawn
from ..._core.enums import Inter
from ..._core.keys import Key, KeyLike, random_words
from ..primitives.occlusion import mix_samples
from ..stages import Sample, Stage, transform
from ..stages.action import Action
from ..stages.base import ArrayStage, Values
from ..stages.chain import Chain, Link
from .color.checking import check_max_value
from .fills import FillValue
from .policy_rounds import BLENDS, OPERATIONS, Rounds, Strongest, round_drawn
from .warps import WarpOptions

__all__ = ["aug_mix"]

_STRONGEST = Strongest(
    shear_radians=0.3, shift_share=1 / 3, shift_pixels=0, degrees=30, blend=0.9, bits_dropped=4, most_bits=4
)
_BINS = 10
_DEEPEST_DRAWN = 3
_MOST_CHAINS = _MOST_ROUNDS = 100
_GRID_POINTS = 2**14
_ALPHA_RANGE = 1e-6, 1e8  # Beyond it, the weights are as lopsided or as even as they get.


@transform
def aug_mix(
    image: Array,
    severity: int = 3,
    mixture_width: int = 3,
    chain_depth: int | None = None,
    alpha: float = 1.0,
    all_ops: bool = True,
    interpolation: Inter = Inter.BILINEAR,
    fill_value: FillValue = 0,
    *,
    max_value: float | None = None,
    key: KeyLike,
) -> Array:
    """AugMix (Hendrycks et al., 2020), with torchvision's operations and strengths, for a grey or RGB image.

    It runs several chains of `rand_augment`'s operations, mixes their results by weights from a Dirichlet
    distribution, and blends that with the image by a weight from a beta distribution. The chains move the
    image differently, so masks, boxes and points are refused.

    Args:
        severity: From 1 to 10. Each operation draws one of that many of the weakest of ten strengths.
        mixture_width: The number of chains.
        chain_depth: The number of operations in each. By default each draws 1, 2 or 3.
        alpha: The parameter of both distributions. A larger one makes the weights more even.
        all_ops: Otherwise leave out brightness, colour, contrast and sharpness, as the paper does.
        interpolation: This and the others are as for `rand_augment`.

    >>> F.aug_mix(np.zeros((8, 8, 3), np.uint8), key=0).shape
    (8, 8, 3)
    """
    severity = checks.integer("severity", severity, 1, _BINS)
    width = checks.integer("mixture_width", mixture_width, 1, _MOST_CHAINS)
    depth = None if chain_depth is None else checks.integer("chain_depth", chain_depth, 1, _MOST_ROUNDS)
    table = _log_gamma_quantiles(checks.positive("alpha", alpha))
    left_out = {"identity", "invert", *(() if checks.flag("all_ops", all_ops) else BLENDS)}
    indices = np.array([i for i, name in enumerate(OPERATIONS) if name not in left_out], np.int32)
    options = WarpOptions.checked("interpolation", interpolation, fill_value, 0)
    rounds = Rounds(_STRONGEST, _BINS, options, check_max_value(max_value), as_torchvision=True)

    def draw_round(_: object, key: Key, turn: int) -> dict[str, Drawn]:
        for_operation, for_sign = draws.words(key, 1 + 2 * turn)
        index = draws.entry(indices, draws.below(for_operation, len(indices)))
        if turn and not depth:
            index = index * (turn <= draws.one_of(key, _DEEPEST_DRAWN))
        return round_drawn(index, draws.one_of(key, severity, 2 + 2 * turn), for_sign)

    def draw_weights(_: object, key: Key) -> dict[str, Drawn]:
        logs = draws.pick(random_words(None, key, 2 + width)[0], table)
        blend, shares = _normalized(logs[..., :2]), _normalized(logs[..., 2:])
        return {"weights": namespace(logs).concat([blend[..., :1], blend[..., 1:] * shares], axis=-1)}

    chain = Chain([Link(rounds.stage(draw_round, turn=turn)) for turn in range(depth or _DEEPEST_DRAWN)])
    return _Mixture(Action(lambda _, weights: weights, draw_weights, {}), chain)(image, key=key)


class _Mixture(ArrayStage):
    """`weigh` gives the weights of the input, and of each run of the chain."""

    random = True

    def __init__(self, weigh: Action, chain: Stage) -> None:
        self._weigh, self._chain = weigh, chain

    def with_channels_first(self) -> Stage:
        return _Mixture(self._weigh, self._chain.with_channels_first())

    def run(self, sample: Sample, key: Any) -> Sample:
        if moving := sample.moving_names():
            raise TypeError(
                f"{self._weigh.op} mixes differently moved copies, so {' and '.join(moving)} cannot follow. "
                "Call it on the image alone"
            )
        return super().run(sample, key)

    def apply(self, inputs: Values, key: Any, batch_axes: int) -> Values:
        weights = self._weigh(None, key, np.shape(key.high))
        weights, mixed = weights.reshape(-1, weights.shape[-1]), inputs
        sums = namespace(weights).cumulative_sum(weights, axis=-1)
        # Each result joins a running mean, so that only one need be held at a time.
        kept = 1 - weights[:, 1:] / namespace(sums).maximum(sums[:, 1:], np.finfo(np.float32).tiny)
        for i in range(kept.shape[1]):
            results: Sequence[Array] = self._chain.run(Sample(inputs, batch_axes), key.fold_in(i)).values
            mixed = tuple(_mix(*pair, kept[:, i], batch_axes) for pair in zip(mixed, results, strict=True))
            del results
        return mixed


def _mix(earlier: Any, result: Array, kept: Array, batch_axes: int) -> Array:
    earlier = upload(as_array(earlier), result)
    if batch_axes:
        return mix_samples(earlier, result, np.arange(len(kept)), kept)
    return mix_samples(earlier[None, ...], result[None, ...], np.arange(1), kept)[0, ...]


def _normalized(logs: Array) -> Array:
    xp = namespace(logs)
    values = xp.exp(logs - xp.max(logs, axis=-1, keepdims=True))
    return values / xp.sum(values, axis=-1, keepdims=True)


@lru_cache(maxsize=64)
def _log_gamma_quantiles(alpha: float) -> NDArray[np.float32]:
    """A table for `draws.pick` of t = log(x / alpha), where x has the gamma distribution of shape `alpha`.

    For a small alpha, x itself would underflow. The density of t is proportional to exp(alpha (t - exp(t))).
    """
    alpha = min(max(alpha, _ALPHA_RANGE[0]), _ALPHA_RANGE[1])
    tail = 20 / alpha + 9 / math.sqrt(alpha)
    t = np.linspace(-tail, math.log1p(tail), _GRID_POINTS)
    density = np.exp(alpha * (t - np.expm1(t)))
    mass = np.cumulative_sum(density[1:] + density[:-1], include_initial=True)
    return np.array(np.interp(draws.quantiles(), mass / mass[-1], t), np.float32)
