"""Kinds of target with rules of their own. In `Compose(targets=)` they stand in place of a kind's name."""

from ._core.exports import pickle_as
from ._core.target_rules import Boxes, Keypoints, Mask, Masks

__all__ = ["Boxes", "Keypoints", "Mask", "Masks"]

pickle_as(__name__, Boxes, Keypoints, Mask, Masks)
