"""What all ops share: they are immutable dataclasses around a stage, and may hold random state."""

import copy
import inspect
from collections.abc import Callable, Iterable
from dataclasses import Field, dataclass, field, fields
from enum import Enum
from typing import TYPE_CHECKING, Any, ClassVar, dataclass_transform

import numpy as np

from .._core import checks
from .._core.arrays import is_in_trace, on_device_of
from .._core.keys import MEMBER_SEEDS, Key, KeyLike, as_key
from .._core.notes import Draw, listening
from .._core.streams import GLOBAL_STREAM, Stream, is_spawning
from ..functional.stages import Stage
from ..functional.stages.base import Values, unwrap
from ..functional.stages.callables import Op, batch_owner
from ..functional.stages.targets import Targets, check_names


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
class _Dataclass(Op):
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def __init_subclass__(cls, function: Callable[..., Any] | None = None) -> None:
        """Make the class a dataclass, with the docstring of the `function` that it stands for."""
        if not cls.__module__.startswith(f"{__package__}."):
            # A container fuses its members without calling them, so it would skip an override.
            raise TypeError("ops cannot be subclassed; write a function, which any container accepts")
        if function is not None:
            cls.__doc__ = f"{inspect.getdoc(function)}\n\nThe class form of `functional.{function.__name__}`."
        dataclass(cls, frozen=True, eq=False, repr=False, init="__init__" not in vars(cls))


class Transform(_Dataclass):
    """The type of every op. An op is immutable, can be pickled, and may be called from many threads."""

    if TYPE_CHECKING:
        _stream: Stream | None = field(init=False)

    def __post_init__(self) -> None:
        # Copies keep a later change to the caller's list from showing in the repr or in a pickle.
        vars(self).update(
            {k: copy.copy(v) for k, v in vars(self).items() if isinstance(v, list | dict | np.ndarray)}
        )
        vars(self)["_stage"] = self._prepare()
        seed_key = self._seed_key()
        vars(self)["_stream"] = seed_key and Stream(seed_key)

    def __call__(self, /, *inputs: Any, key: KeyLike = None, **targets: Any) -> Any:
        """Transform one sample. All its leading axes, and all inputs, share one draw.

        Args:
            key: Fixes the draw. Without it the op's random state advances. A deterministic op ignores it.
            targets: In place of inputs: `image`, with any of `mask`, `masks`, `boxes`, `keypoints` and
                `matrix`, which move with it, and other names, which ride along. A dict comes back.
        """
        stage = self._stage
        if (
            len(inputs) == 1 and type(inputs[0]) is np.ndarray and not targets
        ):  # The usual call, with no detour.
            return unwrap(stage.one(inputs, self._key(key, ()) if stage.random else None))
        own_key = self._start(inputs, targets, key)
        with on_device_of(inputs[0] if inputs else targets.get("image")):
            return stage.named(targets, own_key, 0) if targets else unwrap(stage.one(inputs, own_key))

    def batch(self, /, *inputs: Any, key: KeyLike = None, **targets: Any) -> Any:
        """Transform the samples of a list, or along an array's first axis, with one draw each.

        `op.batch(xs, key=k)[i]` equals `op(xs[i], key=fold_in(k, i))`. The results are stacked if they
        agree in shape and dtype, and are a list otherwise.
        """
        stage, own_key = self._stage, self._start(inputs, targets, key)
        with on_device_of(inputs[0] if inputs else targets.get("image")):
            if targets:
                return stage.named_batch_from(targets, own_key)
            return unwrap(stage.batch_from(inputs, own_key))

    def draws(self, /, *inputs: Any, key: KeyLike, **targets: Any) -> list[Draw]:
        """What `key` draws for one sample: for each random step that runs, its class name and parameters.

        The sample is transformed, since a draw may depend on its size. Call this outside `jit`.
        """
        with listening() as notes:
            self(*inputs, key=as_key(key), **targets)
        return notes

    def __repr__(self) -> str:
        shown = []
        for parameter in sorted(fields(self), key=lambda parameter: parameter.kw_only is True):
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
        vars(self)["_stage"] = self._prepare()

    def _prepare(self) -> Stage:
        """Check the fields and build the stage."""
        raise TypeError(f"{type(self).__name__} is only the type of ops; use one of its subclasses")

    def _seed_key(self) -> Key | None:
        return None

    def _start(self, inputs: Values, targets: Targets, key: KeyLike) -> Key | None:
        """Check the form of a call, and find its key."""
        if targets:
            if inputs:
                raise TypeError(f"with the named targets {', '.join(targets)}, name every input: image=...")
            check_names(targets)
        elif not inputs:
            raise TypeError(f"{type(self).__name__} needs an input")
        return self._key(key, inputs or tuple(targets.values())) if self._stage.random else None

    def _key(self, key: KeyLike, inputs: Values) -> Key:
        if key is not None:
            return as_key(key)
        for x in inputs:
            if any(map(is_in_trace, x)) if isinstance(x, list | tuple) else is_in_trace(x):
                raise TypeError(
                    f"{type(self).__name__} needs a key under jit, or one draw would be frozen into the "
                    "compiled program. Pass one in: jax.jit(op)(x, key=jax.random.key(0))"
                )
        return (self._stream or GLOBAL_STREAM).next_key()


class RandomTransform(Transform):
    """An op that draws. With a `seed` it has random state of its own; without, that of `set_seed`."""

    seed: int | None = field(default=None, kw_only=True)

    def _seed_key(self) -> Key | None:
        return None if self.seed is None else Key.from_seed(checks.seed("seed", self.seed))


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
    if isinstance(value, Enum):
        return checks.spelled(value)
    if isinstance(value, list):
        return f"[{', '.join(map(readable, value))}]"
    return value.__name__ if isinstance(value, type) or inspect.isfunction(value) else repr(value)
