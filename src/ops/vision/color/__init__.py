"""Transforms of colour and tone."""

__all__: list[str] = []
