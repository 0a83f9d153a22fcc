"""Transforms made of other transforms."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

from .._core import checks, draws
from .._core.draws import Drawn
from .._core.keys import Key, KeyLike
from .stages import Stage
from .stages.base import Values, wrap
from .stages.callables import as_input, as_stage
from .stages.chain import Chain, Link
from .stages.choice import Choice

Transforms: TypeAlias = Sequence[Callable[..., Any]]

# Up to this many members, every order is a branch of its own, so only the final shapes must agree.
_MOST_MEMBERS_ENUMERATED = 4


def compose(x: Any, transforms: Transforms, *, key: KeyLike = None) -> Any:
    """Run transforms in order, fusing neighbouring image transforms into one pass.

    A tuple result becomes the next step's arguments. Counting only random members, and looking through
    nested `Compose`s, the i-th gets `fold_in(key, i)`: adding a deterministic step changes no draw.

    Args:
        transforms: Ops or plain functions. A function with a required keyword-only `key` is given one.
        key: Needed if any member is random.

    >>> F.compose([1, 2, 3], [ops.PadEnd([4]), lambda x: x * 10])
    array([10, 20, 30,  0])
    """
    return prepare_compose(transforms)(*wrap(x), key=key)


def prepare_compose(transforms: Transforms, name: str = "Compose", argument: str = "transforms") -> Stage:
    flat: list[Link] = []
    for member in _members(name, transforms, argument):
        if isinstance(member.stage, _Composed):
            flat += [link._replace(place=f"{member.place}: {link.place}") for link in member.stage.links]
        else:
            flat.append(member)
    streams = iter(range(len(flat)))
    return _Composed([link._replace(stream=next(streams) if link.stage.random else None) for link in flat])


def random_apply(x: Any, transforms: Transforms, prob: float = 0.5, *, key: KeyLike) -> Any:
    """With probability `prob` run all the transforms in order; otherwise return the input.

    Under `jit` they must keep the input's shape and dtype, unless `prob` is 0 or 1.

    >>> [F.random_apply([1, 2], [ops.Fill(0)], key=k).tolist() for k in range(3)]
    [[0, 0], [0, 0], [1, 2]]
    """
    return prepare_random_apply(transforms, prob)(*wrap(x), key=key)


def prepare_random_apply(transforms: Transforms, prob: float) -> Stage:
    branches = [_Unchanged(), prepare_compose(transforms, "RandomApply")]
    prob = checks.probability("prob", prob)
    if prob in (0, 1):
        # It still counts as random, or setting `prob` to 0 would shift the draws of the steps after it.
        return Chain([Link(branches[int(prob)])], random=True)
    return Choice("RandomApply", lambda key: draws.coin(key, prob), branches)


def random_choice(x: Any, transforms: Transforms, *, key: KeyLike) -> Any:
    """Run one of the transforms, each as likely as any other.

    Under `jit` they must all give the same shape and dtype.

    >>> [int(F.random_choice(0, [ops.Fill(1), ops.Fill(2), ops.Fill(3)], key=k)) for k in range(6)]
    [3, 2, 1, 1, 2, 3]
    """
    return prepare_random_choice(transforms)(*wrap(x), key=key)


def prepare_random_choice(transforms: Transforms) -> Stage:
    members = _members("RandomChoice", transforms)
    return Choice("RandomChoice", partial(_one_of, len(members), 0), [Chain([m]) for m in members])


def random_order(x: Any, transforms: Transforms, *, key: KeyLike) -> Any:
    """Run all the transforms, each order being as likely as any other.

    Under `jit` every order must give the same shape and dtype. With more than four transforms, that
    must hold after each step too.

    >>> sorted({int(F.random_order(1, [lambda x: x + 1, lambda x: x * 10], key=k)) for k in range(9)})
    [11, 20]
    """
    return prepare_random_order(transforms)(*wrap(x), key=key)


def prepare_random_order(transforms: Transforms) -> Stage:
    members = _members("RandomOrder", transforms)
    count = len(members)
    if count <= _MOST_MEMBERS_ENUMERATED:
        return _every_order(members, 0)
    branches = [Chain([member]) for member in members]
    return Chain([Link(Choice("RandomOrder", partial(_member_at, count, t), branches)) for t in range(count)])


def _every_order(left: list[Link], turn: int) -> Stage:
    if len(left) == 1:
        return Chain(left)
    branches = [
        Chain([member, Link(_every_order(left[:i] + left[i + 1 :], turn + 1))])
        for i, member in enumerate(left)
    ]
    return Choice("RandomOrder", partial(_one_of, len(left), turn), branches)


def _member_at(count: int, turn: int, key: Key) -> Drawn:
    """Each turn picks among the members that are left; step over those that earlier turns took."""
    index = _one_of(count - turn, turn, key)
    for earlier in reversed(range(turn)):
        index = index + (index >= _one_of(count - earlier, earlier, key))
    return index


def _one_of(count: int, slot: int, key: Key) -> Drawn:
    return draws.below(draws.words(key, slot)[0], count)


def _members(container: str, transforms: Transforms, argument: str = "transforms") -> list[Link]:
    stages = checks.sequence(argument, transforms, as_stage)
    names = [getattr(t, "__name__", type(t).__name__) for t in transforms]
    return [Link(stage, f"{container} step {i} ({names[i]})", i) for i, stage in enumerate(stages)]


class _Composed(Chain):
    """A chain that an enclosing `Compose` may take apart."""


class _Unchanged(Stage):
    def one(self, inputs: Values, key: Any) -> Values:
        return tuple(map(as_input, inputs))

    def stacked(self, inputs: Values, keys: Any) -> Values:
        return self.one(inputs, None)
