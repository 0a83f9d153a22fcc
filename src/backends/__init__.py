"""The plug-in point: fast kernels that stand in for the portable body of a primitive.

A backend is named after the top-level package of its array type, and is loaded when the first such array
is seen. Another package adds one through an entry point in the group `arrayprep.backends`.
"""

from .._core.dispatch import portable
from .registry import active, register

__all__ = ["active", "portable", "register"]
