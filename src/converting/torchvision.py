"""Rules for torchvision's transforms. Where v1 and v2 share a name, they share the rule."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from .. import ops
from .._core.enums import AutoAugmentPolicy, Border, Inter
from ..random import Integers
from .rules import (
    Foreign,
    Library,
    Steps,
    attributes,
    fill_value,
    one_of,
    per_channel,
    span,
    tidy,
    uniform,
    whole,
)
from .translation import Pixels, Translation, choice, joined, with_prob

LIBRARY = Library("torchvision")
rule = LIBRARY.rule

BORDERS = {border.value: border for border in Border}
_FILTERS = {
    "bilinear": Inter.BILINEAR,
    "bicubic": Inter.BICUBIC,
    "nearest": Inter.NEAREST,
    "nearest-exact": Inter.NEAREST_EXACT,
    "lanczos": Inter.ANTIALIAS,
}
_WARP_FILTERS = {name: _FILTERS[name] for name in ("bilinear", "bicubic", "nearest")}
_PILLOW_FILTERS = {0: "nearest", 1: "lanczos", 2: "bilinear", 3: "bicubic"}
_DTYPES = {f"torch.{name}": name for name in ("float32", "float16", "float64", "uint8")}
# What the first of these steps in a pipeline tells of the pipeline's input.
_TELLING = {
    **dict.fromkeys(["ToTensor", "PILToTensor", "MaybeToTensor", "MaybePILToTensor", "ToNumpy"], "pil"),
    **dict.fromkeys(["ToImage", "ToPILImage", "ImageClassification", "SemanticSegmentation"], None),
    **dict.fromkeys(["ToDtype", "ConvertImageDtype", "GaussianNoise", "RandomErasing"], "tensor"),
    **dict.fromkeys(["Normalize", "LinearTransformation"], "floats"),
}


def describe(item: Any) -> Foreign:
    kind, settings = type(item), attributes(item)
    settings.pop("training", None)
    members = dict(getattr(item, "_modules", {}))
    if kind.__name__ == "Sequential":
        members = {"transforms": tuple(members.values())}
    hooks = [*getattr(item, "_forward_hooks", ()), *getattr(item, "_forward_pre_hooks", ())]
    settings |= members | ({"hooks": len(hooks)} if hooks else {})
    known = kind.__module__.startswith(("torchvision.transforms", "torch.nn.modules.container"))
    prefix = "v2." if ".v2." in kind.__module__ else ""
    return Foreign(LIBRARY if known else None, kind.__name__, settings, prefix=prefix)


def first_pixels(source: Foreign, describe: Callable[[Any], Foreign], pixels: Pixels) -> Pixels:
    """PIL images and tensors are resized differently, so find which of them the pipeline was written for."""

    def names(source: Foreign) -> Iterator[str]:
        yield source.name
        if source.library is LIBRARY:
            for member in source.settings.get("transforms", ()):
                yield from names(describe(member))

    told = next((_TELLING[name] for name in names(source) if name in _TELLING), None)
    if told == "floats":
        return Pixels("float32", "tensor")
    return pixels._replace(form="tensor" if told == "tensor" else "pil" if told else None)


def resizing(at: Translation, interpolation: Any, antialias: bool | None = True) -> dict[str, Any]:
    """Pillow always antialiases, and its nearest pixel is the one under the centre."""
    kernel = at.pick("interpolation", _PILLOW_FILTERS.get(interpolation, interpolation), _FILTERS)
    if at.source.prefix:
        at.mask_filters.add(kernel if kernel is Inter.NEAREST_EXACT else Inter.NEAREST)
    if kernel is Inter.NEAREST and at.pixels.form != "tensor":
        kernel = Inter.NEAREST_EXACT
    widens = kernel in (Inter.BILINEAR, Inter.BICUBIC) and (at.pixels.form == "pil" or bool(antialias))
    return {"interpolation": kernel, "antialias": widens}


def warp_filter(at: Translation, interpolation: Any) -> Inter:
    return at.pick("interpolation", _PILLOW_FILTERS.get(interpolation, interpolation), _WARP_FILTERS)


def _for_image(at: Translation, table: Mapping[Any, Any]) -> Any:
    """From a dict by type of input, as v2 takes for fills and dtypes."""
    entries = _by_type(table)
    kinds = {"pil": ["PIL.Image"], "tensor": ["torchvision.Image", "torch.Tensor"]}
    wanted = kinds.get(at.pixels.form or "", kinds["tensor"] + kinds["pil"])
    return next((entries[kind] for kind in (*wanted, "others") if kind in entries), None)


def _by_type(table: Mapping[Any, Any]) -> dict[str, Any]:
    return {
        kind if isinstance(kind, str) else f"{kind.__module__.partition('.')[0]}.{kind.__name__}": value
        for kind, value in table.items()
    }


def _fills(at: Translation, fill: Any) -> dict[str, Any]:
    """In v2 a single number fills the masks too."""
    for_mask = fill
    if isinstance(fill, Mapping):
        entries = _by_type(fill)
        fill, for_mask = _for_image(at, fill), entries.get("torchvision.Mask", entries.get("others"))
    for_mask = fill_value(for_mask or 0) if at.source.prefix else 0
    return {"fill_value": fill_value(fill or 0), "mask_fill": 0 if isinstance(for_mask, tuple) else for_mask}


def _size(size: Any) -> Any:
    return size[0] if isinstance(size, tuple) and len(size) == 1 else size


def _clipped(at: Translation, step: ops.Transform) -> Steps:
    """Our adjustments leave floats unclipped; with its defaults, `BrightnessContrast` only clips."""
    at.needs_white()
    return [step, ops.BrightnessContrast()] if at.pixels.is_float else [step]


# Containers


@rule("Compose", "Sequential")
def _compose(at: Translation, transforms: Any) -> Steps:
    return at.in_order(transforms)


@rule("RandomApply")
def _random_apply(at: Translation, transforms: Any, p: float) -> Steps:
    return at.sometimes(p, lambda: at.in_order(transforms))


@rule("RandomChoice")
def _random_choice(at: Translation, transforms: Any, p: Any) -> Steps:
    return choice(at.branches(transforms), p)


@rule("RandomOrder")
def _random_order(at: Translation, transforms: Any) -> Steps:
    return [ops.RandomOrder(at.branches(transforms))]


@rule("Identity", "ToPureTensor")
def _identity(at: Translation) -> Steps:
    return []


# Dtypes and layouts


@rule("ToTensor")
def to_tensor(at: Translation) -> Steps:
    if at.pixels.form == "tensor":
        return []
    at.becomes(form="tensor")
    return _convert_image_dtype(at, "torch.float32")


@rule("PILToTensor", "ToImage")
def pil_to_tensor(at: Translation) -> Steps:
    at.becomes(form="tensor")
    return []


@rule("ToPILImage", only={"mode": None})
def _to_pil_image(at: Translation) -> Steps:
    at.needs_white()
    at.becomes(form="pil")
    return _convert_image_dtype(at, "torch.uint8")


@rule("ConvertImageDtype")
def _convert_image_dtype(at: Translation, dtype: Any) -> Steps:
    before, name = at.pixels.dtype, at.pick("dtype", str(dtype), _DTYPES)
    at.becomes(dtype=name)
    return [] if name == before else [ops.ConvertImageDtype(name)]


@rule("ToDtype")
def to_dtype(at: Translation, dtype: Any, scale: bool = False) -> Steps:
    """A dtype for masks or boxes, which keep theirs here."""
    if isinstance(dtype, Mapping):
        others = {k: v for k, v in _by_type(dtype).items() if not k.endswith(("Image", "Tensor", "Video"))}
        if any(value is not None for value in others.values()):
            at.differs("dtype", "also casts targets other than the image, which keep their dtype here")
        dtype = _for_image(at, dtype)
    if dtype is None or at.pixels.form == "pil":
        return []
    if scale:
        return _convert_image_dtype(at, dtype)
    before, name = at.pixels, at.pick("dtype", str(dtype), _DTYPES)
    at.becomes(dtype=name, has_white=before.has_white and before.is_float == ("float" in name))
    return [] if name == before.dtype else [ops.ToType(name)]


@rule("Normalize", ignores=["inplace"])
def _normalize(at: Translation, mean: Any, std: Any) -> Steps:
    if not at.pixels.is_float:
        at.refuse(None, "needs floats, and would get uint8")
    means, spreads = per_channel(mean), per_channel(std)
    count = max(len(means), len(spreads))
    step = ops.Normalize(means * (count // len(means)), spreads * (count // len(spreads)))
    at.becomes(has_white=False)
    return [step, ops.ToType(at.pixels.dtype)] if at.pixels.dtype in ("float16", "float64") else [step]


@rule("LinearTransformation")
def _linear_transformation(at: Translation, transformation_matrix: Any, mean_vector: Any) -> Steps:
    """Any step after it."""
    at.last_steps = [ops.LinearTransformation(transformation_matrix, mean_vector)]
    return []


@rule("ImageClassification", "SemanticSegmentation")
def _preset(
    at: Translation,
    resize_size: Any,
    mean: Any,
    std: Any,
    interpolation: Any,
    antialias: Any,
    crop_size: Any = None,
) -> Steps:
    steps = _resize(at, resize_size, interpolation, None, antialias) if resize_size else []
    steps += _center_crop(at, crop_size) if crop_size else []
    return steps + _object_detection(at) + _normalize(at, mean, std)


@rule("ObjectDetection")
def _object_detection(at: Translation) -> Steps:
    return pil_to_tensor(at) + _convert_image_dtype(at, "torch.float32")


# Sizes and crops


@rule("Resize")
def _resize(at: Translation, size: Any, interpolation: Any, max_size: Any, antialias: Any) -> Steps:
    """The filters `BOX` and `HAMMING`, here and in every other resize."""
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
def _center_crop(at: Translation, size: Any) -> Steps:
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
    if at.source.prefix and padding:
        left, right, top, bottom = padding
        padding = left if len(set(padding)) == 1 else (left, top, right, bottom)
    border = at.pick("padding_mode", padding_mode, BORDERS)
    return [ops.RandomCrop(size, _size(padding), pad_if_needed, padding_mode=border, **_fills(at, fill))]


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
    """Negative padding."""
    border = at.pick("padding_mode", padding_mode, BORDERS)
    return [ops.Pad(_size(padding), padding_mode=border, **_fills(at, fill))]


@rule("RandomZoomOut")
def _random_zoom_out(at: Translation, fill: Any, side_range: Any, p: float) -> Steps:
    return with_prob(p, [ops.RandomZoomOut(side_range, **_fills(at, fill))])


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
    """`expand=True`, which is approximate."""
    if expand:
        at.differs("expand", "gives sides up to two pixels longer than ours")
    kernel = warp_filter(at, interpolation)
    return [ops.RandomRotation(span(degrees), kernel, expand, _center(center), **_fills(at, fill))]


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
    options = {"center": _center(center), "convention": "torchvision", **_fills(at, fill)}
    return [ops.RandomAffine(span(degrees), shifts, scale, shear, warp_filter(at, interpolation), **options)]


@rule("RandomPerspective")
def _random_perspective(
    at: Translation, distortion_scale: float, p: float, interpolation: Any, fill: Any
) -> Steps:
    return [ops.RandomPerspective(distortion_scale, p, warp_filter(at, interpolation), **_fills(at, fill))]


@rule("ElasticTransform")
def _elastic_transform(at: Translation, alpha: Any, sigma: Any, interpolation: Any, fill: Any) -> Steps:
    """Two different values of `sigma`."""
    if sigma[0] != sigma[1]:
        at.refuse("sigma", "must be the same on both axes")
    pixels = alpha[0] / 2 if alpha[0] == alpha[1] else (alpha[0] / 2, alpha[1] / 2)
    kernel = warp_filter(at, interpolation)
    return [ops.RandomElastic(pixels, sigma[0], interpolation=kernel, **_fills(at, fill))]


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
    """`clip=False` on uint8."""
    if not (clip or at.pixels.is_float):
        at.refuse("clip", "lets uint8 wrap around")
    return [ops.GaussianNoise(sigma, mean, clip=clip)]


@rule("JPEG")
def _jpeg(at: Translation, quality: Any) -> Steps:
    return [ops.JpegCompression(whole(quality))]


@rule("RandomErasing", ignores=["inplace"])
def random_erasing(at: Translation, p: float, scale: Any, ratio: Any, value: Any) -> Steps:
    """`value="random"` on uint8."""
    is_noise = value is None or isinstance(value, str)
    if is_noise and not at.pixels.is_float:
        at.refuse("value", "casts normal noise to uint8")
    wide = tidy(1 / ratio[1]), tidy(1 / ratio[0])  # Theirs is the height over the width.
    fill = "random" if is_noise else fill_value(value)
    return [ops.RandomErasing(p, scale, wide, fill, log_ratio=True, is_hwc=True)]


# Policies


def _policy(at: Translation, interpolation: Any, fill: Any) -> dict[str, Any]:
    at.needs_white()
    return {"interpolation": warp_filter(at, interpolation), "fill_value": _fills(at, fill)["fill_value"]}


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


# Boxes


@rule("SanitizeBoundingBoxes")
def _sanitize_bounding_boxes(
    at: Translation, min_size: float, labels_getter: Any, min_area: float = 1
) -> Steps:
    """A function as `labels_getter` is not called: every entry with a row for each box is filtered."""
    return [ops.DropInvalidBoxes(min_size, min_area=min_area, inclusive=True)]


@rule("ClampBoundingBoxes")
def _clamp_bounding_boxes(at: Translation, clamping_mode: Any = "auto") -> Steps:
    """Any geometric op clips the boxes, even one that moves nothing."""
    return [] if clamping_mode is None else [ops.Pad(0)]


@rule("ConvertBoundingBoxFormat")
def _convert_bounding_box_format(at: Translation, format: str) -> Steps:
    """Any format but XYXY. Call `F.convert_boxes` on the result."""
    if format.upper() != "XYXY":
        at.differs("format", "is left out: boxes stay x1, y1, x2, y2, and F.convert_boxes converts them")
    return []
