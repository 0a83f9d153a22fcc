"""Ops made of other ops."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from textwrap import indent

from .._core.target_rules import TargetRule
from .._core.varying import Varying
from ..functional import containers
from ..functional.containers import Policy, Transforms
from .base import Transform, readable

__all__ = [
    "Compose",
    "MultiView",
    "RandomApply",
    "RandomChoice",
    "RandomOrder",
    "RandomSelectSubpolicy",
    "RandomSubset",
    "UniformAugment",
]

_LINE_WIDTH = 100


class Container(Transform):
    """Hands keys to its members. Without a seed of its own, it is seeded by theirs."""

    transforms: Transforms

    def __repr__(self) -> str:
        text = super().__repr__()
        if len(text) <= _LINE_WIDTH:
            return text.replace("transforms=", "", 1)
        members = "".join(indent(f"{readable(member)},\n", "    ") for member in self.transforms)
        return text.replace(f"transforms={readable(self.transforms)}", f"[\n{members}]", 1)


class Compose(Container, function=containers.compose):
    targets: Mapping[str, str | TargetRule] | None = field(default=None, kw_only=True)
    channels_first: bool = field(default=False, kw_only=True)


class RandomApply(Container, function=containers.random_apply):
    prob: Varying = 0.5


class RandomChoice(Container, function=containers.random_choice):
    weights: Sequence[Varying] | None = field(default=None, kw_only=True)


class RandomSubset(Container, function=containers.random_subset):
    count: Varying = 1


class MultiView(Container, function=containers.multi_view):
    pass


class RandomOrder(Container, function=containers.random_order):
    pass


class UniformAugment(Container, function=containers.uniform_augment):
    num_ops: int = 2


class RandomSelectSubpolicy(Transform, function=containers.random_select_subpolicy):
    policy: Policy
