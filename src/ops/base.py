"""What all ops share: they are immutable dataclasses around a stage, and may hold random state."""

import copy
import inspect
from collections.abc import Callable, Iterable
from dataclasses import Field, dataclass, field, fields
from functools import cached_property, partial, wraps
from typing import TYPE_CHECKING, Any, ClassVar, dataclass_transform

import numpy as np

from .._core import checks
from .._core.arrays import is_in_trace
from .._core.compilers import uncompiled
from .._core.keys import MEMBER_SEEDS, Key, KeyLike, as_key
from .._core.late_imports import when_imported
from .._core.notes import Draw, listening
from .._core.spelling import check_keywords
from .._core.streams import GLOBAL_STREAM, Stream, is_spawning
from .._core.varying import leaves
from ..functional.stages import Sample, Stage, stage_of
from ..functional.stages.base import Values
from ..functional.stages.borrowing import HOST_TYPES
from ..functional.stages.callables import Op, batch_owner
from ..functional.stages.calling import run_batch, run_sample
from ..functional.stages.functions import definition_of
from ..functional.stages.targets import Targets
from .pytrees import register_pytree

__all__ = ["Transform"]


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
class _Dataclass(Op):
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]
    _function: ClassVar[Callable[..., Any] | None] = None

    def __init_subclass__(cls, function: Callable[..., Any] | None = None) -> None:
        """Make the class a dataclass and a pytree, with the docstring of its `function`."""
        # A container fuses its members without calling them, so it would skip an override.
        if cls._function or (vars(cls).keys() & {"__call__", "batch"} and cls.__module__ != __name__):
            raise TypeError(
                "an op cannot be subclassed or override its call. Write a function, which any container "
                "accepts, or an op of your own with arrayprep.extend"
            )
        if function is not None:
            definition_of(function)
            cls._function = function
            cls.__doc__ = cls.__doc__ or inspect.getdoc(function)
            if function.__module__.startswith("arrayprep.functional"):
                cls.__doc__ = f"{cls.__doc__}\n\nThe class form of `functional.{function.__name__}`."
        dataclass(cls, frozen=True, eq=False, repr=False, init="__init__" not in vars(cls))
        if function is not None and not function.__module__.startswith("arrayprep."):
            definition_of(function).check_fields(cls)
        cls.__init__ = _naming_our_keywords(cls.__init__)  # type: ignore[method-assign]
        when_imported("jax", partial(register_pytree, cls))


def _naming_our_keywords(initialise: Callable[..., None]) -> Callable[..., None]:
    @wraps(initialise)
    def checked(self: Any, /, *args: Any, **kwargs: Any) -> None:
        check_keywords(type(self).__name__, kwargs, self.__dataclass_fields__)
        initialise(self, *args, **kwargs)

    if initialise.__code__.co_kwonlyargcount > 1:  # As an inherited field, `seed` would be the first of them.
        signature = inspect.signature(initialise)
        parameters = sorted(signature.parameters.values(), key=lambda parameter: parameter.name == "seed")
        vars(checked)["__signature__"] = signature.replace(parameters=parameters)
    return checked


