"""Augmentation policies: each sample gets its own few operations out of a fixed set."""

from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from ..._core import checks, draws
from ..._core.arrays import Array
from ..._core.draws import Drawn
from ..._core.enums import AutoAugmentPolicy, Inter
from ..._core.keys import Key, KeyLike
from ..stages import ImageStage, Stage
from ..stages.chain import Chain, Link
from .color.checking import check_max_value
from .fills import FillValue
from .learned_policies import SUB_POLICIES
from .policy_rounds import OPERATIONS, Rounds, Strongest
from .warps import Brush

_USUAL = Strongest(
    shear_radians=0.3, shift_share=150 / 331, shift_pixels=0, degrees=30, blend=0.9, bits_dropped=4
)
_WIDE = Strongest(shear_radians=0.99, shift_share=0, shift_pixels=32, degrees=135, blend=0.99, bits_dropped=6)
_WITHOUT_INVERT = len(OPERATIONS) - 1
_MOST_BINS = 2**20  # A bin times 255 fits in int32.
_MOST_ROUNDS = 1000


def rand_augment(
    image: Array,
    num_ops: int = 2,
    magnitude: int = 9,
    num_magnitude_bins: int = 31,
    interpolation: Inter = Inter.NEAREST,
    fill_value: FillValue = 0,
    *,
    mask_fill: float = 0,
    max_value: float | None = None,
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

    >>> ops.RandAugment().draws(np.zeros((8, 8, 3), np.uint8), key=0)[0]
    Draw(op='RandAugment', values={'operation': ..., 'magnitude': 9, 'sign': ...})
    >>> F.rand_augment(np.zeros((8, 8, 3), np.uint8), key=0).shape
    (8, 8, 3)
    """
    stage = prepare_rand_augment(
        num_ops, magnitude, num_magnitude_bins, interpolation, fill_value, mask_fill, max_value
    )
    return stage(image, key=key)


def prepare_rand_augment(
    num_ops: int,
    magnitude: int,
    num_magnitude_bins: int,
    interpolation: Inter,
    fill_value: FillValue,
    mask_fill: float,
    max_value: float | None,
) -> Stage:
    count = checks.integer("num_ops", num_ops, 0, _MOST_ROUNDS)
    rounds = _rounds(
        "RandAugment", _USUAL, num_magnitude_bins, interpolation, fill_value, mask_fill, max_value
    )
    level = checks.integer("magnitude", magnitude, 0, rounds.bins - 1)

    def pick(key: Key) -> tuple[Drawn, Drawn, Drawn]:
        for_operation, for_sign = draws.words(key)
        return draws.below(for_operation, _WITHOUT_INVERT), level, _sign(for_sign)

    stage = rounds.stage(pick)
    links = [Link(stage, stream=turn) for turn in range(count)]
    return Chain(links or [Link(ImageStage.of(lambda image, key: []))], random=True)


def trivial_augment_wide(
    image: Array,
    num_magnitude_bins: int = 31,
    interpolation: Inter = Inter.NEAREST,
    fill_value: FillValue = 0,
    *,
    mask_fill: float = 0,
    max_value: float | None = None,
    key: KeyLike,
) -> Array:
    """TrivialAugment (Müller and Hutter, 2021): one operation of `rand_augment`, at a strength that is drawn
    uniformly from a wider range.

    >>> F.trivial_augment_wide(np.zeros((8, 8, 3), np.uint8), key=0).shape
    (8, 8, 3)
    """
    stage = prepare_trivial_augment_wide(num_magnitude_bins, interpolation, fill_value, mask_fill, max_value)
    return stage(image, key=key)


def prepare_trivial_augment_wide(
    num_magnitude_bins: int,
    interpolation: Inter,
    fill_value: FillValue,
    mask_fill: float,
    max_value: float | None,
) -> Stage:
    rounds = _rounds(
        "TrivialAugmentWide", _WIDE, num_magnitude_bins, interpolation, fill_value, mask_fill, max_value
    )

    def pick(key: Key) -> tuple[Drawn, Drawn, Drawn]:
        for_operation, for_sign = draws.words(key)
        return draws.below(for_operation, _WITHOUT_INVERT), draws.one_of(key, rounds.bins, 1), _sign(for_sign)

    return rounds.stage(pick)


def auto_augment(
    image: Array,
    policy: AutoAugmentPolicy = AutoAugmentPolicy.IMAGENET,
    interpolation: Inter = Inter.NEAREST,
    fill_value: FillValue = 0,
    *,
    mask_fill: float = 0,
    max_value: float | None = None,
    key: KeyLike,
) -> Array:
    """AutoAugment (Cubuk et al., 2019): draw one of the 25 learned pairs of operations in `policy`, and run
    each of the two with its own probability and strength. The other arguments are those of `rand_augment`.

    >>> F.auto_augment(np.zeros((8, 8, 3), np.uint8), ap.AutoAugmentPolicy.CIFAR10, key=0).shape
    (8, 8, 3)
    """
    return prepare_auto_augment(policy, interpolation, fill_value, mask_fill, max_value)(image, key=key)


def prepare_auto_augment(
    policy: AutoAugmentPolicy,
    interpolation: Inter,
    fill_value: FillValue,
    mask_fill: float,
    max_value: float | None,
) -> Stage:
    table = _as_table(checks.member("policy", policy, AutoAugmentPolicy))
    rounds = _rounds("AutoAugment", _USUAL, 10, interpolation, fill_value, mask_fill, max_value)

    def pick(turn: int, key: Key) -> tuple[Drawn, Drawn, Drawn]:
        row = draws.one_of(key, len(table))
        operation, tenths, level = (draws.entry(column, row) for column in table[:, turn].T)
        for_coin, for_sign = draws.words(key, 1 + turn)
        return operation * (draws.below(for_coin, 10) < tenths), level, _sign(for_sign)

    return Chain([Link(rounds.stage(partial(pick, turn))) for turn in range(2)])


@cache
def _as_table(policy: AutoAugmentPolicy) -> NDArray[np.int32]:
    """For each sub-policy and turn: the operation, its probability in tenths, and its magnitude."""

    def numbers(name: str, prob: str, level: str = "0") -> tuple[int, int, int]:
        return OPERATIONS.index(name), round(float(prob) * 10), int(level)

    lines = SUB_POLICIES[policy].strip().splitlines()
    return np.array([[numbers(*turn.split()) for turn in line.split(",")] for line in lines], np.int32)


def _rounds(
    name: str,
    strongest: Strongest,
    bins: int,
    interpolation: Inter,
    fill_value: FillValue,
    mask_fill: float,
    max_value: float | None,
) -> Rounds:
    bins = checks.integer("num_magnitude_bins", bins, 2, _MOST_BINS)
    brush = Brush.checked("interpolation", interpolation, fill_value, mask_fill)
    return Rounds(name, strongest, bins, brush, check_max_value(max_value))


def _sign(word: Drawn) -> Drawn:
    return 1 - 2 * draws.below(word, 2)
