"""Rules for Hugging Face's image processors, which are read from their settings."""

import re
from collections.abc import Mapping
from typing import Any

from .. import ops
from .._core.enums import Inter
from .rules import Foreign, Library, Settings, Steps, per_channel, plain
from .translation import Translation

LIBRARY = Library("Hugging Face")
rule = LIBRARY.rule

_FILTERS = {2: Inter.BILINEAR, 3: Inter.BICUBIC, 1: Inter.ANTIALIAS, 0: Inter.NEAREST_EXACT}
_HALVES = {"image_mean": (0.5, 0.5, 0.5), "image_std": (0.5, 0.5, 0.5)}
_IMAGENET = {"image_mean": (0.485, 0.456, 0.406), "image_std": (0.229, 0.224, 0.225)}
_CLIP = {
    "image_mean": (0.48145466, 0.4578275, 0.40821073),
    "image_std": (0.26862954, 0.26130258, 0.27577711),
    "size": 224,
    "default_to_square": False,
    "resample": 3,
    "do_center_crop": True,
    "crop_size": 224,
    "do_convert_rgb": True,
}
_COMMON = {
    "do_resize": True,
    "resample": 2,
    "do_rescale": True,
    "rescale_factor": 1 / 255,
    "do_normalize": True,
}
# A file leaves out what equals the defaults of its class.
_DEFAULTS: dict[str, Settings] = {
    "ViT": {**_HALVES, "size": 224},
    "DeiT": {**_HALVES, "size": 256, "resample": 3, "do_center_crop": True, "crop_size": 224},
    "CLIP": _CLIP,
    "Bit": _CLIP,
    "Siglip": {
        **_HALVES,
        "size": (224, 224),
        "default_to_square": False,
        "resample": 3,
        "do_convert_rgb": True,
    },
    "ConvNext": {**_HALVES, "size": 384, "default_to_square": False, "resample": 3, "crop_pct": 0.875},
    "Detr": {**_IMAGENET, "size": 800, "do_pad": True},
    "RTDetr": {**_IMAGENET, "size": (640, 640), "do_normalize": False},
    "Sam": {
        **_IMAGENET,
        "size": {"longest_edge": 1024},
        "do_convert_rgb": True,
        "do_pad": True,
        "pad_size": 1024,
    },
}
_BY_MODEL_TYPE = {name.lower(): name for name in _DEFAULTS} | {"dinov2": "Bit", "resnet": "ConvNext"}
_TYPE_KEYS = ("image_processor_type", "feature_extractor_type")
_ONLY = {"data_format": "channels_first"}
_IGNORED = ["processor_class", "_processor_class", "return_tensors", "disable_grouping", "device"]
_ANNOTATING = ["format", "do_convert_annotations", "return_segmentation_masks", "pad_and_return_pixel_mask"]


def describe(item: Any) -> Foreign:
    processor = getattr(item, "image_processor", item)
    kind = type(processor)
    if not (kind.__module__.startswith("transformers.") and "ImageProcessor" in kind.__name__):
        return Foreign(LIBRARY, kind.__name__, {})
    return describe_settings(processor.to_dict() | {_TYPE_KEYS[0]: kind.__name__}, None)


def describe_settings(given: Settings, model_type: Any) -> Foreign:
    """The oldest files name no class. Their model's type tells it, and those of ViT hold only a few keys."""
    given = given["image_processor"] if isinstance(given.get("image_processor"), Mapping) else given
    name = next((given[key] for key in _TYPE_KEYS if given.get(key)), None)
    settings = {
        key: plain(value) for key, value in given.items() if value is not None and key not in _TYPE_KEYS
    }
    if name is None and model_type is not None:
        name = _BY_MODEL_TYPE.get(str(model_type), model_type)
    if name is None and "size" in settings and settings.keys() <= {*_COMMON, *_DEFAULTS["ViT"]}:
        name = "ViT"
    if name is None:
        raise ValueError(
            "expected what albumentations.save writes, with the key 'transform', or the settings of an "
            f"image processor, with the key 'image_processor_type'; got the keys {list(given)!r:.200}"
        )
    family = re.sub(r"(ImageProcessor|FeatureExtractor)(Fast|Pil)?$", "", str(name))
    return Foreign(LIBRARY, f"{family}ImageProcessor", {**_COMMON, **_DEFAULTS.get(family, {}), **settings})


def _sizes(size: Any, square: bool = True) -> dict[str, int]:
    if isinstance(size, Mapping):
        return {name: side for name, side in size.items() if side is not None}
    if isinstance(size, tuple) or square:
        height, width = size if isinstance(size, tuple) else (size, size)
        return {"height": height, "width": width}
    return {"shortest_edge": size}


