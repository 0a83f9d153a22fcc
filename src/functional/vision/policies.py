"""Augmentation policies: each sample gets its own few operations out of a fixed set."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..._core import checks, draws, varying
from ..._core.arrays import Array
from ..._core.draws import Drawn
from ..._core.enums import AutoAugmentPolicy, Inter
from ..._core.keys import Key, KeyLike
from ..._core.varying import Varying
from ..stages import image_stage, transform
from ..stages.chain import Chain, Link
from .color.checking import check_max_value
from .fills import FillValue
from .learned_policies import SUB_POLICIES
from .policy_rounds import OPERATIONS, Rounds, Strongest, round_drawn
from .warps import WarpOptions

__all__ = ["auto_augment", "rand_augment", "trivial_augment_wide"]

_USUAL = Strongest(
    shear_radians=0.3, shift_share=150 / 331, shift_pixels=0, degrees=30, blend=0.9, bits_dropped=4
)
_WIDE = Strongest(shear_radians=0.99, shift_share=0, shift_pixels=32, degrees=135, blend=0.99, bits_dropped=6)
_WITHOUT_INVERT = len(OPERATIONS) - 1
_MOST_BINS = 2**20  # A bin times 255 fits in int32.
_MOST_ROUNDS = 1000


@transform
def rand_augment(
    image: Array,
    num_ops: int = 2,
    magnitude: Varying = 9,
    num_magnitude_bins: int = 31,
    interpolation: Inter = Inter.NEAREST,
    fill_value: FillValue = 0,
    *,
    mask_fill: float = 0,
    max_value: float | None = None,
    convention: str | None = None,
    key: KeyLike,
) -> Array:
    """RandAugment (Cubuk et al., 2020): run `num_ops` uniformly drawn operations on a grey or RGB image.

    The fourteen are doing nothing, two shears, two shifts, rotation, brightness, colour, contrast, sharpness,
    posterize, solarize, auto-contrast and equalize.

    Args:
        magnitude: The strength of all, from 0 to `num_magnitude_bins - 1`.
        interpolation: For the warps. See `Inter`.
        fill_value: What lies outside a warped image: one value, or one per channel.
        mask_fill: What `fill_value` is to the image, for the target `mask`.
        max_value: White. By default 255 for uint8, 65535 for uint16 and 1 for floats.
            Results are clipped to the range from 0 to white.
        convention: "torchvision" shears about the top left corner, with the magnitude as the slope; shifts by
            whole pixels; and equalizes by Pillow's rule.

    >>> ops.RandAugment().draws(np.zeros((8, 8, 3), np.uint8), key=0)[0]
    Draw(op='RandAugment', values={'operation': ..., 'magnitude': 9, 'sign': ...})
    >>> F.rand_augment(np.zeros((8, 8, 3), np.uint8), key=0).shape
    (8, 8, 3)
    """
    count = checks.integer("num_ops", num_ops, 0, _MOST_ROUNDS)
    rounds = _rounds(_USUAL, num_magnitude_bins, interpolation, fill_value, mask_fill, max_value, convention)
    varying.number("magnitude", magnitude, 0, rounds.bins - 1)
    level = checks.integer("magnitude", magnitude) if checks.is_integer(magnitude) else magnitude

    def draw(_: object, key: Key, magnitude: Drawn) -> dict[str, Drawn]:
        for_operation, for_sign = draws.words(key)
        return round_drawn(draws.below(for_operation, _WITHOUT_INVERT), magnitude, for_sign)

    stage = rounds.stage(draw, magnitude=level)
    links = [Link(stage, stream=turn) for turn in range(count)]
    return Chain(links or [Link(image_stage(lambda image: []))], random=True)(image, key=key)


@transform
def trivial_augment_wide(
    image: Array,
    num_magnitude_bins: int = 31,
    interpolation: Inter = Inter.NEAREST,
    fill_value: FillValue = 0,
    *,
    mask_fill: float = 0,
    max_value: float | None = None,
    convention: str | None = None,
    key: KeyLike,
) -> Array:
    """TrivialAugment (Müller and Hutter, 2021): one operation of `rand_augment`, at a strength that is drawn
    uniformly from a wider range.

    >>> F.trivial_augment_wide(np.zeros((8, 8, 3), np.uint8), key=0).shape
    (8, 8, 3)
    """
    rounds = _rounds(_WIDE, num_magnitude_bins, interpolation, fill_value, mask_fill, max_value, convention)

    def draw(_: object, key: Key) -> dict[str, Drawn]:
        for_operation, for_sign = draws.words(key)
        return round_drawn(
            draws.below(for_operation, _WITHOUT_INVERT), draws.one_of(key, rounds.bins, 1), for_sign
        )

    return rounds.stage(draw)(image, key=key)


@transform
def auto_augment(
    image: Array,
    policy: AutoAugmentPolicy = AutoAugmentPolicy.IMAGENET,
    interpolation: Inter = Inter.NEAREST,
    fill_value: FillValue = 0,
    *,
    mask_fill: float = 0,
    max_value: float | None = None,
    convention: str | None = None,
    key: KeyLike,
) -> Array:
    """AutoAugment (Cubuk et al., 2019): draw one of the 25 learned pairs of operations in `policy`, and run
    each of the two with its own probability and strength. The other arguments are those of `rand_augment`.

    >>> F.auto_augment(np.zeros((8, 8, 3), np.uint8), ap.AutoAugmentPolicy.CIFAR10, key=0).shape
    (8, 8, 3)
    """
    table = _as_table(checks.member("policy", policy, AutoAugmentPolicy))
    rounds = _rounds(_USUAL, 10, interpolation, fill_value, mask_fill, max_value, convention)

    def draw(_: object, key: Key, turn: int) -> dict[str, Drawn]:
        row = draws.one_of(key, len(table))
        operation, tenths, level = (draws.entry(column, row) for column in table[:, turn].T)
        for_coin, for_sign = draws.words(key, 1 + turn)
        return round_drawn(operation * (draws.below(for_coin, 10) < tenths), level, for_sign)

    return Chain([Link(rounds.stage(draw, turn=turn)) for turn in range(2)])(image, key=key)


@cache
def _as_table(policy: AutoAugmentPolicy) -> NDArray[np.int32]:
    """For each sub-policy and turn: the operation, its probability in tenths, and its magnitude."""

    def numbers(name: str, prob: str, level: str = "0") -> tuple[int, int, int]:
        return OPERATIONS.index(name), round(float(prob) * 10), int(level)

    lines = SUB_POLICIES[policy].strip().splitlines()
    return np.array([[numbers(*turn.split()) for turn in line.split(",")] for line in lines], np.int32)


def _rounds(
    strongest: Strongest,
    bins: int,
    interpolation: Inter,
    fill_value: FillValue,
    mask_fill: float,
    max_value: float | None,
    convention: str | None,
) -> Rounds:
    bins = checks.integer("num_magnitude_bins", bins, 2, _MOST_BINS)
    options = WarpOptions.checked("interpolation", interpolation, fill_value, mask_fill)
    as_torchvision = checks.option("convention", convention, (None, "torchvision")) is not None
    return Rounds(strongest, bins, options, check_max_value(max_value), as_torchvision)
