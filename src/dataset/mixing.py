"""Take the rows of several datasets in given shares."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count

import numpy as np

from .._core import checks
from .._core.keys import Key
from .arguments import MOST_ROWS
from .nodes import DerivedNode, Epoch, Node
from .ordering import Repeat
from .rows import DatasetError, Job
from .seeds import MIX, permutation, subkey

_ROWS_IN_ROUND = 1024


class Mix(DerivedNode):
    """Each round of rows holds the exact shares in a random order, so resuming passes over rounds at once."""

    spreads = "mix"

    def __init__(
        self, nodes: Sequence[Node], weights: Sequence[float] | None, rows: int | None, seed: Key | None
    ) -> None:
        super().__init__(*(Repeat(node, None) for node in nodes))
        shares = checks.weights("weights", [1] * len(nodes) if weights is None else weights, len(nodes))
        self._weights, self._seed = list(map(Fraction, shares)), seed
        sizes = [node.size for node in nodes if node.size is not None]
        if rows is not None:
            self.size = checks.integer("num_samples", rows, 1, MOST_ROWS)
        elif len(sizes) == len(nodes) or math.inf in sizes:
            self.size = sum(sizes)
        else:
            raise ValueError(
                "mix needs num_samples, since a filter or a generator leaves a dataset's size open"
            )
        self.label = f"mix {self.size} by {', '.join(f'{share:g}' for share in shares)}"

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        key = subkey(epoch.order.key_for(self._seed), MIX)
        first, skipped = divmod(start, _ROWS_IN_ROUND)
        taken = self._shares(first * _ROWS_IN_ROUND)
        for side in self._round(key, first)[:skipped]:
            taken[side] += 1
        sides = [parent.jobs(epoch.branch(side), taken[side]) for side, parent in enumerate(self.parents)]
        for number in count(first):
            if not (choices := self._round(key, number)):
                return
            for side in choices[skipped:]:
                if (job := next(sides[side], None)) is None:
                    raise DatasetError(f"mix needs rows of datasets[{side}], which has none")
                yield job._replace(identity=(*job.identity, side))
            skipped = 0

    def _round(self, key: Key, number: int) -> list[int]:
        """Which parent gives each row of a round."""
        before, after = (self._shares(n * _ROWS_IN_ROUND) for n in (number, number + 1))
        sides = np.repeat(np.arange(len(before)), [b - a for a, b in zip(before, after, strict=True)])
        return list(sides[permutation(key.nth(number), len(sides))].tolist())

    def _shares(self, rows: int) -> list[int]:
        """How many of the first rows each parent gives. Each takes from the rest, so that none ever falls."""
        assert self.size is not None
        rest, weight_left, shares = int(min(rows, self.size)), sum(self._weights), []
        for weight in self._weights:
            shares.append(math.floor(rest * weight / weight_left + Fraction(1, 2)) if weight else 0)
            rest, weight_left = rest - shares[-1], weight_left - weight
        return shares