class Transform(_Dataclass):
    """The type of every op. An op is immutable, can be pickled, and may be called from many threads.

    A subclass names its function, `class Op(Transform, function=op)`, and lists that function's arguments.
    An op that draws has random state of its own if it has a `seed`, and otherwise uses that of `set_seed`.
    """

    seed: int | None = field(default=None, kw_only=True)

    if TYPE_CHECKING:
        _stream: Stream | None = field(init=False)

    def __post_init__(self) -> None:
        # Copies keep a later change to the caller's list from showing in the repr or in a pickle.
        vars(self).update(
            {k: copy.copy(v) for k, v in vars(self).items() if isinstance(v, list | dict | np.ndarray)}
        )
        vars(self)["_stage"] = self._build()
        seed_key = self._seed_key()
        vars(self)["_stream"] = seed_key and Stream(seed_key)

    @uncompiled
    def __call__(self, /, *inputs: Any, key: KeyLike = None, **targets: Any) -> Any:
        """Transform one sample. All its leading axes, and all inputs, share one draw.

        Args:
            key: Fixes the draw. Without it the op's random state advances. A deterministic op ignores it.
            targets: In place of inputs: `image`, with any of `mask`, `masks`, `boxes`, `keypoints` and
                `matrix`, which move with it, and other names, which ride along. A dict comes back.
        """
        stage = self._stage
        if len(inputs) == 1 and type(inputs[0]) in HOST_TYPES and not targets:  # Nothing to check.
            return stage.run(Sample(inputs), self._key(key, ()) if stage.random else None).unwrapped()
        return run_sample(stage, *self._start(inputs, targets, key)).unwrapped()

    @uncompiled
    def batch(self, /, *inputs: Any, key: KeyLike = None, **targets: Any) -> Any:
        """Transform the samples of a list, or along an array's first axis, with one draw each.

        `op.batch(xs, key=k)[i]` equals `op(xs[i], key=fold_in(k, i))`. The results are stacked if they
        agree in shape and dtype, and are a list otherwise.
        """
        return run_batch(self._stage, *self._start(inputs, targets, key)).unwrapped()

    def draws(self, /, *inputs: Any, key: KeyLike, **targets: Any) -> list[Draw]:
        """What `key` draws for one sample: for each random step that runs, its class name and parameters.

        The sample is transformed, since a draw may depend on its size. Call this outside `jit`.
        """
        with listening() as notes:
            self(*inputs, key=as_key(key), **targets)
        return notes

    def __repr__(self) -> str:
        shown = []
        for parameter in in_call_order(self):
            text = readable(getattr(self, parameter.name))
            if text != readable(parameter.default):
                shown.append(f"{parameter.name}={text}")
        return f"{type(self).__name__}({', '.join(shown)})"

    def __getstate__(self) -> dict[str, Any]:
        state = {parameter.name: getattr(self, parameter.name) for parameter in fields(self)}
        stream = self._stream
        if stream is None and self._stage.random and is_spawning():
            stream = GLOBAL_STREAM  # The new process would not have seen `set_seed`.
        return state | {"_stream": stream}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        vars(self)["_stage"] = self._build()

    @cached_property
    def _stage(self) -> Stage:  # type: ignore[override]
        """Only an op that JAX has put together comes without one, as its leaves may be anything."""
        return self._build()

    def _build(self) -> Stage:
        """Check the fields and build the stage."""
        if (function := type(self)._function) is None:
            raise TypeError(
                f"{type(self).__name__} is only the type of ops; use a subclass that names a function"
            )
        stage: Stage = stage_of(function, type(self).__name__, **self._arguments())
        return stage

    def _arguments(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__ if name != "seed"}

    def _seed_key(self) -> Key | None:
        """Without a seed of its own, an op is seeded by its members."""
        if self.seed is None:
            return key_from_members(leaves(self._arguments()))
        return Key.from_seed(checks.seed("seed", self.seed))

    def _start(self, inputs: Values, targets: Targets, key: KeyLike) -> tuple[Sample, Key | None]:
        """Check the form of a call, and find its key."""
        if targets and inputs:
            main = "audio" if "lengths" in targets else "image"
            raise TypeError(f"with the named targets {', '.join(targets)}, name every input: {main}=...")
        if not (targets or inputs):
            raise TypeError(f"{type(self).__name__} needs an input")
        sample = Sample.named(targets, self._stage.kinds) if targets else Sample(inputs)
        return sample, self._key(key, sample.values) if self._stage.random else None

    def _key(self, key: KeyLike, inputs: Values) -> Key:
        if key is not None:
            return as_key(key)
        for x in inputs:
            examples = (
                dict(zip(map(type, x), x, strict=True)).values() if isinstance(x, list | tuple) else [x]
            )
            if any(map(is_in_trace, examples)):
                raise TypeError(
                    f"{type(self).__name__} needs a key under jit, or one draw would be frozen into the "
                    "compiled program. Pass one in: jax.jit(op)(x, key=jax.random.key(0))"
                )
        return (self._stream or GLOBAL_STREAM).next_key()


def in_call_order(instance: Any) -> list[Field[Any]]:
    """The fields of a dataclass, with those that are passed by name last, and `seed` last of them."""
    return sorted(fields(instance), key=lambda own: (own.kw_only is True, own.name == "seed"))


def key_from_members(members: Iterable[Any]) -> Key | None:
    """One key that depends on the seeds of all the members that have one."""
    key = None
    for member in members:
        op = batch_owner(member) or member
        if isinstance(op, Transform) and (own := op._seed_key()):
            key = own if key is None else key.derive(MEMBER_SEEDS, own.high).derive(MEMBER_SEEDS, own.low)
    return key


def readable(value: Any) -> str:
    """A value as one would write it in a call."""
    if isinstance(value, list):
        return f"[{', '.join(map(readable, value))}]"
    return value.__name__ if isinstance(value, type) or inspect.isfunction(value) else checks.as_code(value)
