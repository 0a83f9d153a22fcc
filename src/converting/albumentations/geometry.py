"""Albumentations' transforms that move pixels."""

from itertools import product
from typing import Any

from ... import ops
from ..._core import checks
from ..._core.enums import Border, Inter
from ..rules import Steps, fill_value, one_of, span, uniform, whole
from ..translation import Translation, choice
from .containers import has_boxes, has_keypoints
from .reading import LIBRARY

rule = LIBRARY.rule

# By OpenCV's numbers.
FILTERS = {
    1: Inter.BILINEAR,
    0: Inter.NEAREST,
    2: Inter.BICUBIC,
    3: Inter.AREA,
    5: Inter.BILINEAR,
    6: Inter.NEAREST_EXACT,
}
_BORDERS = {0: Border.CONSTANT, 1: Border.EDGE, 2: Border.SYMMETRIC, 4: Border.REFLECT}
_RESIZING = {"area_for_downscale": None}
_WARPING = {"mask_interpolation": 0}
_TURNING = _WARPING | {"rotate_method": "largest_box"}
_REMAPPING = ["keypoint_remapping_method"]


def _resizing(at: Translation, interpolation: int, mask_interpolation: int) -> Inter:
    at.mask_filters.add(at.pick("mask_interpolation", mask_interpolation, {0: FILTERS[0], 6: FILTERS[6]}))
    return at.pick("interpolation", interpolation, FILTERS)


def _border(at: Translation, border_mode: int, fill: Any, fill_mask: Any) -> dict[str, Any]:
    border = at.pick("border_mode", border_mode, _BORDERS)
    if border in (Border.REFLECT, Border.SYMMETRIC) and (has_boxes(at) or has_keypoints(at)):
        at.differs(
            "border_mode", "gives mirrored objects boxes and keypoints of their own, and ours does not"
        )
    if border is not Border.CONSTANT:
        return {"padding_mode": border}
    return {"fill_value": fill_value(fill), "mask_fill": fill_value(fill_mask or 0)}


# Flips and quarter turns


@rule("HorizontalFlip", "TimeReverse")
def _horizontal_flip(at: Translation) -> Steps:
    return [ops.HorizontalFlip()]


@rule("VerticalFlip")
def _vertical_flip(at: Translation) -> Steps:
    return [ops.VerticalFlip()]


@rule("Transpose")
def _transpose(at: Translation) -> Steps:
    return [ops.Transpose()]


@rule("RandomRotate90")
def _random_rotate_90(at: Translation) -> Steps:
    return [ops.RandomQuarterTurn()]


@rule("D4", "SquareSymmetry")
def _d4(at: Translation) -> Steps:
    return [ops.RandomSymmetry()]


# Sizes


@rule("Resize", only=_RESIZING)
def _resize(at: Translation, height: int, width: int, interpolation: int, mask_interpolation: int) -> Steps:
    """No transform takes `INTER_LANCZOS4`, or a `mask_interpolation` that blends."""
    return [ops.Resize((height, width), _resizing(at, interpolation, mask_interpolation))]


@rule("LongestMaxSize", only=_RESIZING)
def _longest_max_size(
    at: Translation, max_size: Any, max_size_hw: Any, interpolation: int, mask_interpolation: int
) -> Steps:
    size = max_size_hw if max_size is None else one_of(max_size)
    return [ops.ResizeToFit(size, _resizing(at, interpolation, mask_interpolation))]


@rule("SmallestMaxSize", only=_RESIZING)
def _smallest_max_size(
    at: Translation, max_size: Any, max_size_hw: Any, interpolation: int, mask_interpolation: int
) -> Steps:
    kernel = _resizing(at, interpolation, mask_interpolation)
    if max_size is None:
        return [ops.ResizeToFit(max_size_hw, kernel, cover=True)]
    return [ops.ResizeToFit(None, kernel, shorter=one_of(max_size))]


@rule("RandomScale", only=_RESIZING)
def _random_scale(at: Translation, scale_limit: Any, interpolation: int, mask_interpolation: int) -> Steps:
    kernel = _resizing(at, interpolation, mask_interpolation)
    return [ops.ResizeToFit(None, kernel, scale=uniform(scale_limit, shift=1), rounding="down")]


@rule("Pad")
def _pad(at: Translation, padding: Any, border_mode: int, fill: Any, fill_mask: Any) -> Steps:
    """No transform takes `BORDER_WRAP`. With boxes or keypoints, any mirroring border is approximate."""
    return [ops.Pad(padding, **_border(at, border_mode, fill, fill_mask))]


