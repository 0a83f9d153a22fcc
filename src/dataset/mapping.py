"""Steps that change the columns of each row."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from .._core import checks
from .._core.keys import DATASET_STEP, Key
from ..functional.containers import Transforms, composed, members_of
from ..functional.stages import Sample
from ..functional.stages.borrowing import run_borrowing
from ..functional.stages.chain import Chain
from ..functional.stages.clips import with_clip_kinds
from ..functional.stages.targets import KINDS, Kinds, flags_of
from ..ops.base import key_from_members
from . import arguments
from .arguments import Columns
from .calls import Caller
from .nodes import Epoch, Node, RowNode
from .rows import Job, Names, Row, as_cell, failure, writable
from .seeds import sample_key


class Layout:
    """Where a function's inputs come from in a row, and where its results go.

    Attributes:
        inputs_of: Picks the function's inputs from a row.
        names: The inputs' and the outputs' names, if the function takes and gives named targets.
    """

    def __init__(self, columns: Names, inputs: Names, outputs: Names, named: bool = False) -> None:
        self.names = (inputs, outputs) if named else None
        self.inputs, self.inputs_of = inputs, picker(map(columns.index, inputs))
        self.outputs = outputs
        others = [name for name in columns if name not in inputs]
        if set(others) & set(outputs):
            raise ValueError(f"output_columns {list(outputs)} would overwrite a column that is not an input")
        # Each result takes its input's place; if their numbers differ, the results come first.
        if len(inputs) == len(outputs):
            renamed = dict(zip(inputs, outputs, strict=True))
            self.columns = tuple(renamed.get(name, name) for name in columns)
        else:
            self.columns = (*outputs, *others)
        self._pick = picker(
            len(columns) + outputs.index(name) if name in outputs else columns.index(name)
            for name in self.columns
        )

    def arrange(self, row: Sequence[Any], results: Sequence[Any]) -> Row:
        if len(results) != len(self.outputs):
            raise ValueError(f"there are {len(results)} results for the output_columns {list(self.outputs)}")
        return self._pick((*row, *results))


def picker(places: Iterable[int]) -> Callable[[Row], Row]:
    """A function from a row to the tuple of its values at these places."""
    first, *others = places
    return itemgetter(first, *others) if others else itemgetter(slice(first, first + 1))


def layout_of(
    columns: Names,
    input_columns: Columns | None,
    output_columns: Columns | None,
    named: bool = False,
    kinds: Kinds = KINDS,
) -> Layout:
    if not checks.flag("named", named) and input_columns is None:
        input_columns = columns[:1]
    outputs = inputs = arguments.existing("input_columns", input_columns, columns)
    if named:
        flags = Sample.named(dict.fromkeys(inputs), kinds).flag_names()
        outputs = (*inputs, *(name for name in flags if name not in inputs))
    if output_columns is not None:
        outputs = arguments.names("output_columns", output_columns)
    return Layout(columns, inputs, outputs, named)


class Operations:
    """The operations of a `map`, run as one. Like an op, it is rebuilt from them when it is unpickled."""

    def __init__(self, transforms: Transforms) -> None:
        self._stage = composed(members_of(transforms, "map", "operations"))
        self._transforms = list(transforms)
        self.random, self.seed = self._stage.random, key_from_members(transforms)
        self.kinds, self.calls_user_code = self._stage.kinds, self._stage.calls_user_code

    def __call__(self, inputs: Row, key: Key | None, names: tuple[Names, Names] | None) -> Row:
        if names is None:
            return run_borrowing(self._stage, Sample(inputs), key).values
        given, expected = names
        sample = Sample(inputs, 0, given, with_clip_kinds(given, self.kinds))
        targets = run_borrowing(self._stage, sample, key).targets
        if not targets.keys() >= set(expected) or targets.keys() - {*given, *expected, *map(flags_of, given)}:
            raise ValueError(f"the result holds {list(targets)}, but output_columns are {list(expected)}")
        return tuple([targets[name] for name in expected])

    @property
    def takes_lists(self) -> bool:
        return isinstance(self._stage, Chain) and self._stage.is_one_image_stage

    def on_list(self, images: list[Any], keys: Key | None) -> Any:
        return self._stage.run(Sample((images,), 1), keys).values[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return Operations, (self._transforms,)


class Map(RowNode):
    """Its keys depend on the seed, the epoch, its `number` among the maps and the sample, and no more."""

    label = "map"

    def __init__(
        self,
        parent: Node,
        operations: Operations,
        layout: Layout,
        number: int,
        seed: Key | None,
        workers: int | None = None,
        processes: bool = False,
    ) -> None:
        super().__init__(parent)
        self._layout, self.columns, self._number = layout, layout.columns, number
        self.random, self._seed = operations.random, operations.seed or seed
        self._call = Caller(operations, number, self._seed, workers, processes)
        self.name = f"map {number} (on {', '.join(layout.inputs)})"
        self._borrows = parent.lends and not operations.calls_user_code  # Ops never write to their inputs.
        self._operations, is_plain = (
            operations,
            not layout.names and len(layout.inputs) == len(layout.outputs) == 1,
        )
        self.fills_batches = self._borrows and is_plain and operations.takes_lists and not processes

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        if self._borrows:
            run = partial(_with_copies, self.runner(epoch))
            return (job.then(run) for job in self.parent.lent_jobs(epoch, start))
        return self.each(epoch, start, self.runner(epoch))

    def runner(self, epoch: Epoch) -> Callable[[Job], Row]:
        """The function from one of the parent's jobs to the row."""
        return partial(self._run, epoch, self._key(epoch))

    def columns_of(self, epoch: Epoch, jobs: list[Job]) -> Row | None:
        """The columns of a batch of its jobs, with the images stacked. None if a row is at fault.

        Over a cache no decoding is left, and a call and a copy for each image would be a third of the time.
        """
        rows = []
        for job in jobs:
            epoch.pool.check()
            rows.append(job.argument.run())
        columns = tuple(map(list, zip(*rows, strict=True)))
        if key := self._key(epoch):
            key = Key(*np.array([sample_key(key, job.identity) for job in jobs], np.uint32).T)
        try:
            images = self._operations.on_list(self._layout.inputs_of(columns)[0], key)
        except Exception:
            return None
        return self._layout.arrange(columns, [images]) if isinstance(images, np.ndarray) else None

    def recipe(self) -> Any:
        return self._call.function, self._layout.inputs, self._layout.outputs, self._layout.names

    def _key(self, epoch: Epoch) -> Key | None:
        return epoch.draws.key_for(self._seed).derive(DATASET_STEP, self._number) if self.random else None

    def _run(self, epoch: Epoch, key: Key | None, job: Job) -> Row:
        row, identity, layout = job.run(), job.identity, self._layout
        try:
            own_key = key and sample_key(key, identity)
            results = self._call(epoch, identity, layout.inputs_of(row), own_key, layout.names)
            return layout.arrange(row, (*map(as_cell, results),))
        except Exception as error:
            raise failure(self.name, job.origin(), error) from error


class Project(RowNode):
    """Picks columns, and gives them `names`."""

    label = "project"

    def __init__(self, parent: Node, picked: Names, names: Names | None = None) -> None:
        super().__init__(parent)
        self._pick = picker(map(parent.columns.index, picked))
        self._picked, self.columns = picked, names or picked

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        return self.each(epoch, start, self._run)

    def recipe(self) -> Any:
        return self._picked, self.columns

    def _run(self, job: Job) -> Row:
        return self._pick(job.run())


def _with_copies(run: Callable[[Job], Row], job: Job) -> Row:
    return writable(run(job))
