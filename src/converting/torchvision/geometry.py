"""torchvision's transforms that move pixels, and those for boxes."""

from typing import Any

from ... import ops
from ...random import Integers
from ..rules import Steps, one_of, span, uniform
from ..translation import Translation, with_prob
from .reading import BORDERS, LIBRARY, fills, resizing, warp_filter

rule = LIBRARY.rule


def _size(size: Any) -> Any:
    return size[0] if isinstance(size, tuple) and len(size) == 1 else size


# Sizes and crops


@rule("Resize")
def resize(at: Translation, size: Any, interpolation: Any, max_size: Any, antialias: Any) -> Steps:
    """No resize takes the filters `BOX` and `HAMMING`."""
    return [ops.Resize(_size(size), max_size=max_size, **resizing(at, interpolation, antialias))]


@rule("RandomResize")
def _random_resize(
    at: Translation, min_size: int, max_size: int, interpolation: Any, antialias: Any
) -> Steps:
    return [ops.Resize(Integers(min_size, max_size), **resizing(at, interpolation, antialias))]


@rule("RandomShortestSize")
def _random_shortest_size(
    at: Translation, min_size: Any, max_size: Any, interpolation: Any, antialias: Any
) -> Steps:
    options = resizing(at, interpolation, antialias)
    return [ops.ResizeToFit(max_size, shorter=one_of(min_size), rounding="down", **options)]


@rule("ScaleJitter")
def _scale_jitter(
    at: Translation, target_size: Any, scale_range: Any, interpolation: Any, antialias: Any
) -> Steps:
    options = resizing(at, interpolation, antialias)
    return [ops.ResizeToFit(target_size[::-1], scale=uniform(scale_range), rounding="down", **options)]


@rule("CenterCrop")
def center_crop(at: Translation, size: Any) -> Steps:
    return [ops.CenterCrop(_size(size), convention="torchvision")]


@rule("FiveCrop")
def _five_crop(at: Translation, size: Any) -> Steps:
    return [ops.FiveCrop(size, convention="torchvision")]


@rule("TenCrop")
def _ten_crop(at: Translation, size: Any, vertical_flip: bool) -> Steps:
    return [ops.TenCrop(size, vertical_flip, convention="torchvision")]


@rule("RandomCrop")
def _random_crop(
    at: Translation, size: Any, padding: Any, pad_if_needed: bool, fill: Any, padding_mode: str
) -> Steps:
    if at.source.is_v2 and padding:
        left, right, top, bottom = padding
        padding = left if len(set(padding)) == 1 else (left, top, right, bottom)
    border = at.pick("padding_mode", padding_mode, BORDERS)
    return [ops.RandomCrop(size, _size(padding), pad_if_needed, padding_mode=border, **fills(at, fill))]


@rule("RandomResizedCrop")
def random_resized_crop(
    at: Translation, size: Any, scale: Any, ratio: Any, interpolation: Any, antialias: Any = True
) -> Steps:
    options = resizing(at, interpolation, antialias)
    return [ops.RandomResizedCrop(size, scale, ratio, convention="torchvision", **options)]


@rule("RandomIoUCrop")
def _random_iou_crop(
    at: Translation,
    min_scale: float,
    max_scale: float,
    min_aspect_ratio: float,
    max_aspect_ratio: float,
    options: Any,
    trials: int,
) -> Steps:
    return [ops.RandomIoUCrop((min_scale, max_scale), (min_aspect_ratio, max_aspect_ratio), options, trials)]


@rule("Pad")
def _pad(at: Translation, padding: Any, fill: Any, padding_mode: str) -> Steps:
    """No negative padding."""
    border = at.pick("padding_mode", padding_mode, BORDERS)
    return [ops.Pad(_size(padding), padding_mode=border, **fills(at, fill))]


@rule("RandomZoomOut")
def _random_zoom_out(at: Translation, fill: Any, side_range: Any, p: float) -> Steps:
    return with_prob(p, [ops.RandomZoomOut(side_range, **fills(at, fill))])


# Flips and warps


@rule("RandomHorizontalFlip")
def _random_horizontal_flip(at: Translation, p: float) -> Steps:
    return [ops.RandomHorizontalFlip(p)]


@rule("RandomVerticalFlip")
def _random_vertical_flip(at: Translation, p: float) -> Steps:
    return [ops.RandomVerticalFlip(p)]


def _center(center: Any) -> Any:
    """Theirs counts from the image's corner, and ours from the middle of the first pixel."""
    return center and tuple(x - 0.5 for x in center)


@rule("RandomRotation")
def _random_rotation(
    at: Translation, degrees: Any, interpolation: Any, expand: bool, center: Any, fill: Any
) -> Steps:
    """`expand=True` is approximate."""
    if expand:
        at.differs("expand", "gives sides up to two pixels longer than ours")
    kernel = warp_filter(at, interpolation)
    return [ops.RandomRotation(span(degrees), kernel, expand, _center(center), **fills(at, fill))]


@rule("RandomAffine")
def _random_affine(
    at: Translation,
    degrees: Any,
    translate: Any,
    scale: Any,
    shear: Any,
    interpolation: Any,
    fill: Any,
    center: Any,
) -> Steps:
    shifts = translate and (-translate[0], translate[0], -translate[1], translate[1])
    options = {"center": _center(center), "convention": "torchvision", **fills(at, fill)}
    return [ops.RandomAffine(span(degrees), shifts, scale, shear, warp_filter(at, interpolation), **options)]


@rule("RandomPerspective")
def _random_perspective(
    at: Translation, distortion_scale: float, p: float, interpolation: Any, fill: Any
) -> Steps:
    return [ops.RandomPerspective(distortion_scale, p, warp_filter(at, interpolation), **fills(at, fill))]


@rule("ElasticTransform")
def _elastic_transform(at: Translation, alpha: Any, sigma: Any, interpolation: Any, fill: Any) -> Steps:
    """One `sigma` for both axes."""
    if sigma[0] != sigma[1]:
        at.refuse("sigma", "must be the same on both axes")
    pixels = alpha[0] / 2 if alpha[0] == alpha[1] else (alpha[0] / 2, alpha[1] / 2)
    kernel = warp_filter(at, interpolation)
    return [ops.RandomElastic(pixels, sigma[0], interpolation=kernel, **fills(at, fill))]


# Boxes


@rule("SanitizeBoundingBoxes")
def _sanitize_bounding_boxes(
    at: Translation, min_size: float, labels_getter: Any, min_area: float = 1
) -> Steps:
    """A function as `labels_getter` is not called: every entry with a row for each box is filtered."""
    return [ops.DropInvalidBoxes(min_size, min_area=min_area, inclusive=True)]


@rule("ClampBoundingBoxes")
def _clamp_bounding_boxes(at: Translation, clamping_mode: Any = "auto") -> Steps:
    # Any geometric op clips the boxes, even one that moves nothing.
    return [] if clamping_mode is None else [ops.Pad(0)]


@rule("ConvertBoundingBoxFormat")
def _convert_bounding_box_format(at: Translation, format: str) -> Steps:
    """Any format but XYXY is approximate: it is left out."""
    if format.upper() != "XYXY":
        at.differs("format", "is left out: boxes stay x1, y1, x2, y2, and F.convert_boxes converts them")
    return []
