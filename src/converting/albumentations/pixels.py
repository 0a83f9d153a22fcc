"""Albumentations' transforms that leave pixels where they are."""

import math
from typing import Any

from ... import ops
from ..._core import checks
from ...random import Integers, Uniform
from ...targets import Keypoints
from ..rules import Steps, fill_value, one_of, per_channel, span, uniform, whole
from ..torchvision.pixels import color_jitter
from ..translation import Translation
from .containers import has_boxes
from .geometry import FILTERS
from .reading import LIBRARY

rule = LIBRARY.rule

_HUE_STEPS = 180  # OpenCV keeps the hue of bytes in steps of two degrees.
_LARGEST_KERNEL = 4095
_WHOLE_SIDE = (2**24, 2**24)


# Dtypes and layouts


@rule("Normalize", ignores=["mean_np", "denominator"])
def _normalize(at: Translation, mean: Any, std: Any, max_pixel_value: Any, normalization: str) -> Steps:
    """Not by minimum and maximum. `image` and `image_per_channel` are approximate."""
    at.becomes(dtype="float32", has_white=False)
    if normalization == "standard":
        means, spreads = per_channel(mean, max_pixel_value), per_channel(std, max_pixel_value)
        count = max(len(means), len(spreads))
        return [ops.Normalize(means * (count // len(means)), spreads * (count // len(spreads)))]
    axis = at.pick("normalization", normalization, {"image": None, "image_per_channel": (0, 1)})
    if normalization in ("image", "image_per_channel"):
        at.differs("normalization", "clips at 20 deviations, and ours does not")
    return [ops.Standardize(axis)]


@rule("ToFloat")
def _to_float(at: Translation, max_value: Any) -> Steps:
    was_float = at.pixels.is_float
    at.becomes(dtype="float32", has_white=at.pixels.has_white and (was_float or max_value in (None, 255)))
    if was_float:
        return []
    return [ops.ConvertImageDtype() if max_value is None else ops.Rescale(1 / max_value, 0)]


@rule("FromFloat", only={"dtype": "uint8", "max_value": 255})
def _from_float(at: Translation) -> Steps:
    at.becomes(dtype="uint8", has_white=True)
    return [ops.ConvertImageDtype("uint8")]


@rule("ToTensorV2")
def _to_tensor(at: Translation, transpose_mask: bool) -> Steps:
    """`transpose_mask=True` is approximate."""
    if transpose_mask:
        at.differs("transpose_mask", "moves the channels of masks, which stay last here")
    at.becomes(form="tensor")
    return []


# Tones


@rule("RandomBrightnessContrast", only={"ensure_safe_range": False})
def _random_brightness_contrast(
    at: Translation, brightness_limit: Any, contrast_limit: Any, brightness_by_max: bool
) -> Steps:
    at.needs_white()
    brightness, contrast = uniform(brightness_limit), uniform(contrast_limit, shift=1)
    return [ops.BrightnessContrast(brightness, contrast, by_mean=not brightness_by_max)]


@rule("ColorJitter", ignores=["transforms"])
def _color_jitter(at: Translation, brightness: Any, contrast: Any, saturation: Any, hue: Any) -> Steps:
    return color_jitter(
        at, brightness, contrast, saturation, _hue(hue, _HUE_STEPS) if not at.pixels.is_float else hue
    )


def _hue(ends: Any, steps_per_unit: float) -> tuple[float, float]:
    """In turns. They round a shift down to a whole step, which on average takes half a step off."""
    low, high = span(ends, steps_per_unit)
    if low == high or high - low >= _HUE_STEPS:
        return span((math.floor(low), math.floor(high)), 1 / _HUE_STEPS)
    return span((max(low - 0.5, -_HUE_STEPS / 2), high - 0.5), 1 / _HUE_STEPS)


@rule("HueSaturationValue")
def _hue_saturation_value(
    at: Translation, hue_shift_limit: Any, sat_shift_limit: Any, val_shift_limit: Any
) -> Steps:
    at.needs_white()
    saturation, value = uniform(sat_shift_limit, 1 / 255), uniform(val_shift_limit, 1 / 255)
    return [ops.ShiftHsv(uniform(_hue(hue_shift_limit, 1)), saturation, value)]


@rule(
    "RGBShift",
    only={"noise_type": "uniform", "spatial_mode": "constant"},
    ignores=["noise_params", "approximation"],
)
def _rgb_shift(at: Translation, r_shift_limit: Any, g_shift_limit: Any, b_shift_limit: Any) -> Steps:
    at.needs_white()
    # Limits within 1 are shares of white, and any others are in bytes.
    limits = r_shift_limit, g_shift_limit, b_shift_limit
    return [ops.ShiftRgb(*(uniform(ends, 1 / 255 if max(map(abs, ends)) > 1 else 1) for ends in limits))]


@rule("RandomGamma")
def _random_gamma(at: Translation, gamma_limit: Any) -> Steps:
    at.needs_white()
    return [ops.AdjustGamma(uniform(gamma_limit, 1 / 100))]


@rule("InvertImg")
def _invert_img(at: Translation) -> Steps:
    return [ops.Invert(max_value=1 if at.pixels.is_float else None)]


@rule("Solarize")
def _solarize(at: Translation, threshold_range: Any) -> Steps:
    at.needs_white()
    return [ops.Solarize(uniform(threshold_range, 255), max_value=1 if at.pixels.is_float else None)]


@rule("Posterize")
def _posterize(at: Translation, num_bits: Any) -> Steps:
    """The same bits for all channels."""
    at.needs_white()
    if isinstance(num_bits[0], tuple):
        at.refuse("num_bits", "must be the same for all channels")
        return []
    return [ops.Posterize(whole(num_bits))]


@rule("Equalize", only={"mode": "cv", "by_channels": True, "mask": None}, ignores=["mask_params"])
def _equalize(at: Translation) -> Steps:
    at.needs_white()
    return [ops.Equalize()]


@rule("AutoContrast", only={"method": "pil", "cutoff": 0, "ignore": None})
def _auto_contrast(at: Translation) -> Steps:
    at.needs_white()
    return [ops.AutoContrast()]


@rule("CLAHE")
def _clahe(at: Translation, clip_limit: Any, tile_grid_size: Any) -> Steps:
    at.needs_white()
    return [ops.Clahe(uniform(clip_limit), tile_grid_size[::-1])]


# Channels


@rule("ToGray", only={"method": "weighted_average"})
def _to_gray(at: Translation, num_output_channels: int) -> Steps:
    """1 or 3 channels."""
    return [ops.RandomGrayscale(1) if num_output_channels == 3 else ops.Grayscale(num_output_channels)]


@rule("ToRGB", only={"num_output_channels": 3})
def _to_rgb(at: Translation) -> Steps:
    return [ops.ToRgb()]


@rule("ChannelShuffle")
def _channel_shuffle(at: Translation) -> Steps:
    return [ops.ChannelShuffle()]


@rule("ChannelDropout")
def _channel_dropout(at: Translation, channel_drop_range: Any, fill: Any) -> Steps:
    return [ops.ChannelDropout(whole(channel_drop_range), fill_value(fill))]


# Noise and loss


@rule("GaussNoise", only={"noise_scale_factor": 1})
def _gauss_noise(at: Translation, std_range: Any, mean_range: Any, per_channel: bool) -> Steps:
    at.needs_white()
    return [ops.GaussianNoise(uniform(std_range), uniform(mean_range), per_channel=per_channel)]


@rule("MultiplicativeNoise")
def _multiplicative_noise(at: Translation, multiplier: Any, per_channel: bool, elementwise: bool) -> Steps:
    at.needs_white()
    return [ops.MultiplicativeNoise(span(multiplier), per_channel=per_channel, per_pixel=elementwise)]


@rule("SaltAndPepper")
def _salt_and_pepper(at: Translation, amount: Any, salt_vs_pepper: Any) -> Steps:
    at.needs_white()
    return [ops.SaltAndPepper(uniform(amount), uniform(salt_vs_pepper))]


@rule("ImageCompression", only={"compression_type": "jpeg"})
def _image_compression(at: Translation, quality_range: Any) -> Steps:
    at.needs_white()
    return [ops.JpegCompression(whole(quality_range), bgr=True)]


@rule("Downscale")
def _downscale(at: Translation, scale_range: Any, interpolation_pair: Any) -> Steps:
    down, up = (
        at.pick("interpolation_pair", interpolation_pair[way], FILTERS) for way in ("downscale", "upscale")
    )
    return [ops.Downscale(uniform(scale_range), down, up)]


# Filters


def _sizes(ends: Any) -> range:
    low, high = (checks.integer("blur_limit", int(end), 0, _LARGEST_KERNEL) for end in span(ends))
    return range(low, high + 1)


def _odd_size(ends: Any) -> Any:
    return one_of(sorted({max(size | 1, 3) for size in _sizes(ends)}))


@rule("Blur")
def _blur(at: Translation, blur_limit: Any) -> Steps:
    return [ops.BoxBlur(_odd_size(blur_limit))]


@rule("MedianBlur")
def _median_blur(at: Translation, blur_limit: Any) -> Steps:
    at.needs_white()
    return [ops.MedianBlur(_odd_size(blur_limit))]


@rule("MotionBlur")
def _motion_blur(
    at: Translation, blur_limit: Any, allow_shifted: bool, angle_range: Any, direction_range: Any
) -> Steps:
    at.needs_white()
    offset = (Uniform(-0.5, 0.5),) * 2 if allow_shifted else (0, 0)
    return [ops.MotionBlur(_odd_size(blur_limit), uniform(angle_range), uniform(direction_range), offset)]


@rule("GaussianBlur")
def _gaussian_blur(at: Translation, blur_limit: Any, sigma_limit: Any) -> Steps:
    """`sigma_limit` must be above 0."""
    at.needs_white()
    widest = span(sigma_limit)[1]
    if widest == 0:
        at.refuse("sigma_limit", "divides by zero")
    sizes = [size | 1 if size else 2 * int(3.5 * widest) + 1 for size in _sizes(blur_limit)]
    return [ops.GaussianBlur(one_of(sizes), uniform(sigma_limit))]


@rule("Sharpen", only={"method": "kernel"}, ignores=["kernel_size", "sigma"])
def _sharpen(at: Translation, alpha: Any, lightness: Any) -> Steps:
    at.needs_white()
    return [ops.Sharpen(uniform(alpha), uniform(lightness))]


@rule("Emboss")
def _emboss(at: Translation, alpha: Any, strength: Any) -> Steps:
    at.needs_white()
    return [ops.Emboss(uniform(alpha), uniform(strength))]


# Holes


def _holes(at: Translation, fill: Any, fill_mask: Any) -> dict[str, Any]:
    if has_boxes(at) or isinstance(at.targets.get("keypoints"), Keypoints):
        at.differs(None, "shrinks or drops the boxes and keypoints under its holes, and ours leaves them")
    if isinstance(fill, str):
        fill = at.pick("fill", fill, {"random": "random", "random_uniform": "random_color"})
    else:
        fill = fill_value(fill)
    return {"fill_value": fill, "mask_fill": None if fill_mask is None else fill_value(fill_mask)}


@rule("CoarseDropout")
def _coarse_dropout(
    at: Translation,
    num_holes_range: Any,
    hole_height_range: Any,
    hole_width_range: Any,
    fill: Any,
    fill_mask: Any,
) -> Steps:
    """No hole is inpainted. With boxes, or keypoints that may be removed, all holes are approximate."""
    sides, in_pixels = [span(hole_height_range), span(hole_width_range)], hole_height_range[1] >= 1
    height, width = [tuple(map(int, ends)) for ends in sides] if in_pixels else sides
    options = _holes(at, fill, fill_mask)
    return [ops.CoarseDropout(whole(num_holes_range), height, width, in_pixels=in_pixels, **options)]


@rule("XYMasking", "TimeMasking", "FrequencyMasking", ignores=["time_mask_param", "freq_mask_param"])
def _xy_masking(
    at: Translation,
    num_masks_x: Any,
    num_masks_y: Any,
    mask_x_length: Any,
    mask_y_length: Any,
    fill: Any,
    fill_mask: Any,
) -> Steps:
    options = _holes(at, fill, fill_mask)
    bands = [(num_masks_x, _WHOLE_SIDE, mask_x_length), (num_masks_y, mask_y_length, _WHOLE_SIDE)]
    return [
        ops.CoarseDropout(whole(count), height, width, in_pixels=True, **options)
        for count, height, width in bands
        if max(count) and max(height) and max(width)
    ]


@rule("GridDropout")
def _grid_dropout(
    at: Translation,
    ratio: float,
    random_offset: bool,
    unit_size_range: Any,
    holes_number_xy: Any,
    shift_xy: Any,
    fill: Any,
    fill_mask: Any,
) -> Steps:
    side = None if holes_number_xy or not unit_size_range else Integers(*unit_size_range)
    offset = None if random_offset else shift_xy[::-1]
    return [ops.GridDropout(ratio, holes_number_xy, side, offset, **_holes(at, fill, fill_mask))]


@rule("Erasing", only={"fill_mask": None})
def _erasing(at: Translation, scale: Any, ratio: Any, fill: Any) -> Steps:
    """It is approximate."""
    at.differs(None, "narrows its ranges to what fits, where ours draws again")
    value = _holes(at, fill, None)["fill_value"]
    return [ops.RandomErasing(1, scale, ratio, value, is_hwc=True)]


@rule("PixelDropout", only={"drop_value": 0, "mask_drop_value": None})
def _pixel_dropout(at: Translation, dropout_prob: float, per_channel: bool) -> Steps:
    at.needs_white()
    if has_boxes(at) and not per_channel:
        at.differs(None, "drops boxes by the share of their pixels that is left, and ours leaves them")
    return [ops.SaltAndPepper(dropout_prob, 0, per_channel=per_channel)]
