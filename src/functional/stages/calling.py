"""From a user's call, with whatever library's arrays, to a run of a stage."""

from typing import TYPE_CHECKING, Any

from ..._core.arrays import on_device_of
from ..._core.keys import Key
from ..primitives.control import by_shard
from .borrowing import run_borrowing
from .sample import Sample
from .tv_tensors import holds_tv_tensors, run_typed

if TYPE_CHECKING:
    from .base import Stage


def run_sample(stage: "Stage", sample: Sample, key: Key | None) -> Sample:
    if holds_tv_tensors(sample):
        return run_typed(run_sample, stage, sample, key, 0)
    with on_device_of(sample.main):
        return run_borrowing(stage, sample, key)


def run_batch(stage: "Stage", given: Sample, key: Key | None) -> Sample:
    """Run on a batch as a user gives it, with one key for the whole."""
    if holds_tv_tensors(given):
        return run_typed(run_batch, stage, given, key, 1, run_sample)
    with on_device_of(given.main):
        return run_borrowing(stage, given, key, _run_columns)


def _run_columns(stage: "Stage", given: Sample, key: Key | None) -> Sample:
    batch = given.as_batch()

    def run(columns: Any, keys: Key | None) -> Any:
        result = stage.run(batch.with_targets(columns) if batch.names else Sample(columns, 1), keys)
        return result.targets or result.values

    columns: Any = batch.targets or batch.values
    results = by_shard(batch.main, run, columns, key and key.per_sample(batch.size))
    return batch.with_targets(results) if batch.names else Sample(results, 1)
