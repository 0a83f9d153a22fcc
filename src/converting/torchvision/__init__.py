"""Rules for torchvision's transforms. Where v1 and v2 share a name, they share the rule."""

from . import containers, geometry, pixels
from .reading import LIBRARY, describe, first_pixels

__all__ = ["LIBRARY", "describe", "first_pixels"]
