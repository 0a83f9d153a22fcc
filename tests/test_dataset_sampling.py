"""Weighted draws, mixing, batches by length, and steps that change the number of rows."""

from collections import Counter
from itertools import islice

import numpy as np
import pytest
from harness.images import PHOTOS
from test_dataset_steps import DRAW, column, numbers, rows

from arrayprep import compat, dataset
from arrayprep.dataset import (
    BalancedSampler,
    DatasetError,
    NumpySlicesDataset,
    RepeatedSampler,
    WeightedSampler,
    mix,
)


def drawn(count, sampler, **options):
    return numbers(count, sampler=sampler, **{"shuffle": None, "seed": 0} | options)


def test_draws_follow_the_weights():
    counts = np.bincount(column(drawn(5, WeightedSampler([0, 1, 3, 0, 6], 5000))), minlength=5)
    np.testing.assert_allclose(counts / 5000, [0, 0.1, 0.3, 0, 0.6], rtol=0.12)


def test_without_replacement_each_comes_once_and_the_heavy_more_surely():
    weights = [0] * 100 + [1] * 1000 + [9] * 1000
    found = column(drawn(2100, WeightedSampler(weights, 200, replacement=False)))
    assert len(set(found)) == 200
    assert min(found) >= 100
    assert 165 < sum(n >= 1100 for n in found) < 192
    assert sorted(column(drawn(3, WeightedSampler([1e-300, 0, 1e300], replacement=False)))) == [0, 2]


@pytest.mark.parametrize("sampler", [WeightedSampler([1, 5, 2] * 4), RepeatedSampler(3)])
def test_shards_deal_out_one_draw_and_each_repeat_is_augmented_anew(sampler):
    def epoch(**shard):
        return rows(drawn(12, sampler, **shard).map(lambda n: (n, n), "n", ["x", "n"]).map(DRAW))

    whole = epoch()
    assert [epoch(num_shards=3, shard_id=i) for i in range(3)] == [whole[i::3] for i in range(3)]
    assert len({n for _, n in whole}) < len({x for x, _ in whole}) == 12


def test_repeats_come_together_and_epochs_hold_other_samples():
    data = drawn(20, RepeatedSampler(4))
    first, second = column(data), column(data)
    assert first == np.repeat(first[::4], 4).tolist()
    assert len(set(first)) == 5 < len(set(first + second))


def test_classes_are_drawn_equally_often():
    labels = ["common"] * 95 + ["rare"] * 4 + ["single"]
    for sampler in BalancedSampler("kind", 3000), BalancedSampler(labels, 3000):
        counts = Counter(column(NumpySlicesDataset({"kind": labels}, sampler=sampler, seed=0)))
        np.testing.assert_allclose(list(counts.values()), [1000] * 3, rtol=0.1)
    photos = dataset.ImageFolderDataset(PHOTOS, sampler=BalancedSampler(num_samples=9))
    assert len(photos) == 9


def test_mindspores_samplers():
    """The labels and lengths are what MindSpore 2.10 gives."""
    labelled = {"label": [1, 5, 5, 5, 0, 0], "n": range(6)}
    found = rows(compat.NumpySlicesDataset(labelled, sampler=compat.PKSampler(2)))
    assert [label for label, _ in found] == [0, 0, 1, 1, 5, 5]
    assert len({n for _, n in found}) == 5
    found = column(drawn(6, compat.WeightedRandomSampler([1, 1])))
    assert (len(found), set(found)) == (6, {0, 1})


def test_a_state_is_refused_under_other_weights():
    state = iter(drawn(2, WeightedSampler([1, 2]))).state_dict()
    with pytest.raises(ValueError, match="another pipeline"):
        iter(drawn(2, WeightedSampler([2, 1]))).load_state_dict(state)


