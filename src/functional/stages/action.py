"""Draw, then apply: what every stage does with the arguments of its op and with a key."""

import inspect
import itertools
import zlib
from collections.abc import Callable
from contextvars import ContextVar
from operator import itemgetter
from types import FunctionType
from typing import Any, TypeAlias

from ..._core import draws
from ..._core.arrays import Array, Shape, beside, namespace
from ..._core.distributions import Distribution
from ..._core.draws import Drawn
from ..._core.dtypes import FLOATS, cast, name_of, working_float
from ..._core.keys import ARGUMENT, Key
from ..._core.notes import record
from ..._core.varying import CONSTANTS, is_live, leaves, map_leaves

Drawing: TypeAlias = Callable[..., dict[str, Drawn]]

_ALL = "**"

# The class name of the op whose stage is being built.
OP_NAME: ContextVar[str] = ContextVar("op_name", default="this transform")


class Action:
    """Runs `draw(subject, ...)`, which gives a dict, and then `apply(subject, ...)`.

    After the subject, each gets whatever its parameters name: `key`, one of the op's `arguments` or, for
    `apply`, an entry of the draw; `**values` gets them all. A distribution arrives as the value drawn from
    it. In a batch, every value but a plain number has the samples along its first axis.
    """

    def __init__(self, apply: Callable[..., Any], draw: Drawing | None, arguments: dict[str, Any]) -> None:
        self.op = OP_NAME.get()
        self.arguments = arguments
        self.apply, self._draw = _by_name(self.op, apply), draw and _by_name(self.op, draw)
        self._drawn, self._live, self._arrays = {}, {}, []
        for name, value in arguments.items():
            if type(value) not in CONSTANTS:
                inside = list(leaves(value))
                if any(isinstance(leaf, Distribution) for leaf in inside):
                    self._drawn[name] = _drawing_from(name, value)
                if live := list(filter(is_live, inside)):
                    self._live[name] = live[0]
                if any(map(_is_array, inside)):
                    self._arrays.append(name)
        self.parameters = _parameters(apply)
        self.random = bool(self._drawn) or self.parameters.get("key", False) or "key" in _parameters(draw)
        self.draws, self.is_live = draw is not None, bool(self._live)
        self.is_fixed = not (self.random or draw or self._arrays)

    def __call__(self, subject: Any, key: Any, batch: Shape = (), recorded: bool = True) -> Any:
        return self.apply(
            subject, self.arguments if self.is_fixed else self.values(subject, key, batch, recorded)
        )

    def values(
        self, subject: Any, key: Any, batch: Shape, recorded: bool = True, known: dict[str, Any] | None = None
    ) -> dict[str, Any]:
        """All that `apply` may name. `batch` is (N,) for a batch and () for a sample.

        The draw may also name what is `known` of the input.
        """
        if self.is_fixed:
            return self.arguments
        drawn = {name: draw(key) for name, draw in self._drawn.items()} if self._drawn else {}
        values = {**self.arguments, **drawn, "key": key}
        if batch:
            for name in self._arrays:
                values[name] = _for_each_sample(batch, self.arguments[name], values[name])
        if self._draw:
            own = self._draw(subject, known | values if known else values)
            if type(own) is not dict:
                raise TypeError(f"the draw of {self.op} must return a dict of values, got {own!r:.80}")
            drawn |= own
            values |= own
        if recorded:
            record(self.op, drawn)
        return values

    def anchor(self, key: Key | None) -> Array | None:
        """The traced or learned array, if there is one, that an input on the host must join."""
        if key and self.random and key.is_traced:
            return key.high
        return next(iter(self._live.values()), None)


def toss(subject: Any, key: Key, prob: Drawn) -> dict[str, Drawn]:
    """The draw of every op that acts with probability `prob`. It uses slot 0."""
    return {"applied": draws.coin(key, prob)}


def aligned_values(values: dict[str, Any], x: Array, batch_axes: int) -> Any:
    """With each array beside `x`, and shaped so that a sample's values broadcast against that sample."""
    return {
        name: value
        if type(value) in CONSTANTS
        else map_leaves(lambda leaf: _aligned(leaf, x, batch_axes), value)
        for name, value in values.items()
    }


def _is_array(value: Any) -> bool:
    return hasattr(value, "shape") and not isinstance(value, type)  # NumPy's scalar types have the attribute.


def _aligned(value: Drawn, x: Array, batch_axes: int) -> Drawn:
    if not _is_array(value):
        return value
    value, shape = beside(value, x), tuple(value.shape)
    if shape[:batch_axes] != tuple(x.shape[:batch_axes]):
        raise ValueError(
            f"a drawn array must come from the key, which gives one for each sample, got {shape}"
        )
    if name_of(value.dtype) in FLOATS:  # Like a Python number, it must not widen the result.
        value = cast(value, working_float(name_of(x.dtype)))
    return namespace(x).reshape(
        value, (*shape[:batch_axes], *[1] * (x.ndim - len(shape)), *shape[batch_axes:])
    )


def _by_name(op: str, function: Callable[..., Any]) -> Callable[[Any, dict[str, Any]], Any]:
    """`function`, taking a dict that holds whatever its parameters name."""
    names = _parameters(function)
    if _ALL in names:
        return lambda subject, values: function(subject, **values)
    if not names:
        return lambda subject, values: function(subject)
    if not _is_positional(function):
        return lambda subject, values: function(subject, **{n: values[n] for n in names if n in values})
    pick, is_one = itemgetter(*names), len(names) == 1

    def call(subject: Any, values: dict[str, Any]) -> Any:
        try:
            named = pick(values)
        except KeyError as name:
            raise TypeError(f"{op} asks for {name}, which is neither drawn nor an argument") from None
        return function(subject, named) if is_one else function(subject, *named)

    return call


def _is_positional(function: Callable[..., Any]) -> bool:
    """Whether it is a bare function that needs all of its parameters, and takes them in order."""
    if type(function) is not FunctionType or hasattr(function, "__wrapped__"):
        return False
    code = function.__code__
    return not (function.__defaults__ or code.co_kwonlyargcount or code.co_flags & inspect.CO_VARKEYWORDS)


def _parameters(function: Callable[..., Any] | None) -> dict[str, bool]:
    """The names after the subject's, and whether each is required."""
    if function is None:
        return {}
    if _is_positional(function):  # `inspect` is slow.
        return dict.fromkeys(function.__code__.co_varnames[1 : function.__code__.co_argcount], True)
    _, *others = inspect.signature(function).parameters.values()
    return {_ALL if p.kind is p.VAR_KEYWORD else p.name: p.default is p.empty for p in others}


def _drawing_from(name: str, value: Any) -> Callable[[Key], Any]:
    """An argument draws by its name, so that adding another changes neither its values nor the op's own."""
    slot = zlib.crc32(name.encode())
    if isinstance(value, Distribution):
        return lambda key: value._from_words(*key.block(ARGUMENT, slot))

    def draw(key: Key) -> Any:
        slots = itertools.count(slot)

        def drawn(leaf: Any) -> Any:
            own = next(slots) % 2**32
            return leaf._from_words(*key.block(ARGUMENT, own)) if isinstance(leaf, Distribution) else leaf

        return map_leaves(drawn, value)

    return draw


def _for_each_sample(batch: Shape, given: Any, value: Any) -> Any:
    """`value`, in which the arrays that were `given`, rather than drawn, are repeated for each sample."""
    shared = map(_is_array, leaves(given))
    return map_leaves(
        lambda x: namespace(x).broadcast_to(x, (*batch, *x.shape)) if next(shared) else x, value
    )
