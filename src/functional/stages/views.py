"""Make several results from one sample."""

import copy
from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import Any

from .base import Stage
from .sample import Sample
from .targets import merge_kinds


class Views(Stage):
    """Gives a result for each of the stages that `branches()` lists, all of which get the same key.

    With named targets, each that moves comes back as a tuple with an entry for each branch. So does every
    other entry, if the branches are `members` of the user's, which may change anything.
    """

    def __init__(self, branches: Callable[[], Sequence[Stage]], *, members: Sequence[Stage] = ()) -> None:
        self._branches, self.has_members = branches, bool(members)
        self.random = any(stage.random for stage in members)
        self.calls_user_code = any(stage.calls_user_code for stage in members)
        self.borrows = all(stage.borrows for stage in members)
        self.kinds = merge_kinds(stage.kinds for stage in members)

    def with_channels_first(self) -> Stage:
        views = copy.copy(self)
        views._branches = cache(lambda: [branch.with_channels_first() for branch in self._branches()])
        return views

    def run(self, sample: Sample, key: Any) -> Sample:
        if not sample.names and len(sample.values) != 1:
            count = len(sample.values)
            raise TypeError(f"this transform takes 1 input, got {count}; name them as image= and mask=")
        given = sample if sample.is_ragged else sample.checked()
        results = [branch.run(given, key if branch.random else None) for branch in self._branches()]
        first = results[0]
        if not sample.names:
            return first.with_values(value for result in results for value in result.values)
        if len(results) == 1 and not self.has_members:
            return first
        moving = {*first.kinds, *first.flag_names()}
        return _joined(results, [name for name in first.names if self.has_members or name in moving])


class EachView(Stage):
    """The steps that follow `MultiView`. They run on one view at a time, with the same draw for all."""

    def __init__(self, rest: Stage) -> None:
        self._rest, self.random = rest, rest.random
        self.calls_user_code, self.borrows, self.kinds = rest.calls_user_code, rest.borrows, rest.kinds

    def run(self, sample: Sample, key: Any) -> Sample:
        if not sample.names:
            return self._rest.run(sample, key)
        results = [self._rest.run(sample.with_values(view), key) for view in zip(*sample.values, strict=True)]
        return _joined(results, results[0].names)


def _joined(views: Sequence[Sample], repeated: Collection[str]) -> Sample:
    first, targets = views[0], [view.targets for view in views]
    if any(set(view.names) != set(first.names) for view in views):
        raise ValueError("every view must come out with the same targets")
    return first.with_targets(
        first.targets | {name: tuple(own[name] for own in targets) for name in repeated}
    )