def test_mixing_gives_exact_shares_in_a_random_order():
    small, large = numbers(3, shuffle=True, seed=0), numbers(3000, shuffle=True).map(lambda n: n + 10)
    found = column(mix([small, large, small.map(lambda n: -n - 1)], [0.3, 0.7, 0], 2500))
    assert Counter(n for n in found if n < 10) == {0: 250, 1: 250, 2: 250}
    assert len({n for n in found if n >= 10}) == 1750
    assert 15 < sum(n < 10 for n in found[:100]) < 45


def test_an_endless_mix_resumes_anywhere_at_once():
    def rows_from(row, count):
        parts = [numbers(n, shuffle=True, seed=0).repeat() for n in (5, 7, 9)]
        resumed = mix(parts, [1, 0.0004, 2]).map(DRAW).create_tuple_iterator()
        resumed.load_state_dict(resumed.state_dict() | {"row": row})
        return rows(islice(resumed, count))

    assert rows_from(2**40 - 30, 60)[40:] == rows_from(2**40 + 10, 20)


def ragged(lengths=(1, 5, 2, 7, 3, 4, 6), **options):
    columns = {"a": [np.arange(1, n + 1) for n in lengths], "b": [np.full(n % 2 + 1, n) for n in lengths]}
    return NumpySlicesDataset(columns, **{"shuffle": False} | options)


@pytest.mark.parametrize("known", [None, (1, 5, 2, 7, 3, 4, 6)])
def test_buckets_are_mindspores(known):
    assert rows(ragged().bucket_batch_by_length(["a"], [3, 6], [2, 2, 3], known_lengths=known)) == [
        [[[1, 0], [1, 2]], [[1, 1], [2, 0]]],
        [[[1, 2, 3, 4, 5], [1, 2, 3, 0, 0]], [[5, 5], [3, 3]]],
        [[[1, 2, 3, 4]], [[4]]],
        [[[1, 2, 3, 4, 5, 6, 7], [1, 2, 3, 4, 5, 6, 0]], [[7, 7], [6, 0]]],
    ]
    arguments = ["a"], [3, 8], [3, 2, 3], None, {"a": ([None], -1), "b": ([2], 0)}, True
    expected = [
        [[[1, 2, 3, 4, 5, -1, -1], [1, 2, 3, 4, 5, 6, 7]], [[5, 5], [7, 7]]],
        [[[1, 2, 3, -1, -1, -1, -1], [1, 2, 3, 4, -1, -1, -1]], [[3, 3], [4, 0]]],
        [[[1, -1], [1, 2]], [[1, 1], [2, 0]]],
        [[[1, 2, 3, 4, 5, 6, -1]], [[6, 0]]],
    ]
    assert rows(ragged().bucket_batch_by_length(*arguments, known_lengths=known)) == expected
    assert rows(ragged().bucket_batch_by_length(*arguments, True, known_lengths=known)) == expected[:2]


LENGTHS = np.random.default_rng(0).integers(1, 60, 300)


@pytest.mark.parametrize("known", [None, LENGTHS])
def test_batches_fill_their_budget_and_change_between_epochs(known):
    data = ragged(LENGTHS, shuffle=True, seed=0).batch_by_length(200, known_lengths=known, lengths="a")
    first, second = ([(a.size, *sorted(lengths.tolist())) for a, _, lengths in data] for _ in range(2))
    assert sorted(n for _, *lengths in first for n in lengths) == sorted(LENGTHS)
    assert max(size for size, *_ in first) <= 200
    assert len(first) == len(second) == len(data) < 1.2 * LENGTHS.sum() / 200
    assert sorted(first) != sorted(second)


@pytest.mark.parametrize("shards", [2, 7, 40])
def test_known_lengths_give_shards_equal_counts_and_each_sample_once(shards):
    columns = {"n": range(100), "seconds": LENGTHS[:100] / 10}
    sources = [NumpySlicesDataset(columns, num_shards=shards, shard_id=i) for i in range(shards)]
    epochs = [column(source.batch_by_length(20, known_lengths="seconds")) for source in sources]
    assert len(set(map(len, epochs))) == 1
    assert sorted(n for epoch in epochs for batch in epoch for n in batch) == list(range(100))