@rule("PadIfNeeded", ignores=["padding"])
def _pad_if_needed(
    at: Translation,
    min_height: Any,
    min_width: Any,
    pad_height_divisor: Any,
    pad_width_divisor: Any,
    position: str,
    border_mode: int,
    fill: Any,
    fill_mask: Any,
) -> Steps:
    size = (min_height or 1, min_width or 1) if min_height or min_width else None
    multiple = (
        (pad_height_divisor or 1, pad_width_divisor or 1) if pad_height_divisor or pad_width_divisor else 1
    )
    border = _border(at, border_mode, fill, fill_mask)
    return [ops.PadIfSmaller(size, multiple=multiple, position=position, **border)]


# Crops


@rule("RandomCrop", "CenterCrop")
def _fixed_size_crop(
    at: Translation,
    height: int,
    width: int,
    pad_if_needed: bool,
    pad_position: str,
    border_mode: int,
    fill: Any,
    fill_mask: Any,
) -> Steps:
    size = height, width
    crop = ops.RandomCrop(size) if at.source.name == "RandomCrop" else ops.CenterCrop(size)
    if not pad_if_needed:
        return [crop]
    return [ops.PadIfSmaller(size, position=pad_position, **_border(at, border_mode, fill, fill_mask)), crop]


@rule("Crop", only={"pad_if_needed": False}, ignores=["pad_position", "border_mode", "fill", "fill_mask"])
def _crop(at: Translation, x_min: int, y_min: int, x_max: int, y_max: int) -> Steps:
    return [ops.Crop((y_min, x_min), (y_max - y_min, x_max - x_min))]


@rule("RandomResizedCrop", only=_RESIZING)
def _random_resized_crop(
    at: Translation, size: Any, scale: Any, ratio: Any, interpolation: int, mask_interpolation: int
) -> Steps:
    kernel = _resizing(at, interpolation, mask_interpolation)
    return [ops.RandomResizedCrop(size, scale, ratio, kernel, convention="torchvision")]


@rule("RandomSizedCrop", only=_RESIZING)
def _random_sized_crop(
    at: Translation,
    min_max_height: Any,
    size: Any,
    w2h_ratio: float,
    interpolation: int,
    mask_interpolation: int,
) -> Steps:
    kernel = _resizing(at, interpolation, mask_interpolation)
    return [ops.RandomSizedCrop(min_max_height, ratio=w2h_ratio, size=size, interpolation=kernel)]


@rule("BBoxSafeRandomCrop")
def _bbox_safe_random_crop(at: Translation, erosion_rate: float) -> Steps:
    return [ops.RandomBoxSafeCrop(None, erosion_rate)]


@rule("RandomSizedBBoxSafeCrop")
def _random_sized_bbox_safe_crop(
    at: Translation, height: int, width: int, erosion_rate: float, interpolation: int, mask_interpolation: int
) -> Steps:
    kernel = _resizing(at, interpolation, mask_interpolation)
    return [ops.RandomBoxSafeCrop((height, width), erosion_rate, kernel)]


@rule("CropNonEmptyMaskIfExists", only={"ignore_channels": None})
def _crop_non_empty_mask(at: Translation, height: int, width: int, ignore_values: Any = None) -> Steps:
    return [ops.RandomForegroundCrop((height, width), (0, *(ignore_values or ())))]


# Warps


@rule("Rotate", only=_TURNING | {"crop_border": False})
def _rotate(
    at: Translation, limit: Any, interpolation: int, border_mode: int, fill: Any, fill_mask: Any
) -> Steps:
    kernel = at.pick("interpolation", interpolation, FILTERS)
    return [ops.RandomRotation(span(limit), kernel, **_border(at, border_mode, fill, fill_mask))]


def _both_axes(ranges: Any) -> tuple[float, ...] | None:
    ends = (*span(ranges["x"]), *span(ranges["y"])) if ranges else ()
    return ends if any(ends) else None


