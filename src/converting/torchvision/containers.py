"""torchvision's containers and presets, and its changes of dtype and layout."""

from collections.abc import Mapping
from typing import Any

from ... import ops
from ..rules import Steps, per_channel
from ..translation import Translation, choice
from .geometry import center_crop, resize
from .reading import LIBRARY, by_type, for_image

rule = LIBRARY.rule

_DTYPES = {f"torch.{name}": name for name in ("float32", "float16", "float64", "uint8")}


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
    """A dtype for masks or boxes is approximate: they keep their own."""
    if isinstance(dtype, Mapping):
        others = {k: v for k, v in by_type(dtype).items() if not k.endswith(("Image", "Tensor", "Video"))}
        if any(value is not None for value in others.values()):
            at.differs("dtype", "also casts targets other than the image, which keep their dtype here")
        dtype = for_image(at, dtype)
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
    """It must be the last step."""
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
    steps = resize(at, resize_size, interpolation, None, antialias) if resize_size else []
    steps += center_crop(at, crop_size) if crop_size else []
    return steps + _object_detection(at) + _normalize(at, mean, std)


@rule("ObjectDetection")
def _object_detection(at: Translation) -> Steps:
    return pil_to_tensor(at) + _convert_image_dtype(at, "torch.float32")
