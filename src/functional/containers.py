"""Transforms made of other transforms."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

from .._core import checks, draws
from .._core.draws import Drawn
from .._core.keys import Key, KeyLike
from .._core.notes import note
from .stages import Stage
from .stages.base import Values, wrap
from .stages.callables import as_input, as_stage
from .stages.chain import Chain, Link
from .stages.choice import Choice
from .stages.targets import Targets

Transforms: TypeAlias = Sequence[Callable[..., Any]]
Policy: TypeAlias = Sequence[Sequence[tuple[Callable[..., Any], float]]]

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
    stage = prepare_compose(transforms, "RandomApply")
    return prepare_sometimes("RandomApply", checks.probability("prob", prob), stage)


def prepare_sometimes(name: str, prob: float, stage: Stage, otherwise: Stage | None = None) -> Stage:
    """Run `stage` with probability `prob`. It gets the same key, whose slot 0 the coin has used."""
    branches = [otherwise or _Unchanged(), stage]
    if prob in (0, 1):
        # It still counts as random, or setting `prob` to 0 would shift the draws of the steps after it.
        return Chain([Link(branches[int(prob)])], random=True)

    def toss(key: Key) -> Drawn:
        heads = draws.coin(key, prob)
        note(name, applied=heads == 1)
        return heads

    return Choice(name, toss, branches)


def random_choice(x: Any, transforms: Transforms, *, key: KeyLike) -> Any:
    """Run one of the transforms, each as likely as any other.

    Under `jit` they must all give the same shape and dtype.

    >>> [int(F.random_choice(0, [ops.Fill(1), ops.Fill(2), ops.Fill(3)], key=k)) for k in range(6)]
    [3, 2, 1, 1, 2, 3]
    """
    return prepare_random_choice(transforms)(*wrap(x), key=key)


def prepare_random_choice(transforms: Transforms) -> Stage:
    members = _members("RandomChoice", transforms)
    return _choice("RandomChoice", lambda key: draws.one_of(key, len(members)), members)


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
    return _in_turn("RandomOrder", members, count)


def uniform_augment(x: Any, transforms: Transforms, num_ops: int = 2, *, key: KeyLike) -> Any:
    """Draw `num_ops` different transforms, and run each of them, in that order, with probability 1/2.

    This is UniformAugment (LingChen et al., 2020). Under `jit` each transform must keep shape and dtype.

    >>> sorted({int(F.uniform_augment(1, [lambda x: x + 1, lambda x: x * 10], key=k)) for k in range(30)})
    [1, 2, 10, 11, 20]
    """
    return prepare_uniform_augment(transforms, num_ops)(*wrap(x), key=key)


def prepare_uniform_augment(transforms: Transforms, num_ops: int) -> Stage:
    members = _members("UniformAugment", transforms)
    turns = checks.integer("num_ops", num_ops, 1, len(members))
    halves = [m._replace(stage=_maybe("UniformAugment", 0.5, m.stage)) for m in members]
    return _in_turn("UniformAugment", halves, turns)


def random_select_subpolicy(x: Any, policy: Policy, *, key: KeyLike) -> Any:
    """Draw one list of (transform, probability) pairs, and run each of its transforms with its probability.

    Under `jit` all outcomes must have the same shape and dtype.

    >>> policy = [[(ops.Fill(1), 1.0)], [(ops.Fill(2), 1.0), (ops.Fill(3), 0.5)]]
    >>> sorted({int(F.random_select_subpolicy(0, policy, key=k)) for k in range(20)})
    [1, 2, 3]
    """
    return prepare_random_select_subpolicy(policy)(*wrap(x), key=key)


def prepare_random_select_subpolicy(policy: Policy) -> Stage:
    name = "RandomSelectSubpolicy"

    def step(place: str, pair: Any) -> tuple[str, Stage]:
        transform, prob = checks.sequence(place, pair, lambda _, item: item, (2,))
        return place, _maybe(
            name, checks.probability(f"{place}[1]", prob), as_stage(f"{place}[0]", transform)
        )

    def subpolicy(place: str, pairs: Any) -> Stage:
        steps = checks.sequence(place, pairs, step)
        return Chain([Link(stage, f"{name} {where}", i) for i, (where, stage) in enumerate(steps)])

    members = [Link(stage, None, i) for i, stage in enumerate(checks.sequence("policy", policy, subpolicy))]
    return _choice(name, lambda key: draws.one_of(key, len(members)), members)


def _maybe(name: str, prob: float, stage: Stage) -> Stage:
    return prepare_sometimes(name, prob, Chain([Link(stage, stream=0)]))


def _choice(
    name: str, pick: Callable[[Key], Drawn], members: Sequence[Link], then: Sequence[Stage] = ()
) -> Stage:
    """Run the member that `pick` draws, and after it the stage in the same place in `then`."""

    def noted(key: Key) -> Drawn:
        index = pick(key)
        if type(index) is int:
            note(name, member=members[index].stream)
        return index

    return Choice(name, noted, [Chain([m, *map(Link, then[i : i + 1])]) for i, m in enumerate(members)])


def _in_turn(name: str, members: list[Link], turns: int) -> Stage:
    return Chain([Link(_choice(name, partial(_member_at, len(members), t), members)) for t in range(turns)])


def _every_order(left: list[Link], turn: int) -> Stage:
    if len(left) == 1:
        return Chain(left)
    rests = [_every_order(left[:i] + left[i + 1 :], turn + 1) for i in range(len(left))]
    return _choice("RandomOrder", lambda key: draws.one_of(key, len(left), turn), left, rests)


def _member_at(count: int, turn: int, key: Key) -> Drawn:
    """Each turn picks among the members that are left; step over those that earlier turns took."""
    index = draws.one_of(key, count - turn, turn)
    for earlier in reversed(range(turn)):
        index = index + (index >= draws.one_of(key, count - earlier, earlier))
    return index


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

    def on_targets(self, targets: Targets, key: Any, batch_axes: int) -> Targets:
        return super().on_targets(targets, key, batch_axes) if "image" in targets else targets
