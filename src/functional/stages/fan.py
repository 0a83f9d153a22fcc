"""Make several results from one image."""

from collections.abc import Callable, Iterable
from typing import Any

from .base import Stage, Values
from .targets import FOLLOWERS, Targets


class Fan(Stage):
    """Runs `first`, and then each of the stages that `branches()` gives on its result.

    With named targets, each one that moves comes back as a tuple with an entry for each branch.
    """

    def __init__(self, first: Stage | None, branches: Callable[[], Iterable[Stage]]) -> None:
        self._first = first
        self._branches = branches

    def one(self, inputs: Values, key: Any) -> Values:
        inputs = self._first.one(_single(inputs), None) if self._first else _single(inputs)
        return tuple(branch.one(inputs, None)[0] for branch in self._branches())

    def batch(self, inputs: Values, keys: Any) -> Values:
        inputs = self._first.batch(_single(inputs), None) if self._first else _single(inputs)
        return tuple(branch.batch(inputs, None)[0] for branch in self._branches())

    def named(self, targets: Targets, key: Any, batch_axes: int) -> Targets:
        targets = self._first.named(targets, None, batch_axes) if self._first else targets
        results = [branch.named(targets, None, batch_axes) for branch in self._branches()]
        moved = results[0].keys() & {"image", "valid", *FOLLOWERS} if len(results) > 1 else ()
        return results[0] | {name: tuple(result[name] for result in results) for name in moved}


def _single(inputs: Values) -> Values:
    if len(inputs) != 1:
        raise TypeError(f"this transform takes 1 input, got {len(inputs)}; name them as image= and mask=")
    return inputs
