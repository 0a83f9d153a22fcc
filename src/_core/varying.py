"""Arguments that are not constants: distributions, and arrays that are traced or learned."""

import math
from collections.abc import Callable, Iterator
from typing import Annotated, Any, Concatenate, ParamSpec, Protocol, TypeAlias

from . import checks
from .arrays import is_traced
from .distributions import Distribution
from .errors import locate

P = ParamSpec("P")


class _AnyArray(Protocol):
    @property
    def shape(self) -> Any: ...


# A number that sets no shape. It may be a distribution, or an array of any library, a tracer included.
Varying: TypeAlias = Annotated[float | Distribution | _AnyArray, "Varying"]
# A number that sets how much work there is. It may be a distribution, whose extremes bound that work, and so
# is drawn in a batch and under `jit`; but it cannot be a tracer.
Bounded: TypeAlias = Annotated[float | Distribution, "Bounded"]

CONSTANTS = frozenset({bool, int, float, str, bytes, type(None)})


def is_live(value: Any) -> bool:
    """Whether `value` is an array that must not be read: a tracer, or a tensor that needs a gradient."""
    return hasattr(value, "shape") and (is_traced(value) or getattr(value, "requires_grad", False))


def is_fixed(*values: Any) -> bool:
    return not any(isinstance(leaf, Distribution) or is_live(leaf) for leaf in leaves(values))


def leaves(value: Any) -> Iterator[Any]:
    """What lies inside any lists, tuples and dicts."""
    if type(value) in (list, tuple, dict):
        for item in value.values() if type(value) is dict else value:
            yield from leaves(item)
    else:
        yield value


def map_leaves(function: Callable[[Any], Any], value: Any) -> Any:
    if type(value) is dict:
        return {name: map_leaves(function, item) for name, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map_leaves(function, item) for item in value)
    return function(value)


def varying(check: Callable[Concatenate[str, Any, P], Any]) -> Callable[Concatenate[str, Any, P], Any]:
    """`check` for a `Varying` argument. A distribution passes if its extremes do; a tracer always."""

    def checked(name: str, value: Any, /, *args: P.args, **kwargs: P.kwargs) -> Any:
        if isinstance(value, Distribution):
            try:
                for extreme in value._extremes():
                    check(name, extreme, *args, **kwargs)
            except (TypeError, ValueError) as error:
                locate(error, f"with a value that {value!r:.80} can draw")
                raise
            return value
        if not is_live(value):
            return check(name, value, *args, **kwargs)
        if value.ndim:
            raise ValueError(f"{name} must be one number, got an array of shape {tuple(value.shape)}")
        return value

    return checked


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> Any:
    """Check that the `Varying` argument `name` is a finite number from `low` to `high`, and return it."""
    return varying(checks.number)(name, value, low, high)


def integer(name: str, value: Any, low: int = 0, high: int = checks.INT32_MAX) -> Any:
    """As `number`, for a whole one."""
    return varying(checks.integer)(name, value, low, high)


def probability(name: str, value: Any) -> Any:
    """As `number`, from 0 to 1."""
    return varying(checks.probability)(name, value)


def ordered(name: str, low: Varying, high: Varying) -> tuple[Any, Any]:
    """The checked ends of a range, if no draw can put them the wrong way round."""
    if not (is_live(low) or is_live(high)) and max(extremes(low)) > min(extremes(high)):
        raise ValueError(f"{name} must be (min, max) with min <= max, got {(low, high)}")
    return low, high


def extremes(value: Varying) -> list[Any]:
    """The values between which all of an argument's lie, as far as they are known."""
    return [] if is_live(value) else list(value._extremes()) if isinstance(value, Distribution) else [value]


def weights(name: str, value: Any, length: int) -> tuple[Any, ...]:
    shares = checks.sequence(name, value, lambda n, item: number(n, item, 0), (length,))
    checks.weights(name, [min(extremes(share), default=1) for share in shares], length)
    return shares


def interval(name: str, value: Any, check: Callable[[str, Any], Varying]) -> tuple[Any, ...]:
    """A range from its first entry to its last: (min, max), or one value that is itself drawn or traced."""
    if not (checks.is_sequence(value) or is_fixed(value)):
        return (check(name, value),)
    return ordered(name, *checks.sequence(name, value, check, (2,)))
