"""Transforms made of other transforms."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from .._core import checks, draws, varying
from .._core.draws import Drawn
from .._core.keys import Key, KeyLike
from .._core.target_rules import TargetRule
from .._core.varying import Varying
from .stages import ArrayStage, Sample, Stage, transform
from .stages.action import OP_NAME, Action, toss
from .stages.base import Values, wrap
from .stages.callables import as_input, as_stage
from .stages.chain import Chain, Link
from .stages.choice import Choice
from .stages.peers import TorchvisionMember
from .stages.targets import KINDS, Kinds, declare, merge_kinds
from .stages.views import Views

__all__ = [
    "compose",
    "multi_view",
    "random_apply",
    "random_choice",
    "random_order",
    "random_select_subpolicy",
    "random_subset",
    "uniform_augment",
]

Transforms: TypeAlias = Sequence[Callable[..., Any]]
Policy: TypeAlias = Sequence[Sequence[tuple[Callable[..., Any], Varying]]]

# Up to this many members, every order is a branch of its own, so only the final shapes must agree.
_MOST_MEMBERS_ENUMERATED = 4


@transform
def compose(
    x: Any,
    transforms: Transforms,
    *,
    targets: Mapping[str, str | TargetRule] | None = None,
    channels_first: bool = False,
    key: KeyLike = None,
) -> Any:
    """Run transforms in order, fusing neighbouring image transforms into one pass.

    A tuple result becomes the next step's arguments. Counting only random members, and looking through
    nested `Compose`s, the i-th gets `fold_in(key, i)`: adding a deterministic step changes no draw.

    Args:
        transforms: Ops or plain functions. A function gets a key only if it has a keyword-only `key`
            without a default.
        targets: For names of your own, their kind: "image", "mask", "masks", "boxes", "keypoints" or
            "rotated_boxes". For any name, a kind with rules from `arrayprep.targets`.
            Only the class takes named targets.
        channels_first: Images come and go as (..., C, H, W), and so reach your functions. Each op
            reads them rightly, whatever its `is_hwc`, and `ToTensor` only scales.
        key: Needed if any member is random.

    >>> F.compose([1, 2, 3], [ops.PadEnd([4]), lambda x: x * 10])
    array([10, 20, 30,  0])
    """
    stage = composed(members_of(transforms), declare(targets))
    if checks.flag("channels_first", channels_first):
        stage = stage.with_channels_first()
    return stage(*wrap(x), key=key)


def composed(members: Sequence[Link], kinds: Kinds = KINDS) -> Stage:
    """Nested compositions are flattened, and only the steps that are random take a stream."""
    flat: list[Link] = []
    for member in members:
        if isinstance(member.stage, _Composed):
            flat += [link._replace(place=f"{member.place}: {link.place}") for link in member.stage.links]
        else:
            flat.append(member)
    streams = iter(range(len(flat)))
    links = [link._replace(stream=next(streams) if link.stage.random else None) for link in flat]
    return _Composed(links, kinds=merge_kinds([kinds, *(member.stage.kinds for member in members)]))


@transform
def random_apply(x: Any, transforms: Transforms, prob: Varying = 0.5, *, key: KeyLike) -> Any:
    """With probability `prob` run all the transforms in order; otherwise return the input.

    Under `jit` they must keep the input's shape and dtype, unless `prob` is 0 or 1.

    >>> [F.random_apply([1, 2], [ops.Fill(0)], key=k).tolist() for k in range(3)]
    [[0, 0], [0, 0], [1, 2]]
    """
    return sometimes(varying.probability("prob", prob), composed(members_of(transforms)))(*wrap(x), key=key)


def sometimes(prob: Varying, stage: Stage, otherwise: Stage | None = None) -> Stage:
    """Run `stage` with probability `prob`. It gets the same key, whose slot 0 the coin has used."""
    branches = [otherwise or _Unchanged(), stage]
    if draws.is_number(prob) and prob in (0, 1):
        # It still counts as random, or setting `prob` to 0 would shift the draws of the steps after it.
        return Chain([Link(branches[int(prob)])], random=True, kinds=stage.kinds)
    return Choice(Action(lambda _, applied: applied, toss, {"prob": prob}), branches)


@transform
def random_choice(
    x: Any, transforms: Transforms, *, weights: Sequence[Varying] | None = None, key: KeyLike
) -> Any:
    """Run one of the transforms. Under `jit` they must all give the same shape and dtype.

    Args:
        weights: How likely each is, in any units. By default all are alike.

    >>> [int(F.random_choice(0, [ops.Fill(1), ops.Fill(2), ops.Fill(3)], key=k)) for k in range(6)]
    [3, 2, 1, 1, 2, 3]
    """
    members = members_of(transforms)
    if weights is None:
        return _choice(lambda key: draws.one_of(key, len(members)), members)(*wrap(x), key=key)

    def draw(_: None, key: Key, weights: Sequence[Drawn]) -> dict[str, Drawn]:
        return {"member": draws.weighted(draws.words(key)[0], weights)}

    pick = Action(
        lambda _, member: member, draw, {"weights": varying.weights("weights", weights, len(members))}
    )
    return Choice(pick, [Chain([member]) for member in members])(*wrap(x), key=key)


@transform
def random_subset(x: Any, transforms: Transforms, count: Varying = 1, *, key: KeyLike) -> Any:
    """Run `count` of the transforms, chosen at random, in the order in which they are listed.

    >>> steps = [lambda x: x + 1, lambda x: x + 10, lambda x: x + 100]
    >>> int(F.random_subset(np.array(0), steps, 2, key=0)) in (11, 101, 110)
    True
    """
    members = members_of(transforms)
    arguments = {"count": varying.integer("count", count, 0, len(members))}

    def draw(_: None, key: Key, count: Drawn) -> dict[str, Drawn]:
        applied = []
        for i in range(len(members)):  # Selection sampling, which makes every subset equally likely.
            applied.append(draws.one_of(key, len(members) - i, i) < count)
            count = count - draws.to_int(applied[-1])
        return {"applied": applied}

    def turn(i: int) -> Link:
        pick = Action(lambda _, applied: applied[i], draw, arguments)
        return Link(Choice(pick, [_Unchanged(), Chain([members[i]])], recorded=i == 0))

    return Chain(list(map(turn, range(len(members)))))(*wrap(x), key=key)


@transform
def multi_view(x: Any, transforms: Transforms, *, key: KeyLike = None) -> Any:
    """Give a tuple with the result of each transform on the same input, each with a draw of its own.

    The steps before it, such as decoding, run once. With named targets, each name gets such a tuple.

    >>> large, small = ops.RandomResizedCrop(4), ops.RandomResizedCrop(2)
    >>> [view.shape for view in F.multi_view(np.zeros((8, 8, 3)), [large, large, small], key=0)]
    [(4, 4, 3), (4, 4, 3), (2, 2, 3)]
    """
    views = [Chain([member]) for member in members_of(transforms)]
    return Views(lambda: views, members=views)(*wrap(x), key=key)


@transform
def random_order(x: Any, transforms: Transforms, *, key: KeyLike) -> Any:
    """Run all the transforms, each order being as likely as any other.

    Under `jit` every order must give the same shape and dtype. With more than four transforms, that
    must hold after each step too.

    >>> sorted({int(F.random_order(1, [lambda x: x + 1, lambda x: x * 10], key=k)) for k in range(9)})
    [11, 20]
    """
    members = members_of(transforms)
    count = len(members)
    if count <= _MOST_MEMBERS_ENUMERATED:
        return _every_order(members, 0)(*wrap(x), key=key)
    return _in_turn(members, count)(*wrap(x), key=key)


@transform
def uniform_augment(x: Any, transforms: Transforms, num_ops: int = 2, *, key: KeyLike) -> Any:
    """Draw `num_ops` different transforms, and run each of them, in that order, with probability 1/2.

    This is UniformAugment (LingChen et al., 2020). Under `jit` each transform must keep shape and dtype.

    >>> sorted({int(F.uniform_augment(1, [lambda x: x + 1, lambda x: x * 10], key=k)) for k in range(30)})
    [1, 2, 10, 11, 20]
    """
    members = members_of(transforms)
    turns = checks.integer("num_ops", num_ops, 1, len(members))
    halves = [m._replace(stage=_maybe(0.5, m.stage)) for m in members]
    return _in_turn(halves, turns)(*wrap(x), key=key)


@transform
def random_select_subpolicy(x: Any, policy: Policy, *, key: KeyLike) -> Any:
    """Draw one list of (transform, probability) pairs, and run each of its transforms with its probability.

    Under `jit` all outcomes must have the same shape and dtype.

    >>> policy = [[(ops.Fill(1), 1.0)], [(ops.Fill(2), 1.0), (ops.Fill(3), 0.5)]]
    >>> sorted({int(F.random_select_subpolicy(0, policy, key=k)) for k in range(20)})
    [1, 2, 3]
    """

    def step(place: str, pair: Any) -> tuple[str, Stage]:
        member, prob = checks.sequence(place, pair, lambda _, item: item, (2,))
        return place, _maybe(varying.probability(f"{place}[1]", prob), as_stage(f"{place}[0]", member))

    def subpolicy(place: str, pairs: Any) -> Stage:
        steps = checks.sequence(place, pairs, step)
        return Chain([Link(stage, f"{OP_NAME.get()} {where}", i) for i, (where, stage) in enumerate(steps)])

    members = [Link(stage, None, i) for i, stage in enumerate(checks.sequence("policy", policy, subpolicy))]
    return _choice(lambda key: draws.one_of(key, len(members)), members)(*wrap(x), key=key)


def _maybe(prob: Varying, stage: Stage) -> Stage:
    return sometimes(prob, Chain([Link(stage, stream=0)]))


def _choice(pick: Callable[[Key], Drawn], members: Sequence[Link], then: Sequence[Stage] = ()) -> Stage:
    """Run the member that `pick` draws, and after it the stage in the same place in `then`."""
    places = np.array([member.stream for member in members])

    def draw(_: None, key: Key) -> dict[str, Drawn]:
        index = pick(key)
        return {"_index": index, "member": draws.entry(places, index)}

    branches = [Chain([member, *map(Link, then[i : i + 1])]) for i, member in enumerate(members)]
    return Choice(Action(lambda _, _index: _index, draw, {}), branches)


def _in_turn(members: list[Link], turns: int) -> Stage:
    return Chain([Link(_choice(partial(_member_at, len(members), t), members)) for t in range(turns)])


def _every_order(left: list[Link], turn: int) -> Stage:
    if len(left) == 1:
        return Chain(left)
    rests = [_every_order(left[:i] + left[i + 1 :], turn + 1) for i in range(len(left))]
    return _choice(lambda key: draws.one_of(key, len(left), turn), left, rests)


def _member_at(count: int, turn: int, key: Key) -> Drawn:
    """Each turn picks among the members that are left; step over those that earlier turns took."""
    index = draws.one_of(key, count - turn, turn)
    for earlier in reversed(range(turn)):
        index = index + (index >= draws.one_of(key, count - earlier, earlier))
    return index


def members_of(
    transforms: Transforms, container: str | None = None, argument: str = "transforms"
) -> list[Link]:
    stages, container = checks.sequence(argument, transforms, as_stage), container or OP_NAME.get()
    names = [getattr(t, "__name__", type(t).__name__) for t in transforms]
    moved = next((i for i, name in enumerate(names) if name in ("ToTensor", "HWC2CHW")), len(names))
    stages = tuple(
        stage.with_channels_first() if i > moved and isinstance(stage, TorchvisionMember) else stage
        for i, stage in enumerate(stages)
    )
    return [Link(stage, f"{container} step {i} ({names[i]})", i) for i, stage in enumerate(stages)]


class _Composed(Chain):
    """A chain that an enclosing `Compose` may take apart."""


class _Unchanged(ArrayStage):
    def as_parts(self) -> tuple[()]:
        return ()

    def run(self, sample: Sample, key: Any) -> Sample:
        return sample.checked() if sample.names and not sample.names_of("image") else super().run(sample, key)

    def apply(self, inputs: Values, key: Any, batch_axes: int) -> Values:
        return tuple(map(as_input, inputs))
