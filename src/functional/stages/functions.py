"""From an op's function to its stage, whatever its arguments are: constants, arrays or distributions."""

import copy
import inspect
import re
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

from ..._core.arrays import namespace, to_host
from ..._core.compilers import uncompiled
from ..._core.distributions import Distribution
from ..._core.draws import is_number
from ..._core.errors import locate
from ..._core.spelling import check_keywords
from ..._core.varying import CONSTANTS, is_live, leaves, map_leaves
from .action import OP_NAME, Action
from .base import NO_INPUT, Stage, one_by_one, required_key
from .sample import Sample

P = ParamSpec("P")
R = TypeVar("R")

_MOST_STAGES_KEPT = 32
_WHY_FIXED = "it sets a shape, a loop or a table that is built on the host"


def transform(function: Callable[P, R]) -> Callable[P, R]:
    """Decorate the function of an op, so that any of its numeric arguments may be a distribution or an array.

    The function checks its arguments, builds a stage, and returns `stage(x, key=key)`. An argument that is
    annotated as `Varying` reaches it as a number, a distribution or a tracer, to be handed to the stage. Any
    other is always a constant: for a distribution, the function is called again with each drawn value.
    """
    definition = Definition(function)

    @uncompiled
    @wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            result: R = definition.call(definition.name, args, kwargs)
        except TypeError:
            check_keywords(definition.name, kwargs, definition.signature.parameters)
            raise
        return result

    vars(run)["_definition"] = definition
    return run


def stage_of(function: Callable[..., Any], op: str | None = None, /, **arguments: Any) -> Any:
    """The stage that `function` would run, given all of its arguments but the inputs and the key."""
    definition = definition_of(function)
    stage = definition.call(op or definition.name, *definition.without_inputs(arguments))
    if not isinstance(stage, Stage):
        raise TypeError(
            f"{function.__name__} must end with `return stage(x, key=key)`, but gave {stage!r:.80}"
        )
    return stage


def definition_of(function: Callable[..., Any]) -> "Definition":
    if "_definition" not in getattr(function, "__dict__", ()):
        raise TypeError(f"decorate {function!r:.80} with arrayprep.extend.transform")
    definition: Definition = vars(function)["_definition"]
    return definition


