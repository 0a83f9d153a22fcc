"""Answer another library's name for something with ours."""

import difflib
from collections.abc import Collection, Iterable

_OPS = {
    "ColorJitter": "RandomColorAdjust",
    "CutMix": "CutMixBatch",
    "Erasing": "RandomErasing",
    "InvertImg": "RandomInvert",
    "Lambda": "a plain function",
    "OneOf": "RandomChoice",
    "PILToTensor": "HWC2CHW",
    "RandomBrightnessContrast": "RandomColorAdjust",
    "SanitizeBoundingBoxes": "DropInvalidBoxes",
    "Sequential": "Compose",
    "ShiftScaleRotate": "RandomAffine",
    "SmallestMaxSize": "Resize",
    "SomeOf": "RandomSubset",
    "ToDtype": "ConvertImageDtype or ToType",
    "ToGray": "RandomGrayscale",
    "ToImage": "HWC2CHW",
    "ToPILImage": "ToPIL",
    "ToTensorV2": "HWC2CHW",
}
_ARGUMENTS = {
    "additional_targets": "targets",
    "border_mode": "padding_mode",
    "fill": "fill_value",
    "fill_mask": "mask_fill",
    "interpolation": "resample",
    "p": "prob",
    "resample": "interpolation",
}


def missing_op(module: str, name: str, known: Collection[str]) -> AttributeError:
    """`known` holds classes, or else their functions."""
    by_letters = {_letters(own): own for own in known}
    ours = next((ours for theirs, ours in _OPS.items() if _letters(theirs) == _letters(name)), None)
    close = difflib.get_close_matches(_letters(name), by_letters, 1, 0.8)
    advice = by_letters.get(_letters(ours), ours) if ours else close and by_letters[close[0]]
    hint = f"; use {advice}" if advice else ""
    return AttributeError(f"module {module!r} has no attribute {name!r}{hint}", name=name)


def check_keywords(op: str, given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name in known:
            continue
        if _ARGUMENTS.get(name) in known:
            raise TypeError(f"{op} has no argument {name!r}; write {_ARGUMENTS[name]}=") from None
        if name in ("p", "prob"):
            raise TypeError(
                f"{op} has no argument {name!r}: it always runs. Write RandomApply([{op}(...)], prob=...)"
            ) from None


def _letters(name: str) -> str:
    return name.replace("_", "").lower()
