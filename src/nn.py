"""Ops as torch modules. Of all of arrayprep, only importing this imports torch."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ._core import checks
from ._core.compilers import uncompiled
from ._core.keys import Key
from ._core.streams import GLOBAL_STREAM, Stream
from ._core.varying import leaves
from .ops import Transform

__all__ = ["Module"]

# Tools that import every module of a package must get by without torch.
torch: Any = import_module("torch") if find_spec("torch") else None
_Layer: Any = torch.nn.Module if torch else object


class Module(_Layer):  # type: ignore[misc]
    """An op as a layer, for `nn.Sequential` and the like. It acts in `eval` mode too.

    Its random state is in its `state_dict`. That is the op's own if the op has a seed, and is otherwise drawn
    now from that of `set_seed`. Any `nn.Parameter` among the op's arguments is one of its parameters.

    Args:
        batch: Call `op.batch`, which draws for each sample along the first axis, rather than the op itself.
    """

    def __init__(self, op: Transform, *, batch: bool = True) -> None:
        if torch is None:
            raise ImportError("arrayprep.nn needs torch")
        super().__init__()
        if not isinstance(op, Transform):
            raise TypeError(f"op must be an op; put a function or a list in ops.Compose. Got {op!r:.80}")
        self.op, self.batch = op, checks.flag("batch", batch)
        self._stream = (op._stream or Stream(GLOBAL_STREAM.next_key())) if op._stage.random else None
        for i, parameter in enumerate(_parameters_of(op)):
            self.register_parameter(f"argument{i}", parameter)

    @uncompiled
    def forward(self, *inputs: Any, key: Any = None, **targets: Any) -> Any:
        if key is None and self._stream:
            key = self._stream.next_key()
        return (self.op.batch if self.batch else self.op)(*inputs, key=key, **targets)

    def get_extra_state(self) -> Any:
        """A tensor, which `torch.load(weights_only=True)` and safetensors accept."""
        if self._stream is None:
            return torch.empty(0, dtype=torch.int64, device="cpu")
        key, position, children = self._stream._state
        return torch.tensor([*key, position, children], dtype=torch.int64, device="cpu")

    def set_extra_state(self, state: Any) -> None:
        if len(state) != len(self.get_extra_state()):
            raise ValueError(f"the state is that of an op that is {'not ' * bool(self._stream)}random")
        if self._stream:
            high, low, position, children = state.tolist()
            self._stream.__setstate__((Key(high, low), position, children))

    def extra_repr(self) -> str:
        return f"{self.op!r}{'' if self.batch else ', batch=False'}"


def _parameters_of(op: Transform) -> list[Any]:
    found = []
    for value in leaves(op._arguments()):
        if isinstance(value, Transform):
            found += _parameters_of(value)
        elif isinstance(value, torch.nn.Parameter):
            found.append(value)
    return found
