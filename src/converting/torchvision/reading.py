"""torchvision's transforms as data, and the settings that many of them share."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ..._core.enums import Border, Inter
from ..rules import (
    Foreign,
    Library,
    attributes,
    fill_value,
)
from ..translation import Pixels, Translation

LIBRARY = Library("torchvision")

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
    return Foreign(LIBRARY if known else None, kind.__name__, settings, is_v2=".v2." in kind.__module__)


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
    if at.source.is_v2:
        at.mask_filters.add(kernel if kernel is Inter.NEAREST_EXACT else Inter.NEAREST)
    if kernel is Inter.NEAREST and at.pixels.form != "tensor":
        kernel = Inter.NEAREST_EXACT
    widens = kernel in (Inter.BILINEAR, Inter.BICUBIC) and (at.pixels.form == "pil" or bool(antialias))
    return {"interpolation": kernel, "antialias": widens}


def warp_filter(at: Translation, interpolation: Any) -> Inter:
    return at.pick("interpolation", _PILLOW_FILTERS.get(interpolation, interpolation), _WARP_FILTERS)


def for_image(at: Translation, table: Mapping[Any, Any]) -> Any:
    """From a dict by type of input, as v2 takes for fills and dtypes."""
    entries = by_type(table)
    kinds = {"pil": ["PIL.Image"], "tensor": ["torchvision.Image", "torch.Tensor"]}
    wanted = kinds.get(at.pixels.form or "", kinds["tensor"] + kinds["pil"])
    return next((entries[kind] for kind in (*wanted, "others") if kind in entries), None)


def by_type(table: Mapping[Any, Any]) -> dict[str, Any]:
    return {
        kind if isinstance(kind, str) else f"{kind.__module__.partition('.')[0]}.{kind.__name__}": value
        for kind, value in table.items()
    }


def fills(at: Translation, fill: Any) -> dict[str, Any]:
    """In v2 a single number fills the masks too."""
    for_mask = fill
    if isinstance(fill, Mapping):
        entries = by_type(fill)
        fill, for_mask = for_image(at, fill), entries.get("torchvision.Mask", entries.get("others"))
    for_mask = fill_value(for_mask or 0) if at.source.is_v2 else 0
    return {"fill_value": fill_value(fill or 0), "mask_fill": 0 if isinstance(for_mask, tuple) else for_mask}
