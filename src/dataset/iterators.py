"""Iterate over epochs, and save and resume the place reached."""

import sys
import weakref
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from inspect import GEN_CLOSED, getgeneratorstate
from typing import Any, Generic, TypeVar

from .._core import checks
from .._core.keys import Key
from .._core.streams import GLOBAL_STREAM
from .._core.threefry import WORD
from .nodes import Epoch, Node
from .pool import Pool
from .rows import Row
from .seeds import Seeds, common_seed
from .verdicts import Verdicts

T = TypeVar("T")

_STATE_VERSION = 1


@dataclass
class Progress:
    """What a dataset remembers between iterators. `set_epoch` gives it a new one."""

    next_epoch: int = 0
    verdicts: dict[str, Verdicts] = field(default_factory=dict)


@dataclass
class _Place:
    """All that fixes the rest of a run. The epoch's key is `stream.nth(draw)`."""

    epoch: int
    stream: Key
    draw: int
    common: Key
    row: int = 0
    finished: bool = False
    verdicts: dict[str, Verdicts] = field(default_factory=dict)

    def following(self) -> "_Place":
        return _Place(self.epoch + 1, self.stream, self.draw + 1, self.common)


class Epochs(Generic[T]):
    """Each `for` loop runs to the end of an epoch. It starts where `next` or an earlier loop stopped."""

    def __init__(
        self,
        node: Node,
        seed: Key | None,
        workers: int,
        progress: Callable[[], Progress],
        present: Callable[[Row], T],
        ended: Callable[[int], None],
        limit: int,
    ) -> None:
        self._node, self._seed, self._workers, self._present = node, seed, workers, present
        self._progress, self._seen_progress, self._ended = progress, progress(), ended
        self._limit, self._started = checks.integer("num_epochs", limit, -1), 0
        self._place: _Place | None = None
        self._entered = False
        # A loop is its epoch's only owner, so that leaving it stops the workers. For `next`, this is.
        self._running: Callable[[], Generator[T, None, None] | None] = _nothing
        self._held: Generator[T, None, None] | None = None

    def __iter__(self) -> "Rows[T]":
        return Rows(self)

    def __next__(self) -> T:
        rows = self._open()
        row = next(rows)
        self._held = rows
        return row

    def state_dict(self) -> dict[str, Any]:
        """The place after the last row given, as plain data that JSON can hold."""
        place = self._reached()
        if place.finished:
            place = place.following()
        return {
            "version": _STATE_VERSION,
            "pipeline": self._node.outline(),
            "epoch": place.epoch,
            "row": place.row,
            "stream": list(place.stream),
            "draw": place.draw,
            "common": list(place.common),
            "dropped": {name: verdicts.saved() for name, verdicts in list(place.verdicts.items())},
        }

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Go on from a saved place: the next loop gives the rest of that epoch, and later ones follow."""
        self._place, self._entered = _parse(state, self._node), False
        self._held, self._running, self._seen_progress = None, _nothing, self._progress()

    def close(self) -> None:
        """Stop the workers of an epoch that `next` has begun."""
        self._held = None

    def _converted(self, convert: Callable[[T], T]) -> "Epochs[T]":
        """This iterator, which from now on passes each row through `convert`."""
        present = self._present
        self._present = lambda row: convert(present(row))
        return self

    def _open(self) -> Generator[T, None, None]:
        rows, self._held = self._running(), None
        if rows is None or getgeneratorstate(rows) == GEN_CLOSED:
            place = self._rest_of_epoch() or self._next_epoch()
            self._place, self._entered, self._seen_progress.verdicts = place, True, place.verdicts
            rows = _rows(self._node, self._seed, self._workers, place, self._present, self._ended)
            self._running = weakref.ref(rows)
        return rows

    def _reached(self) -> _Place:
        if self._place is None:
            stream, draw = (self._seed, 0) if self._seed else GLOBAL_STREAM.advance()
            self._place = _Place(self._progress().next_epoch, stream, draw, common_seed())
            self._seen_progress = self._progress()
        return self._place

    def _rest_of_epoch(self) -> _Place | None:
        place = self._reached() if self._entered and self._progress() is self._seen_progress else None
        if place is None or place.finished or place.row == self._node.size:
            return None
        return _parse(self.state_dict(), self._node)  # A copy, which an abandoned thread cannot change.

    def _next_epoch(self) -> _Place:
        if self._started == self._limit:
            raise RuntimeError(f"this iterator was made with num_epochs={self._limit}, and has run that many")
        self._started += 1
        if self._entered and not self._seed:
            GLOBAL_STREAM.advance()  # Each epoch uses up a draw, so that a later iterator does not repeat it.
        place, progress = self._reached(), self._progress()
        if self._entered:
            place = place.following()
        if progress is not self._seen_progress:
            place = _Place(progress.next_epoch, place.stream, place.draw, place.common)
        self._seen_progress, progress.next_epoch = progress, place.epoch + 1
        return place


class Rows(Generic[T]):
    """The rows of one epoch. Its workers stop when it is closed or dropped."""

    def __init__(self, owner: Epochs[T]) -> None:
        self._owner, self._rows = owner, owner._open()

    def __iter__(self) -> "Rows[T]":
        return self

    def __next__(self) -> T:
        return next(self._rows)

    def state_dict(self) -> dict[str, Any]:
        """The place after the last row given, as plain data that JSON can hold."""
        return self._owner.state_dict()

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Give the rest of a saved epoch instead."""
        self._owner.load_state_dict(state)
        self.close()
        self._rows = self._owner._open()

    def close(self) -> None:
        """Stop the workers."""
        self._rows.close()