def _box(size: Any) -> tuple[int, int]:
    sides = _sizes(size)
    if sides.keys() != {"height", "width"}:
        raise ValueError(f"a size to crop or pad to must have a height and a width, got {size!r:.80}")
    return sides["height"], sides["width"]


def _resize(at: Translation, size: dict[str, int]) -> Steps:
    kernel = at.pick("resample", at.source.settings["resample"], _FILTERS)
    options: dict[str, Any] = {
        "interpolation": kernel,
        "antialias": kernel in (Inter.BILINEAR, Inter.BICUBIC),
    }
    match sorted(size):
        case ["height", "width"]:
            return [ops.Resize(_box(size), **options)]
        case ["shortest_edge"]:
            return [ops.Resize(size["shortest_edge"], **options)]
        case ["longest_edge", "shortest_edge"]:
            return [
                ops.Resize(size["shortest_edge"], max_size=size["longest_edge"], convention="detr", **options)
            ]
        case ["max_height", "max_width"]:
            return [ops.ResizeToFit((size["max_height"], size["max_width"]), rounding="down", **options)]
        case ["longest_edge"]:
            return [ops.ResizeToFit(size["longest_edge"], rounding="half_up", **options)]
    at.refuse("size", "has no counterpart")
    return []


def _around(at: Translation, resize: Steps) -> Steps:
    """The steps that all processors share, in their order."""
    settings = at.source.settings
    steps: Steps = [ops.ToRgb()] if settings.get("do_convert_rgb") else []
    steps += resize if settings["do_resize"] else []
    if settings.get("do_center_crop"):
        box = _box(settings.get("crop_size"))
        # Where the image is too small, they put the odd pixel of padding last.
        steps += [ops.PadIfSmaller(box)] * _may_be_smaller(steps, box) + [ops.CenterCrop(box)]
    factor = settings["rescale_factor"] if settings["do_rescale"] else 1
    if settings["do_normalize"]:
        mean, std = (per_channel(settings[name], 1 / factor) for name in ("image_mean", "image_std"))
        steps.append(ops.Normalize(mean, std))
    elif settings["do_rescale"]:
        steps.append(ops.Rescale(factor, 0))
    if settings.get("do_pad") and "pad_size" in settings:
        steps.append(ops.PadToSize(_box(settings["pad_size"]), offset=0))
    at.becomes(form="tensor")
    return steps


def _may_be_smaller(steps: Steps, box: tuple[int, int]) -> bool:
    if not (steps and isinstance(resize := steps[-1], ops.Resize) and resize.max_size is None):
        return True
    height, width = _box(resize.size)
    return height < box[0] or width < box[1]


_SHARED = [*_COMMON, *_HALVES, "do_convert_rgb", "do_pad", "pad_size", *_IGNORED]
_CROPPING = ["do_center_crop", "crop_size"]


@rule(
    *(f"{name}ImageProcessor" for name in ("ViT", "DeiT", "CLIP", "Bit", "Siglip")),
    only=_ONLY | {"use_square_size": False},
    ignores=_SHARED + _CROPPING,
)
def _classifier(at: Translation, size: Any, default_to_square: bool = True) -> Steps:
    """No processor takes the filters `BOX` and `HAMMING`. DINOv2 uses `BitImageProcessor`."""
    return _around(at, _resize(at, _sizes(size, default_to_square)))


@rule("ConvNextImageProcessor", only=_ONLY | {"do_pad": False}, ignores=_SHARED + _CROPPING)
def _conv_next(at: Translation, size: Any, default_to_square: bool, crop_pct: float) -> Steps:
    side = _sizes(size, default_to_square).get("shortest_edge")
    if side is None:
        at.refuse("size", "needs a shortest_edge")
        return []
    if side >= 384:
        return _around(at, _resize(at, _sizes(side)))
    return _around(at, [*_resize(at, {"shortest_edge": int(side / crop_pct)}), ops.CenterCrop(side)])


@rule(
    "DetrImageProcessor",
    "RTDetrImageProcessor",
    only=_ONLY | {"do_center_crop": False, "default_to_square": False},
    ignores=_SHARED + _ANNOTATING,
)
def _detr(at: Translation, size: Any, max_size: int = 1333) -> Steps:
    """There is no `pixel_mask`, and no padding to the largest image of a batch."""
    sizes = {"shortest_edge": size, "longest_edge": max_size} if isinstance(size, int) else _sizes(size)
    return _around(at, _resize(at, sizes))


@rule("SamImageProcessor", only=_ONLY, ignores=[*_SHARED, *_CROPPING, "mask_size", "mask_pad_size"])
def _sam(at: Translation, size: Any) -> Steps:
    """A `mask` comes out at the size of the image, not at `mask_size`."""
    return _around(at, _resize(at, {"longest_edge": _sizes(size)["longest_edge"]}))
