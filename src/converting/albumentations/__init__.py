"""Rules for Albumentations 2.0, whose transforms are read from the settings that it saves."""

from . import containers, geometry, pixels
from .reading import LIBRARY, NAME, describe, describe_entry, describe_saved

__all__ = ["LIBRARY", "NAME", "describe", "describe_entry", "describe_saved"]