@contextmanager
def trial(seed: Key | None, workers: int) -> Iterator[Epoch]:
    """An epoch for looking at a dataset. It is not counted, and draws nothing from the global state."""
    common = common_seed()
    seeds = Seeds(0, (seed or common).fold_in(0), common)
    with Pool(workers) as pool:
        yield Epoch(seeds, seeds, pool, {}, quiet=True)


def _nothing() -> None:
    """Like a weak reference whose object is gone."""


def _rows(
    node: Node,
    seed: Key | None,
    workers: int,
    place: _Place,
    present: Callable[[Row], T],
    ended: Callable[[int], None],
) -> Generator[T, None, None]:
    key = seed.fold_in(place.epoch) if seed else place.stream.nth(place.draw)
    seeds = Seeds(place.epoch, key, place.common)
    with Pool(workers) as pool:
        for row in pool.prefetch(node.jobs(Epoch(seeds, seeds, pool, place.verdicts), place.row)):
            place.row += 1
            yield present(row)
    place.finished = True
    ended(place.row)


def _parse(state: Mapping[str, Any], node: Node) -> _Place:
    outline = node.outline()
    if not isinstance(state, Mapping) or state.get("version") != _STATE_VERSION:
        raise ValueError(f"state must come from state_dict, in version {_STATE_VERSION}, got {state!r:.80}")
    if state.get("pipeline") != outline:
        raise ValueError(f"state is of another pipeline: {state.get('pipeline')}, where this is {outline}")
    try:
        verdicts = {name: Verdicts.restored(*saved) for name, saved in state["dropped"].items()}
        most_rows = sys.maxsize if node.size is None else int(min(node.size, sys.maxsize))
        return _Place(
            checks.integer("epoch", state["epoch"]),
            _key("stream", state["stream"]),
            checks.integer("draw", state["draw"], 0, sys.maxsize),
            _key("common", state["common"]),
            checks.integer("row", state["row"], 0, most_rows),
            verdicts=verdicts,
        )
    except Exception as error:
        raise ValueError(f"state is damaged: {error!r}") from error


def _key(name: str, words: Any) -> Key:
    return Key(*checks.sequence(name, words, lambda name, word: checks.integer(name, word, 0, WORD), (2,)))
