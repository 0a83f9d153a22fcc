"""Transforms that erase part of an image, or mix in another."""

__all__: list[str] = []
