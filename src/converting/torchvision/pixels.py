"""torchvision's transforms that change values, and its policies."""

import math
from typing import Any

from ... import ops
from ..._core.enums import AutoAugmentPolicy
from ..rules import (
    Steps,
    fill_value,
    span,
    tidy,
    uniform,
    whole,
)
from ..translation import Translation, joined, with_prob
from .reading import LIBRARY, fills, warp_filter

rule = LIBRARY.rule


def _clipped(at: Translation, step: ops.Transform) -> Steps:
    """Our adjustments leave floats unclipped; with its defaults, `BrightnessContrast` only clips."""
    at.needs_white()
    return [step, ops.BrightnessContrast()] if at.pixels.is_float else [step]


# Colours


@rule("ColorJitter")
def color_jitter(at: Translation, brightness: Any, contrast: Any, saturation: Any, hue: Any) -> Steps:
    at.needs_white()
    given = {"brightness": brightness, "contrast": contrast, "saturation": saturation, "hue": hue}
    ranges: dict[str, Any] = {name: span(ends) for name, ends in given.items() if ends is not None}
    if not (at.pixels.is_float and ranges):
        return [ops.RandomColorAdjust(**ranges)]
    return [
        ops.RandomOrder([joined(_clipped(at, ops.RandomColorAdjust(**{k: v}))) for k, v in ranges.items()])
    ]


@rule("RandomPhotometricDistort")
def _random_photometric_distort(
    at: Translation, brightness: Any, contrast: Any, saturation: Any, hue: Any, p: float
) -> Steps:
    """On floats it is approximate."""
    if at.pixels.is_float:
        at.differs(None, "clips floats after each adjustment, and ours only after the last")
    return _clipped(at, ops.RandomPhotometricDistort(brightness, contrast, saturation, hue, p))


@rule("Grayscale")
def _grayscale(at: Translation, num_output_channels: int) -> Steps:
    return [ops.Grayscale(num_output_channels)]


@rule("RandomGrayscale")
def _random_grayscale(at: Translation, p: float) -> Steps:
    return [ops.RandomGrayscale(p)]


@rule("RGB")
def _rgb(at: Translation) -> Steps:
    return [ops.ToRgb()]


@rule("RandomChannelPermutation")
def _random_channel_permutation(at: Translation) -> Steps:
    return [ops.ChannelShuffle()]


@rule("RandomInvert")
def _random_invert(at: Translation, p: float) -> Steps:
    return [ops.RandomInvert(p, max_value=1 if at.pixels.is_float else None)]


@rule("RandomSolarize")
def _random_solarize(at: Translation, threshold: float, p: float) -> Steps:
    if at.pixels.is_float:
        return with_prob(p, [ops.Solarize(tidy(255 * threshold), max_value=1)])
    return with_prob(p, [ops.Solarize(math.ceil(threshold))] if threshold <= 255 else [])


@rule("RandomPosterize")
def _random_posterize(at: Translation, bits: int, p: float) -> Steps:
    """On floats it is approximate."""
    if at.pixels.is_float:
        at.differs(None, "puts the steps between levels of floats up to 1/255 lower than ours")
    return with_prob(p, [ops.Posterize(bits)])


@rule("RandomAutocontrast")
def _random_autocontrast(at: Translation, p: float) -> Steps:
    at.needs_white()
    return [ops.RandomAutoContrast(prob=p)]


@rule("RandomEqualize")
def _random_equalize(at: Translation, p: float) -> Steps:
    at.needs_white()
    return [ops.RandomEqualize(p, convention="pillow")]


@rule("RandomAdjustSharpness")
def _random_adjust_sharpness(at: Translation, sharpness_factor: float, p: float) -> Steps:
    return with_prob(p, _clipped(at, ops.AdjustSharpness(sharpness_factor)))


@rule("GaussianBlur")
def _gaussian_blur(at: Translation, kernel_size: Any, sigma: Any) -> Steps:
    return [ops.GaussianBlur(kernel_size[0] if len(set(kernel_size)) == 1 else kernel_size, uniform(sigma))]


@rule("GaussianNoise")
def _gaussian_noise(at: Translation, mean: float, sigma: float, clip: bool) -> Steps:
    """`clip=False` needs floats."""
    if not (clip or at.pixels.is_float):
        at.refuse("clip", "lets uint8 wrap around")
    return [ops.GaussianNoise(sigma, mean, clip=clip)]


@rule("JPEG")
def _jpeg(at: Translation, quality: Any) -> Steps:
    return [ops.JpegCompression(whole(quality))]


@rule("RandomErasing", ignores=["inplace"])
def random_erasing(at: Translation, p: float, scale: Any, ratio: Any, value: Any) -> Steps:
    """`value="random"` needs floats."""
    is_noise = value is None or isinstance(value, str)
    if is_noise and not at.pixels.is_float:
        at.refuse("value", "casts normal noise to uint8")
    wide = tidy(1 / ratio[1]), tidy(1 / ratio[0])  # Theirs is the height over the width.
    fill: Any = "random" if is_noise else fill_value(value)
    return [ops.RandomErasing(p, scale, wide, fill, log_ratio=True, is_hwc=True)]


# Policies


def _policy(at: Translation, interpolation: Any, fill: Any) -> dict[str, Any]:
    at.needs_white()
    return {"interpolation": warp_filter(at, interpolation), "fill_value": fills(at, fill)["fill_value"]}


@rule("AutoAugment", ignores=["policies"])
def _auto_augment(at: Translation, policy: str, interpolation: Any, fill: Any) -> Steps:
    options = _policy(at, interpolation, fill)
    return [ops.AutoAugment(AutoAugmentPolicy(policy), convention="torchvision", **options)]


@rule("RandAugment")
def _rand_augment(
    at: Translation, num_ops: int, magnitude: int, num_magnitude_bins: int, interpolation: Any, fill: Any
) -> Steps:
    options = _policy(at, interpolation, fill)
    return [ops.RandAugment(num_ops, magnitude, num_magnitude_bins, convention="torchvision", **options)]


@rule("TrivialAugmentWide")
def _trivial_augment_wide(at: Translation, num_magnitude_bins: int, interpolation: Any, fill: Any) -> Steps:
    options = _policy(at, interpolation, fill)
    return [ops.TrivialAugmentWide(num_magnitude_bins, convention="torchvision", **options)]


@rule("AugMix")
def _aug_mix(
    at: Translation,
    severity: int,
    mixture_width: int,
    chain_depth: int,
    alpha: float,
    all_ops: bool,
    interpolation: Any,
    fill: Any,
) -> Steps:
    depth, options = chain_depth if chain_depth > 0 else None, _policy(at, interpolation, fill)
    return [ops.AugMix(severity, mixture_width, depth, alpha, all_ops, **options)]
