"""Translate other libraries' image pipelines into ours. Nothing here imports those libraries."""

from .pipelines import convert

__all__ = ["convert"]