@rule("Affine", only=_TURNING | {"fit_output": False})
def _affine(
    at: Translation,
    scale: Any,
    translate_percent: Any,
    translate_px: Any,
    rotate: Any,
    shear: Any,
    keep_ratio: bool,
    balanced_scale: bool,
    interpolation: int,
    border_mode: int,
    fill: Any,
    fill_mask: Any,
) -> Steps:
    options = _border(at, border_mode, fill, fill_mask)
    options.update(resample=at.pick("interpolation", interpolation, FILTERS), convention="albumentations")

    def warp(*zooms: tuple[float, float]) -> ops.Transform:
        if _both_axes(translate_px) is None:
            ends = sum(zooms, ()) if set(zooms) != {(1, 1)} else None
            shifts = None if translate_px else _both_axes(translate_percent)
            return ops.RandomAffine(span(rotate), shifts, ends, _both_axes(shear), **options)
        shift, slant = [whole(translate_px[axis]) for axis in "xy"], [uniform(shear[axis]) for axis in "xy"]
        zoom = uniform(zooms[0]) if keep_ratio else tuple(map(uniform, zooms))
        return ops.Affine(uniform(rotate), shift, zoom, slant, in_pixels=True, **options)

    ranges = [span(scale[axis]) for axis in ("x" if keep_ratio else "xy")]
    parts = [_either_side_of_one(*ends) if balanced_scale else [ends] for ends in ranges]
    return choice([warp(*zooms) for zooms in product(*parts)])


def _either_side_of_one(low: float, high: float) -> list[tuple[float, float]]:
    return [(low, 1.0)] * (low < 1) + [(1.0, high)] * (high > 1) or [(1.0, 1.0)]


@rule(
    "ShiftScaleRotate",
    only=_TURNING | {"fit_output": False, "keep_ratio": False, "balanced_scale": False},
    ignores=["scale", "translate_percent", "translate_px", "rotate", "shear"],
)
def _shift_scale_rotate(
    at: Translation,
    shift_limit_x: Any,
    shift_limit_y: Any,
    scale_limit: Any,
    rotate_limit: Any,
    interpolation: int,
    border_mode: int,
    fill: Any,
    fill_mask: Any,
) -> Steps:
    shifts, zooms = (*span(shift_limit_x), *span(shift_limit_y)), span(scale_limit, shift=1) * 2
    kernel, border = (
        at.pick("interpolation", interpolation, FILTERS),
        _border(at, border_mode, fill, fill_mask),
    )
    return [
        ops.RandomAffine(
            span(rotate_limit), shifts, zooms, None, kernel, convention="albumentations", **border
        )
    ]


@rule("Perspective", only=_WARPING | {"keep_size": True, "fit_output": False})
def _perspective(
    at: Translation, scale: Any, interpolation: int, border_mode: int, fill: Any, fill_mask: Any
) -> Steps:
    return [
        ops.RandomPerspective(
            uniform(scale), 1, **_remapping(at, interpolation, border_mode, fill, fill_mask)
        )
    ]


def _remapping(
    at: Translation, interpolation: int, border_mode: int, fill: Any, fill_mask: Any
) -> dict[str, Any]:
    kernel = at.pick("interpolation", interpolation, FILTERS)
    if fill and not checks.is_sequence(
        fill
    ):  # These hand it to OpenCV, which then fills only the first channel.
        fill = (fill, 0, 0)
    return {
        "interpolation": kernel,
        "convention": "albumentations",
        **_border(at, border_mode, fill, fill_mask),
    }


@rule("ElasticTransform", only=_WARPING, ignores=_REMAPPING)
def _elastic_transform(
    at: Translation,
    alpha: float,
    sigma: float,
    approximate: bool,
    same_dxdy: bool,
    noise_distribution: str,
    interpolation: int,
    border_mode: int = 0,
    fill: Any = 0,
    fill_mask: Any = 0,
) -> Steps:
    noise = at.pick("noise_distribution", noise_distribution, {"gaussian": "normal", "uniform": "uniform"})
    options = _remapping(at, interpolation, border_mode, fill, fill_mask)
    size = 17 if approximate else None
    return [ops.RandomElastic(alpha, sigma, noise=noise, same_field=same_dxdy, kernel_size=size, **options)]


@rule("GridDistortion", only=_WARPING, ignores=_REMAPPING)
def _grid_distortion(
    at: Translation,
    num_steps: int,
    distort_limit: Any,
    normalized: bool,
    interpolation: int,
    border_mode: int = 0,
    fill: Any = 0,
    fill_mask: Any = 0,
) -> Steps:
    options = _remapping(at, interpolation, border_mode, fill, fill_mask)
    return [ops.RandomGridDistortion(num_steps, span(distort_limit), normalized=normalized, **options)]


@rule("OpticalDistortion", only=_WARPING, ignores=_REMAPPING)
def _optical_distortion(
    at: Translation,
    distort_limit: Any,
    mode: str,
    interpolation: int,
    border_mode: int = 0,
    fill: Any = 0,
    fill_mask: Any = 0,
) -> Steps:
    options = _remapping(at, interpolation, border_mode, fill, fill_mask)
    return [ops.LensDistortion(uniform(distort_limit), model=mode, **options)]
