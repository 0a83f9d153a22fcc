"""Register kernels, and list them."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from .. import functional  # noqa: F401 (importing it declares the primitives)
from .._core.dispatch import BUILT_IN_BACKENDS, PRIMITIVES, Kernel, load_backend, plug_ins

Function = TypeVar("Function", bound=Callable[..., Any])


def register(
    primitive: str, backend: str, *, requires: Sequence[str] = (), extra: str | None = None
) -> Callable[[Function], Function]:
    """Decorate a function to make it a kernel for a primitive.

    The kernel takes the primitive's arguments, and returns `NotImplemented` for a case that it declines.
    The kernel registered last is asked first, and the portable body last.

    Args:
        primitive: The primitive's name, such as "resample".
        backend: The top-level package of the arrays that the kernel takes, such as "torch".
        requires: Modules that it needs. They are imported at its first use; without them it is skipped.
        extra: The extra of arrayprep that installs those modules, to name in a warning.

    >>> @ap.backends.register("pad", "some_array_library")
    ... def pad(images, padding):
    ...     return NotImplemented
    """
    if primitive not in PRIMITIVES:
        raise ValueError(f"primitive must be one of {', '.join(sorted(PRIMITIVES))}, got {primitive!r}")
    if isinstance(requires, str):
        raise TypeError(f"requires must be a list of module names, got {requires!r}")

    def add(function: Function) -> Function:
        PRIMITIVES[primitive].add(backend, Kernel(function, tuple(requires), extra))
        return function

    return add


def active() -> dict[str, dict[str, list[str]]]:
    """The kernels in use, as `{backend: {primitive: [kernel, ...]}}`, for the libraries imported so far.

    >>> "pad" in ap.backends.active()["numpy"]
    True
    """
    for name in backend_names():
        if name in sys.modules:
            load_backend(name)
    found: dict[str, dict[str, list[str]]] = {}
    for name, primitive in sorted(PRIMITIVES.items()):
        for backend, kernels in primitive.kernels.items():
            usable = [k.function for k in kernels if not k.missing_packages()]
            if primitive.optional and usable:
                found.setdefault(backend, {})[name] = [f"{f.__module__}.{f.__name__}" for f in usable]
    return found


def backend_names() -> list[str]:
    return list(dict.fromkeys([*BUILT_IN_BACKENDS, *(entry.name for entry in plug_ins())]))
