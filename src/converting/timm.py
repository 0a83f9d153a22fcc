"""Rules for the transforms that timm's `create_transform` adds to torchvision's."""

import dataclasses
import math
import re
from typing import Any

from .. import ops
from ..random import Normal, Uniform
from .rules import Foreign, Library, Steps, attributes, fill_value, plain, tidy, whole
from .torchvision.containers import pil_to_tensor, to_dtype, to_tensor
from .torchvision.geometry import random_resized_crop
from .torchvision.reading import BORDERS, resizing, warp_filter
from .translation import Translation, choice, joined

LIBRARY = Library("timm")
rule = LIBRARY.rule

_TOP_MAGNITUDE = 10
_ERASING_VALUES: dict[str, Any] = {"const": 0, "": 0, "pixel": "random", "rand": "random_color"}


def describe(item: Any) -> Foreign:
    settings = attributes(item)
    settings.pop("training", None)
    return Foreign(LIBRARY, type(item).__name__, settings)


def _filters(interpolation: Any) -> tuple[Any, ...]:
    """For "random" they keep several, and draw one."""
    return interpolation if isinstance(interpolation, tuple) else (interpolation,)


rule("MaybeToTensor")(to_tensor)
rule("MaybePILToTensor", "ToNumpy")(pil_to_tensor)


@rule("ToTensor")
def _to_tensor(at: Translation, dtype: Any) -> Steps:
    return pil_to_tensor(at) + to_dtype(at, dtype)


@rule("RandomResizedCropAndInterpolation")
def _random_resized_crop(at: Translation, size: Any, scale: Any, ratio: Any, interpolation: Any) -> Steps:
    crops = [random_resized_crop(at, size, scale, ratio, one) for one in _filters(interpolation)]
    return choice(list(map(joined, crops)))


@rule(
    "ResizeKeepRatio",
    only={"random_scale_prob": 0, "random_aspect_prob": 0},
    ignores=["random_scale_range", "random_scale_area", "random_aspect_range"],
)
def _resize_keep_ratio(at: Translation, size: Any, longest: float, interpolation: Any) -> Steps:
    """`longest` must be 0 or 1."""
    cover = at.pick("longest", longest, {0: True, 1: False})
    options = [resizing(at, one) for one in _filters(interpolation)]
    return choice([ops.ResizeToFit(size, cover=cover, **one) for one in options])


def _padding(at: Translation, size: Any, position: str, fill: Any, padding_mode: str) -> ops.Transform:
    border = at.pick("padding_mode", padding_mode, BORDERS)
    return ops.PadIfSmaller(size, position=position, fill_value=fill_value(fill), padding_mode=border)


@rule("CenterCropOrPad")
def _center_crop_or_pad(at: Translation, size: Any, fill: Any, padding_mode: str) -> Steps:
    return [_padding(at, size, "center", fill, padding_mode), ops.CenterCrop(size, convention="torchvision")]


@rule("RandomCropOrPad")
def _random_crop_or_pad(at: Translation, size: Any, fill: Any, padding_mode: str) -> Steps:
    return [_padding(at, size, "random", fill, padding_mode), ops.RandomCrop(size)]


@rule("RandomErasing", ignores=["device", "rand_color", "per_pixel", "num_splits"])
def _random_erasing(
    at: Translation,
    probability: float,
    min_area: float,
    max_area: float,
    log_aspect_ratio: Any,
    min_count: int,
    max_count: int,
    mode: str,
) -> Steps:
    wide = tuple(tidy(math.exp(-x)) for x in reversed(log_aspect_ratio))
    value, count = at.pick("mode", mode, _ERASING_VALUES), whole((min_count, max_count))
    if value and not at.pixels.is_float:
        at.refuse("mode", "casts normal noise to uint8")
    area = min_area, max_area
    return [ops.RandomErasing(probability, area, wide, value, log_ratio=True, count=count, is_hwc=True)]


@rule("AugmentOp", ignores=["aug_fn", "level_fn"])
def _augment_op(
    at: Translation,
    name: str,
    prob: float,
    magnitude: float,
    magnitude_std: float,
    magnitude_max: Any,
    hparams: Any,
    kwargs: Any,
) -> Steps:
    """Not `TranslateX` and `TranslateY`, which shift by pixels."""
    top = magnitude_max or _TOP_MAGNITUDE
    level: Any = min(max(magnitude, 0), top)
    if magnitude_std == math.inf and magnitude > top:
        at.refuse("magnitude", "is drawn uniformly beyond its cap")
    if magnitude_std > 0:
        level = Uniform(0, level) if magnitude_std == math.inf else Normal(magnitude, magnitude_std, 0, top)
    filters = [warp_filter(at, one) for one in _filters(plain(kwargs["resample"]))]
    step = ops.TimmRandAugment(
        level,
        1,
        prob,
        operations=[re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()],
        interpolation=filters if len(filters) > 1 else filters[0],
        fill_value=fill_value(kwargs["fillcolor"]),
        shift_share=hparams.get("translate_pct", 0.45),
    )
    return [step]


@rule("RandAugment")
def _rand_augment(at: Translation, ops: Any, num_layers: int, choice_weights: Any) -> Steps:
    """The operations may differ only in their names."""
    return _merged(at, at.in_order(ops), num_layers, choice_weights)


def _merged(at: Translation, singles: Steps, count: int, weights: Any) -> Steps:
    members = [single for single in singles if isinstance(single, ops.TimmRandAugment)]
    names = [name for member in members for name in member.operations or ()]
    shares = weights and [tidy(weight) for weight in weights]
    merged = [dataclasses.replace(m, operations=names, num_ops=count, weights=shares) for m in members]
    if len(members) < len(singles) or len(set(map(repr, merged))) > 1:
        at.refuse("ops", "must differ only in their names")
    return [*merged[:1]]


@rule("AutoAugment")
def _auto_augment(at: Translation, policy: Any) -> Steps:
    return choice([joined(at.in_order(pair)) for pair in policy])
