"""See what a pipeline does to an image."""

from .grid import preview

__all__ = ["preview"]
