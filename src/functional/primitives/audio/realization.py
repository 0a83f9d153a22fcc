"""State-space forms of a recursive filter."""

from decimal import Context, Decimal, localcontext
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Coefficients: TypeAlias = tuple[float, ...]


class StateSpace(NamedTuple):
    """The output is `tap @ state + direct * x`, and the next state `transition @ state + drive * x`."""

    transition: NDArray[np.float64]
    drive: NDArray[np.float64]
    tap: NDArray[np.float64]
    direct: float


def realize(b: Coefficients, a: Coefficients) -> StateSpace:
    """A form in which rounding errors do not grow, so that float32 is enough, if the filter is stable."""
    return _lattice(b, a) or _companion(b, a)


def _lattice(b: Coefficients, a: Coefficients) -> StateSpace | None:
    """The normalised lattice of Gray and Markel (1975), whose state only ever goes through rotations."""
    order = len(a) - 1
    # Each signal is a row of weights over the state and, last, the input.
    unit = np.eye(order + 1)
    forward, backward, ladder = unit[order], np.empty_like(unit), np.empty(order + 1)
    with localcontext(Context(prec=80)):  # Poles that lie close together cancel dozens of digits.
        zeros, poles = (np.array([Decimal(value) for value in values]) for values in (b, a))
        scale = Decimal(1)
        for stage in range(order, 0, -1):
            reflection = poles[-1]
            if abs(reflection) >= 1:
                return None
            ladder[stage] = zeros[-1] / scale
            zeros = (zeros - zeros[-1] * poles[::-1])[:-1]
            poles = ((poles - reflection * poles[::-1]) / (1 - reflection**2))[:-1]
            cosine = (1 - reflection**2).sqrt()
            scale *= cosine
            backward[stage] = float(reflection) * forward + float(cosine) * unit[stage - 1]
            forward = float(cosine) * forward - float(reflection) * unit[stage - 1]
        backward[0], ladder[0] = forward, zeros[0] / scale
    output = ladder @ backward
    return StateSpace(backward[:-1, :-1], backward[:-1, -1], output[:-1], output[-1])


def _companion(b: Coefficients, a: Coefficients) -> StateSpace:
    order = len(a) - 1
    transition = np.eye(order, k=1)
    transition[:, 0] -= a[1:]
    return StateSpace(transition, np.array(b[1:]) - b[0] * np.array(a[1:]), np.eye(order)[0], b[0])
