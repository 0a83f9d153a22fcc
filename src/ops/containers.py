"""Ops made of other ops."""

from textwrap import indent

from .._core.keys import Key
from ..functional import containers
from ..functional.containers import Policy, Transforms
from ..functional.stages import Stage
from .base import RandomTransform, key_from_members, readable

_LINE_WIDTH = 100


class Container(RandomTransform):
    """Hands keys to its members. Without a seed of its own, it is seeded by theirs."""

    transforms: Transforms

    def _seed_key(self) -> Key | None:
        return super()._seed_key() or key_from_members(self.transforms)

    def __repr__(self) -> str:
        text = super().__repr__()
        if len(text) <= _LINE_WIDTH:
            return text.replace("transforms=", "", 1)
        members = "".join(indent(f"{readable(member)},\n", "    ") for member in self.transforms)
        return text.replace(f"transforms={readable(self.transforms)}", f"[\n{members}]", 1)


class Compose(Container, function=containers.compose):
    def _prepare(self) -> Stage:
        return containers.prepare_compose(self.transforms)


class RandomApply(Container, function=containers.random_apply):
    prob: float = 0.5

    def _prepare(self) -> Stage:
        return containers.prepare_random_apply(self.transforms, self.prob)


class RandomChoice(Container, function=containers.random_choice):
    def _prepare(self) -> Stage:
        return containers.prepare_random_choice(self.transforms)


class RandomOrder(Container, function=containers.random_order):
    def _prepare(self) -> Stage:
        return containers.prepare_random_order(self.transforms)


class UniformAugment(Container, function=containers.uniform_augment):
    num_ops: int = 2

    def _prepare(self) -> Stage:
        return containers.prepare_uniform_augment(self.transforms, self.num_ops)


class RandomSelectSubpolicy(RandomTransform, function=containers.random_select_subpolicy):
    policy: Policy

    def _prepare(self) -> Stage:
        return containers.prepare_random_select_subpolicy(self.policy)

    def _seed_key(self) -> Key | None:
        return super()._seed_key() or key_from_members(op for pairs in self.policy for op, _ in pairs)
