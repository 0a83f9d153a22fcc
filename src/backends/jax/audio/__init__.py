"""Audio kernels."""

from . import compiling

__all__ = ["compiling"]
