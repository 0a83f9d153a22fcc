"""torch: no kernels of its own. Its tensors are lent to NumPy or to CuPy."""

from . import loans, traits

__all__ = ["loans", "traits"]
