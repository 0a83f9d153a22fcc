"""Albumentations' containers, and its rules for dropping boxes and keypoints."""

from collections.abc import Mapping
from typing import Any

from ... import ops
from ...targets import Boxes, Keypoints
from ..rules import Foreign, Settings, Steps
from ..translation import Translation, choice
from .reading import LIBRARY

rule = LIBRARY.rule

_KINDS = {"image": "image", "mask": "mask", "masks": "masks", "bboxes": "boxes", "keypoints": "keypoints"}
_BOX_SETTINGS = {"min_area", "min_visibility", "min_width", "min_height", "max_accept_ratio"}
# Ours are always x1, y1, x2, y2 in pixels, are clipped as they come in, and take their labels along.
_BOX_CONVENTIONS = {"format", "label_fields", "clip", "filter_invalid_bboxes", "check_each_transform"}
_POINT_SETTINGS = {"format", "label_fields", "remove_invisible", "angle_in_degrees", "check_each_transform"}


def has_boxes(at: Translation) -> bool:
    return "boxes" in at.targets


def has_keypoints(at: Translation) -> bool:
    return "keypoints" in at.targets


@rule("Compose", ignores=["is_check_shapes"])
def _compose(
    at: Translation,
    transforms: Any,
    bbox_params: Any = None,
    keypoint_params: Any = None,
    additional_targets: Any = None,
    seed: int | None = None,
) -> Steps:
    """Keypoints have no angle, scale or depth. `check_each_transform=False` is approximate."""
    if not at.is_outermost:  # Only the outermost one looks after the targets.
        return at.in_order(transforms)
    at.seed = seed
    drops: Steps = []
    if keypoint_params is not None:
        drops += _keypoint_rules(at, _params(at, "keypoint_params", keypoint_params, _POINT_SETTINGS))
    for name, kind in dict(additional_targets or {}).items():
        at.targets[name] = at.pick("additional_targets", kind, _KINDS)
    if bbox_params is not None:
        point_labels = (keypoint_params or {}).get("label_fields") or ()
        params = _params(at, "bbox_params", bbox_params, _BOX_SETTINGS | _BOX_CONVENTIONS)
        drops += _box_rules(at, params, point_labels)
    for name, kind in at.targets.items():
        at.targets[name] = at.targets.get(kind, kind) if kind in ("boxes", "keypoints") else kind
    return at.in_order(transforms) + drops


def _params(at: Translation, name: str, params: Any, known: set[str]) -> Settings:
    if not isinstance(params, Mapping):
        raise TypeError(f"{name} must be a dict, got {params!r:.80}")
    for key in params.keys() - known:
        at.refuse(f"{name}.{key}", "is an unknown setting")
    if not params.get("check_each_transform", True):
        at.differs(f"{name}.check_each_transform", "is off, but ours are checked after each step")
    return params


def _box_rules(at: Translation, params: Settings, point_labels: Any) -> Steps:
    height, width = params.get("min_height", 0), params.get("min_width", 0)
    at.targets["boxes"] = Boxes(
        min_visibility=params.get("min_visibility", 0),
        min_size=height if height == width else (height, width),
        min_area=params.get("min_area", 0),
        max_aspect=params.get("max_accept_ratio"),
    )
    return [ops.DropInvalidBoxes(keep=("masks", *point_labels), required=False)]


def _keypoint_rules(at: Translation, params: Settings) -> Steps:
    if params.get("format") not in ("xy", "yx"):
        at.refuse("keypoint_params.format", f"is {params.get('format')!r}, but ours hold only x and y")
    if not params.get("remove_invisible", True):
        at.targets["keypoints"] = "keypoints"
        return []
    at.targets["keypoints"] = Keypoints()
    return [ops.DropInvalidKeypoints(along=tuple(params.get("label_fields") or ()), required=False)]


@rule("Sequential")
def _sequential(at: Translation, transforms: Any) -> Steps:
    return at.in_order(transforms)


def _forced(member: Foreign) -> Foreign:
    """A chosen member runs whatever its probability, but for those that toss a coin of their own."""
    return member if member.name in ("SomeOf", "RandomOrder") or not member.prob else member._replace(prob=1)


@rule("OneOf", ignores=["transforms_ps"])
def _one_of(at: Translation, transforms: Any) -> Steps:
    members = list(map(at.describe, transforms))
    weights = [member.settings.get("first", member.prob) for member in members]
    return choice(at.branches(map(_forced, members)), weights)


@rule("OneOrOther")
def _one_or_other(at: Translation, transforms: Any, first: float) -> Steps:
    members = [_forced(at.describe(member)) for member in (transforms[0], transforms[-1])]
    return choice(at.branches(members), [first, 1 - first])


@rule("SomeOf")
def _some_of(at: Translation, transforms: Any, n: int, replace: bool) -> Steps:
    """With `replace`, `n` must be 1."""
    if replace and n > 1:
        at.refuse("replace", "converts only with n=1")
    members = at.branches(transforms)
    return choice(members) if n == 1 else [ops.RandomSubset(members, n)]


@rule("RandomOrder")
def _random_order(at: Translation, transforms: Any, n: int, replace: bool) -> Steps:
    """Without `replace`, `n` must be 1 or the number of transforms."""
    members = at.branches(transforms)
    if replace or n <= 1:
        return choice(members) * n
    if n < len(members):
        at.refuse("n", "must be 1 or the number of transforms")
    return [ops.RandomOrder(members)]


@rule("NoOp")
def _no_op(at: Translation) -> Steps:
    return []