def test_known_lengths_keep_to_a_part_of_a_split():
    part, _ = numbers(300, shuffle=True).split([0.6, 0.4])
    batches = column(part.batch_by_length(200, known_lengths=LENGTHS))
    assert sorted(n for batch in batches for n in batch) == sorted(column(part))


def test_flat_map_copies_the_other_columns_into_each_row():
    data = NumpySlicesDataset({"text": ["a b", "", "c"], "n": [1, 2, 3]}, shuffle=False)
    words = data.flat_map(lambda text: enumerate(str(text).split()), "text", ["place", "word"])
    assert rows(words.map(lambda n: np.add(n, 1, out=n), "n")) == [[0, "a", 2], [1, "b", 2], [0, "c", 4]]
    assert column(numbers(3).flat_map(lambda n: numbers(n + 1))) == [0, 0, 1, 0, 1, 2]
    mindspores = compat.NumpySlicesDataset([[0, 1], [2, 3]], shuffle=False)
    assert column(mindspores.flat_map(lambda row: numbers(row[0][1]).repeat(2))) == [0, 0, 0, 1, 2, 0, 1, 2]


def test_flat_map_passes_an_error_on_to_skip_errors():
    data = numbers(4).flat_map(lambda n: [6 // int(n)] * 2).skip_errors()
    assert (column(data), data.num_skipped()) == ([6, 6, 3, 3, 2, 2], 1)


@pytest.mark.parametrize(
    ("build", "error", "message"),
    [
        (lambda: WeightedSampler([1, -1]), ValueError, r"weights\[1\] must be finite and at least 0"),
        (lambda: WeightedSampler([1, np.nan]), ValueError, r"weights\[1\]"),
        (lambda: drawn(2, WeightedSampler([0, 0])), ValueError, "not all be 0"),
        (lambda: drawn(3, WeightedSampler([1, 1])), ValueError, "each of the source's 3 samples"),
        (lambda: drawn(2, WeightedSampler([0, 1], 2, False)), ValueError, "only 1 can be drawn"),
        (lambda: drawn(2, BalancedSampler()), ValueError, "cannot list a column 'label'"),
        (lambda: drawn(4, RepeatedSampler()).split([2, 2]), ValueError, "a weight of 0"),
        (lambda: drawn(4, RepeatedSampler())[0], TypeError, "cannot be indexed"),
        (lambda: mix([numbers(2), numbers(2, "m")]), ValueError, "mix needs the same columns"),
        (lambda: mix([numbers(2).filter(bool), numbers(2)]), ValueError, "needs num_samples"),
        (
            lambda: mix([numbers(1).filter(bool), numbers(2)], None, 4),
            DatasetError,
            r"datasets\[0\], which has none",
        ),
        (lambda: mix([numbers(2)] * 2).split([2, 2]), ValueError, "split belongs before mix"),
        (lambda: numbers(2).flat_map(lambda n: (n, n)), DatasetError, "must yield its rows"),
        (lambda: ragged().batch_by_length(6), DatasetError, "sample 3.*length of 7 is beyond the budget"),
        (
            lambda: numbers(2).batch_by_length(6, known_lengths=[1, 7]),
            ValueError,
            "sample 1.*beyond the budget",
        ),
        (lambda: numbers(2).batch_by_length(6), DatasetError, "no axis -1"),
        (lambda: numbers(2).filter(bool).batch_by_length(6, known_lengths=[1, 1]), ValueError, "only map"),
        (lambda: ragged().bucket_batch_by_length("a", [5, 3], [1] * 3), ValueError, "must rise"),
        (lambda: ragged().bucket_batch_by_length("a", [3], [1]), TypeError, "must hold 2 values"),
        (
            lambda: ragged().bucket_batch_by_length("a", [3], [1, 1], None, {}, True),
            DatasetError,
            "last bucket",
        ),
    ],
)
def test_errors(build, error, message):
    with pytest.raises(error, match=message):
        rows(build())
