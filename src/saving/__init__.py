"""Pipelines as JSON files. Its functions are public as `arrayprep.save`, `load` and `saveable`."""

from .files import load, save
from .names import saveable

__all__ = ["load", "save", "saveable"]
