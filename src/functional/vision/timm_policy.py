"""RandAugment with the operations, strengths and probabilities that timm gives it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..._core import checks, draws, varying
from ..._core.arrays import Array, beside, namespace
from ..._core.draws import Drawn
from ..._core.enums import Inter
from ..._core.geometry import image_size
from ..._core.keys import Key, KeyLike
from ..._core.varying import Varying
from ..primitives.color import clamp
from ..primitives.image_filters import blur_samples
from ..stages import Image, Replace, Stage, Step, image_stage, transform
from ..stages.action import Action
from ..stages.chain import Chain, Link
from ..stages.choice import Choice
from .color.checking import check_grey_or_rgb, check_max_value
from .color.curves import posterize_steps, solarize_steps
from .color.histograms import auto_contrast_steps, equalize_steps
from .color.lowering import TOP_LEVEL, as_vector, curve_steps, white_of
from .fills import FillValue, fill_for
from .policy_rounds import BLENDS, clamp_steps, corner_map, towards_zero
from .warps import WarpOptions

__all__ = ["timm_rand_augment"]

_FULL_MAGNITUDE = 10
_MOST_MAGNITUDE = 1000
_MOST_ROUNDS = 100
_WARPS = ("rotate", "shear_x", "shear_y", "translate_x_rel", "translate_y_rel")


class _Operation(NamedTuple):
    """A branch, and what it gets for a strength, which is 1 at full magnitude, and a uniform number."""

    branch: str
    amount: Callable[[Drawn, Drawn], Drawn] = lambda strength, luck: 0


def _signed(strength: Drawn, luck: Drawn) -> Drawn:
    return strength * (1 - 2 * (luck < 0.5))


def _whole(strength: Drawn, full: int, most: int) -> Drawn:
    return draws.clip(towards_zero(strength * full), 0, most)


_OPERATIONS = {
    "identity": _Operation("identity"),
    **{name: _Operation("warp", _signed) for name in _WARPS},
    **{name: _Operation(name) for name in ("auto_contrast", "equalize")},
    **{name: _Operation(name, lambda s, _: 0.1 + 1.8 * s) for name in BLENDS},
    **{
        f"{name}_increasing": _Operation(name, lambda s, luck: draws.clip(1 + 0.9 * _signed(s, luck), 0.1))
        for name in BLENDS
    },
    "desaturate": _Operation("color", lambda s, _: draws.clip(0.5 - 0.5 * s, 0.0)),
    "posterize": _Operation("posterize", lambda s, _: _whole(s, 4, 8)),
    "posterize_increasing": _Operation("posterize", lambda s, _: 4 - _whole(s, 4, 4)),
    "posterize_original": _Operation("posterize", lambda s, _: 4 + _whole(s, 4, 4)),
    "invert": _Operation("solarize"),
    "solarize": _Operation("solarize", lambda s, _: _whole(s, 256, 256)),
    "solarize_increasing": _Operation("solarize", lambda s, _: 256 - _whole(s, 256, 256)),
    "solarize_add": _Operation("solarize_add", lambda s, _: _whole(s, 110, 128)),
    "gaussian_blur": _Operation("blur", lambda s, _: draws.clip(0.1 + 1.9 * s, high=2.0)),
    "gaussian_blur_rand": _Operation(
        "blur", lambda s, luck: 0.1 + luck * (draws.clip(2 * s, high=2.0) - 0.1)
    ),
}
_WITH_TWO_FORMS = ("posterize", "solarize", *BLENDS)
# The order is part of what a key draws.
_USUAL = ("auto_contrast", "equalize", "invert", "solarize_add", *_WITH_TWO_FORMS, *_WARPS)


@transform
def timm_rand_augment(
    image: Array,
    magnitude: Varying = 10,
    num_ops: int = 2,
    prob: Varying = 0.5,
    *,
    increasing: bool = False,
    operations: Sequence[str] | None = None,
    weights: Sequence[float] | None = None,
    interpolation: Inter | Sequence[Inter] = Inter.BICUBIC,
    fill_value: FillValue = 128,
    shift_share: float = 0.45,
    mask_fill: float = 0,
    max_value: float | None = None,
    key: KeyLike,
) -> Array:
    """RandAugment as timm has it: draw `num_ops` operations, and run each with probability `prob`.

    The usual fifteen are `auto_contrast`, `equalize`, `invert`, `solarize_add`, `posterize`, `solarize`,
    `brightness`, `color`, `contrast`, `sharpness`, `rotate`, `shear_x`, `shear_y`, `translate_x_rel` and
    `translate_y_rel`. The six from `posterize` to `sharpness` have a form that ends in `_increasing`. There
    are also `posterize_original`, `desaturate`, `gaussian_blur` and `gaussian_blur_rand`.

    Args:
        magnitude: On a scale where 10 is full strength. A distribution is drawn anew for each operation.
        increasing: Among the usual fifteen, use those forms, which all grow stronger with the magnitude.
        operations: The names to draw from instead.
        weights: How likely each of them is. With weights, none is drawn twice.
        interpolation: For the warps: a filter, or several of which each warp draws one.
        shift_share: How far a shift of full strength goes, as a share of the image's side.
        fill_value: This and the others are as for `rand_augment`.

    This is timm's `rand-m9-mstd0.5-inc1`:

    >>> policy = ops.TimmRandAugment(ap.random.Normal(9, 0.5, 0, 10), increasing=True)
    >>> policy(np.zeros((8, 8, 3), np.uint8)).shape
    (8, 8, 3)
    """
    count = checks.integer("num_ops", num_ops, 0, _MOST_ROUNDS)
    names = ("identity", *_check_operations(operations, checks.flag("increasing", increasing)))
    shares = None if weights is None else checks.weights("weights", weights, len(names) - 1)
    if shares and np.count_nonzero(shares) < count:
        raise ValueError(f"weights must allow {count} different operations, as num_ops asks, got {weights}")
    filters = checks.one_or_more(
        "interpolation", interpolation, lambda name, x: WarpOptions.checked(name, x, fill_value, mask_fill)
    )
    policy = _Policy(names, shares, filters, checks.number("shift_share", shift_share, 0, 1), max_value)
    check_max_value(max_value)
    # The rounds share a key, so that each knows what the earlier ones drew. So each needs its own arguments.
    magnitudes = (varying.number("magnitude", magnitude, 0, _MOST_MAGNITUDE),) * count
    probs = (varying.probability("prob", prob),) * count
    links = [Link(policy.round(turn=turn, _magnitudes=magnitudes, _probs=probs)) for turn in range(count)]
    return Chain(links or [Link(image_stage(lambda image: []))], random=True)(image, key=key)


def _check_operations(operations: Any, increasing: bool) -> tuple[str, ...]:
    if operations is None:
        return tuple(f"{x}_increasing" if increasing and x in _WITH_TWO_FORMS else x for x in _USUAL)
    if increasing:
        raise ValueError("increasing is for the usual operations; with operations, name the increasing forms")
    return checks.sequence("operations", operations, lambda name, x: checks.option(name, x, _OPERATIONS))


class _Policy(NamedTuple):
    """The settings that all rounds share. The first of `names` is what a round does if it is skipped."""

    names: tuple[str, ...]
    weights: tuple[float, ...] | None
    filters: tuple[WarpOptions, ...]
    shift_share: float
    max_value: float | None

    def round(self, **arguments: Any) -> Stage:
        """Each filter has a branch for all the warps. Each branch makes the draw again."""
        taken = [
            [(branch, options if branch == "warp" else None) for options in self.filters]
            for branch, _ in map(_OPERATIONS.__getitem__, self.names)
        ]
        branches = list(dict.fromkeys(branch for row in taken for branch in row))
        numbers = np.array([branches.index(branch) for row in taken for branch in row], np.int32)

        def pick(_: object, _index: Drawn, _filter: Drawn) -> Drawn:
            return draws.entry(numbers, _index * len(self.filters) + _filter)

        stages = [self._branch(*branch, arguments) for branch in branches]
        return Choice(Action(pick, self._draw, arguments), stages, recorded=False)

    def _draw(self, _: object, key: Key, turn: int, _magnitudes: Drawn, _probs: Drawn) -> dict[str, Drawn]:
        for_coin, for_luck = draws.words(key, 2 * turn + 1)
        for_operation, for_filter = draws.words(key, 2 * turn)
        index = self._weighted(key, turn) if self.weights else draws.below(for_operation, len(self.names) - 1)
        index = draws.where(draws.happens(for_coin, _probs[turn]), 1 + index, 0)
        return {
            "operation": self.names[index] if draws.is_number(index) else index,
            "magnitude": _magnitudes[turn],
            "luck": draws.unit(for_luck),
            "_index": index,
            "_filter": draws.below(for_filter, len(self.filters)),
        }

    def _weighted(self, key: Key, turn: int) -> Drawn:
        left = list(self.weights or ())
        for earlier in range(turn + 1):
            index = draws.weighted(draws.words(key, 2 * earlier)[0], left)
            left = [weight * (index != i) for i, weight in enumerate(left)]
        return index

    def _branch(self, branch: str, options: WarpOptions | None, arguments: dict[str, Any]) -> Stage:
        own = [(i, name) for i, name in enumerate(self.names) if _OPERATIONS[name].branch == branch]

        def lower(image: Image, _index: Drawn, magnitude: Drawn, luck: Drawn) -> Iterator[Step]:
            index, strength, luck = draws.together(_index, draws.widened(magnitude) / _FULL_MAGNITUDE, luck)
            amounts: dict[str, Drawn] = dict.fromkeys(_WARPS if options else (), 0)
            for i, name in own:  # An operation that was not drawn has an amount of 0.
                amounts[name] = amounts.get(name, 0) + _OPERATIONS[name].amount(strength, luck) * (index == i)
            if options:
                yield self._warp(image, options, *(amounts[name] for name in _WARPS))
            else:
                yield from _steps(branch, image, sum(amounts.values()), white_of(image, self.max_value))
            yield from clamp_steps(image, self.max_value)

        return image_stage(lower, self._draw, check=self._check, geometric=bool(options), **arguments)

    def _check(self, image: Image) -> None:
        check_grey_or_rgb(image)
        fill_for(image, self.filters[0].fill)

    def _warp(self, image: Image, options: WarpOptions, *amounts: Drawn) -> Step:
        (turn, shear_x, shear_y, right, down), (height, width) = amounts, image_size(image.shape)
        shift = right * self.shift_share * width, down * self.shift_share * height
        return options.warp(image, corner_map(image, 30 * turn, shift, (0.3 * shear_x, 0.3 * shear_y)))


def _steps(branch: str, image: Image, amount: Drawn, white: float) -> Iterator[Step]:
    if branch in BLENDS:
        yield from BLENDS[branch](image, amount)
    elif branch == "posterize":
        yield from posterize_steps(image, amount, white)
    elif branch == "solarize":
        yield from solarize_steps(image, amount, amount, white)
    elif branch == "solarize_add":
        yield from curve_steps(image, _lighten_shadows, amount * white / TOP_LEVEL, white)
    elif branch == "auto_contrast":
        yield from auto_contrast_steps(image, max_value=white)
    elif branch == "equalize":
        yield from equalize_steps(image, white, like_pillow=True)
    elif branch == "blur":
        weights = _third_of_a_gaussian(amount)
        for _ in range(3):
            yield Replace(blur_samples(image.pixels(), weights, weights))


def _lighten_shadows(x: Array, amount: Drawn, white: float) -> Array:
    return namespace(x).where(x < white / 2, clamp(x + amount, white), x)


def _third_of_a_gaussian(sigma: Drawn) -> Array:
    """Pillow blurs three times with a box whose ends weigh less. Five taps serve a `sigma` up to 2."""
    variance = as_vector(draws.widened(sigma) ** 2 / 3)[:, None]
    xp, distances = namespace(variance), beside(np.array([2.0, 1, 0, 1, 2]), variance)
    radius = xp.floor((xp.sqrt(12 * variance + 1) - 1) / 2)
    end = (2 * radius + 1) * (radius * (radius + 1) - 3 * variance) / (6 * (variance - (radius + 1) ** 2))
    weights = xp.where(distances <= radius, 1.0, xp.where(distances == radius + 1, end, 0.0))
    return weights / xp.sum(weights, axis=-1, keepdims=True)
