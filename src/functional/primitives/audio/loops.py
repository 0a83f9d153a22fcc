"""A loop that a compiler can keep as a loop."""

from collections.abc import Callable

from ...._core.arrays import Array
from ...._core.dispatch import primitive
from ..control import Arrays

_STEPS_BETWEEN_LOOKS = 8


@primitive
def iterate(
    like: Array,
    state: Arrays,
    step: Callable[..., Arrays],
    count: int,
    settled: Callable[..., Array] | None = None,
) -> Arrays:
    """Replace `state` with `step(*state)`, `count` times. The arrays are of the library of `like`.

    `settled(*state)` says that more steps would change nothing. Asking it waits for the device.
    """
    for done in range(count):
        if settled and done % _STEPS_BETWEEN_LOOKS == 0 and settled(*state):
            break
        state = step(*state)
    return state
