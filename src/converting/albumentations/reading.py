"""A live transform and a saved one, as the same data."""

import sys
import warnings
from collections.abc import Mapping
from typing import Any

from ..rules import Foreign, Library, Settings, attributes, plain

LIBRARY = Library("Albumentations")
NAME = "__class_fullname__"

# What a live transform holds besides its settings.
_STATE = {
    *("params", "processors", "seed", "random_generator", "py_random", "invalid_args"),
    *("replay_mode", "check_each_transform", "is_check_args", "main_compose", "save_applied_params"),
}


def describe(item: Any) -> Foreign:
    name = type(item).__name__
    _check_version(getattr(sys.modules.get("albumentations"), "__version__", None))
    if name not in LIBRARY.rules:
        return Foreign(LIBRARY, name, {})
    if ignored := getattr(item, "invalid_args", None):
        warnings.warn(
            f"Albumentations ignores {', '.join(ignored)} in {name}, and so does convert", stacklevel=2
        )
    settings = {key: value for key, value in attributes(item).items() if key not in _STATE}
    if not hasattr(item, "set_mask_interpolation"):
        return describe_entry({**settings, **item.to_dict_private(), NAME: name})
    del settings["mask_interpolation"]  # A container has passed it on to its members.
    if name == "Compose":
        params = {kind: attributes(processor.params) for kind, processor in item.processors.items()}
        settings |= {"bbox_params": params.get("bboxes"), "keypoint_params": params.get("keypoints")}
        settings |= {"additional_targets": item.additional_targets, "seed": item.seed}
    return describe_entry({**settings, NAME: name})


def describe_saved(saved: Settings) -> Foreign:
    _check_version(saved.get("__version__"))
    entry = saved.get("transform", saved)
    if not isinstance(entry, Mapping):
        raise ValueError(f"'transform' must hold a saved transform, got {entry!r:.80}")
    return describe_entry(entry)


def describe_entry(entry: Settings) -> Foreign:
    name = str(entry.get(NAME, f"an entry without {NAME}"))
    if name.startswith("albumentations."):
        name = name.rpartition(".")[2]
    settings = {key: plain(value) for key, value in entry.items() if key not in (NAME, "p")}
    prob = entry.get("p", 1 if name == "Compose" else 0.5)
    if name == "OneOrOther":  # It always runs, and its probability is that of its first member.
        return Foreign(LIBRARY, name, settings | {"first": prob})
    return Foreign(LIBRARY, name, settings, prob)


def _check_version(version: Any) -> None:
    if version is not None and not str(version).startswith("2.0."):
        raise ValueError(
            f"convert reads Albumentations 2.0, but this is from {version!r:.20}, in which the same settings "
            "may mean something else"
        )