class Definition:
    """An op's function, and what its annotations say of its arguments."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.name = function.__name__.title().replace("_", "")
        annotations = {name: str(kind) for name, kind in function.__annotations__.items() if name != "return"}
        self.varying = [name for name, text in annotations.items() if "Varying" in text]
        self.bounded = [name for name, text in annotations.items() if "Bounded" in text]
        self.numeric = [
            name for name, text in annotations.items() if re.search(r"\b(int|float|Varying|Bounded)\b", text)
        ]

    @property
    def signature(self) -> inspect.Signature:
        return _signature(self.function)

    def check_fields(self, kind: Any) -> None:
        """An op's class must list the arguments: the function would not notice one that is misspelled."""
        parameters, fields = self.signature.parameters, kind.__dataclass_fields__
        for name in fields.keys() - {"seed", *parameters}:
            raise TypeError(f"{kind.__name__} lists {name}, but {self.function.__name__} does not take it")
        for name in list(parameters)[1:]:
            is_needed = name in self.numeric and parameters[name].default is inspect.Parameter.empty
            if name not in fields and (is_needed or name in vars(kind)):
                raise TypeError(f"{kind.__name__} must list {name} with an annotation, as in `{name}: float`")

    def without_inputs(self, arguments: dict[str, Any]) -> tuple[tuple[Any, ...], dict[str, Any]]:
        parameters = self.signature.parameters
        missing = [name for name, p in parameters.items() if name not in arguments and p.default is p.empty]
        return self._spread({name: None if name == "key" else NO_INPUT for name in missing} | arguments)

    def call(self, op: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        token = OP_NAME.set(op)
        try:
            given = [*args[1:], *(value for name, value in kwargs.items() if name != "key")]
            if all(type(value) in CONSTANTS or _is_constant(value) for value in given):
                return self.function(*args, **kwargs)
            return self._call_with(op, self.signature.bind(*args, **kwargs).arguments)
        finally:
            OP_NAME.reset(token)

    def _call_with(self, op: str, arguments: dict[str, Any]) -> Any:
        first, *others = arguments
        drawn = {}
        for name in others:
            if name in self.numeric:
                arguments[name] = map_leaves(_as_number, arguments[name])
            inside = list(leaves(arguments[name]))
            if name not in self.varying or any(map(_is_no_number, inside)):
                if name in self.numeric and any(map(is_live, inside)):
                    raise TypeError(
                        f"{op}'s {name} cannot be traced or learned: {_WHY_FIXED}. Pass a Python number, "
                        "which under jit is a static argument"
                    )
                is_drawn_by_stage = name in self.bounded and not any(map(_is_no_number, inside))
                if not is_drawn_by_stage and any(isinstance(leaf, Distribution) for leaf in inside):
                    drawn[name] = arguments[name]

        def call(changes: dict[str, Any]) -> Any:
            args, kwargs = self._spread(arguments | changes)
            return self.call(op, args, kwargs) if drawn else self.function(*args, **kwargs)

        if not drawn:
            return call({})
        stage = _Rebuilt(lambda values: call(values | {first: NO_INPUT}), drawn)
        if arguments[first] is NO_INPUT:
            return stage
        return call(stage.values(required_key(arguments.get("key"))))

    def _spread(self, arguments: dict[str, Any]) -> tuple[tuple[Any, ...], dict[str, Any]]:
        bound = inspect.BoundArguments(self.signature, arguments)
        return bound.args, bound.kwargs


_signature = cache(inspect.signature)


def _is_constant(value: Any) -> bool:
    return not any(isinstance(leaf, Distribution) or hasattr(leaf, "shape") for leaf in leaves(value))


def _is_no_number(value: Any) -> bool:
    """Whether it draws ranges or strings, which no vector can hold for each sample."""
    return isinstance(value, Distribution) and not all(map(is_number, value._extremes()))


def _as_number(value: Any) -> Any:
    """An array that can be read is a constant like any other, and gets the same checks and kernels."""
    if not hasattr(value, "shape") or namespace(value) is None or is_live(value):
        return value
    if isinstance(value, np.ndarray | np.generic):
        return value if value.ndim or isinstance(value, np.generic) else value.item()
    return (value if hasattr(value, "tolist") else to_host(value)).tolist()


class _Rebuilt(Stage):
    """Draws the arguments that a stage needs as constants, and builds that stage for each sample."""

    random = True

    def __init__(self, build: Callable[[dict[str, Any]], Stage], drawn: dict[str, Any]) -> None:
        self._build, self._names = build, list(drawn)
        self._action = Action(lambda _: None, None, drawn)
        self._stages: dict[str, Stage] = {}
        stage = self._check_extremes(drawn)
        if stage.remembers:
            raise ValueError(f"{self._action.op} remembers a batch, so its {self._names[0]} cannot be drawn")
        self.borrows = stage.borrows
        self.calls_user_code, self.takes_boxes, self.kinds = (
            stage.calls_user_code,
            stage.takes_boxes,
            stage.kinds,
        )

    def with_channels_first(self) -> Stage:
        stage = copy.copy(self)
        stage._build, stage._stages = lambda values: self._build(values).with_channels_first(), {}
        return stage

    def run(self, sample: Sample, key: Any) -> Sample:
        if sample.batch_axes and not key.is_traced:
            return one_by_one(self, sample, key)
        stage = self._stage_for(self.values(key))
        return stage.run(sample, key if stage.random else None)

    def values(self, key: Any) -> dict[str, Any]:
        if key.is_traced:
            raise TypeError(
                f"{self._action.op}'s {self._names[0]} cannot be drawn under jit: {_WHY_FIXED}. Call it "
                "outside jit, or give RandomChoice an op for each value"
            )
        values = self._action.values(None, key, ())
        return {name: values[name] for name in self._names}

    def _stage_for(self, values: dict[str, Any]) -> Stage:
        label = repr(values)
        stage = self._stages.get(label) or self._build(values)
        if len(self._stages) < _MOST_STAGES_KEPT:
            self._stages[label] = stage
        return stage

    def _check_extremes(self, drawn: dict[str, Any]) -> Stage:
        """Build with each extreme of each distribution, while the others are at either end."""
        given = list(leaves(drawn))
        options = [leaf._extremes() if isinstance(leaf, Distribution) else [leaf] for leaf in given]
        trials = [
            (leaf, [extreme if k == i else own[end] for k, own in enumerate(options)])
            for end in (0, -1)
            for i, leaf in enumerate(given)
            if isinstance(leaf, Distribution)
            for extreme in options[i]
        ]
        for leaf, trial in trials:
            chosen = iter(trial)
            try:
                stage = self._stage_for(map_leaves(lambda _: next(chosen), drawn))  # noqa: B023
            except (TypeError, ValueError) as error:
                locate(error, f"with a value that {leaf!r:.80} can draw")
                raise
        return stage
