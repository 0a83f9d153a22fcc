"""Sources in memory, and the steps. Where no source is named, the values are what MindSpore 2.10 gives."""

import pickle

import numpy as np
import pytest
from harness.images import PHOTOS

import arrayprep as ap
from arrayprep import Relational, ops
from arrayprep.dataset import DatasetError, GeneratorDataset, ImageFolderDataset, NumpySlicesDataset

POSITIONS = np.arange(100_000)[None]
DRAW = [lambda _: POSITIONS, ops.RandomCrop(1), lambda x: x[0, 0]]


def numbers(count, name="n", **options):
    return NumpySlicesDataset(range(count), name, **{"shuffle": False} | options)


def rows(data):
    return [[value.tolist() for value in row] for row in data]


def column(data):
    return [row[0] for row in rows(data)]


@pytest.mark.parametrize(
    ("data", "names", "expected"),
    [
        ([[1, 2], [3]], ["column_0"], [[[1, 2]], [[3]]]),
        (([1, 2.5], np.array(["a", "bc"])), ["column_0", "column_1"], [[1.0, "a"], [2.5, "bc"]]),
        ({"z": [True, False], "a": [b"x", b"y"]}, ["z", "a"], [[True, b"x"], [False, b"y"]]),
    ],
)
def test_slices(data, names, expected):
    data = NumpySlicesDataset(data, shuffle=False)
    assert (data.get_col_names(), rows(data)) == (names, expected)
    assert rows([data[-1]]) == expected[-1:]
    assert all(type(value) is np.ndarray for row in data for value in row)


def test_a_function_that_writes_to_its_row_leaves_the_data_alone():
    values = np.zeros((2, 2))
    data = NumpySlicesDataset(values).map(lambda x: np.add(x, 1, out=x))
    assert column(data) == column(data) == [[1, 1]] * 2
    assert not values.any()


class Rewinding:
    def __iter__(self):
        self.left = [2, 1, 0]
        return self

    def __next__(self):
        if not self.left:
            raise StopIteration
        return self.left.pop()


def reusing_a_buffer():
    buffer = np.zeros((), int)
    for n in range(3):
        buffer[...] = n
        yield buffer


@pytest.mark.parametrize(
    "source",
    [lambda: [0, 1, 2], lambda: reusing_a_buffer, reusing_a_buffer, Rewinding, lambda: iter(range(3))],
)
def test_every_kind_of_generator_source_gives_each_epoch(source):
    data = GeneratorDataset(source(), "n", shuffle=False)
    assert len(data) == 3
    assert column(data) == column(data) == [0, 1, 2]


def test_generator_rows():
    assert rows(GeneratorDataset(lambda: [[1, "a"]], ["n", "s"], [np.int64, str])) == [[1, "a"]]
    assert column(GeneratorDataset(lambda: range(50), "n", shuffle=True, num_samples=3)) == [0, 1, 2]
    assert column(GeneratorDataset(range(50), "n")) != list(range(50))
    [[batch]] = GeneratorDataset(lambda: [{"a": 1}, {"a": 2}], "d").batch(2)
    assert batch["a"].tolist() == [1, 2]
    with pytest.raises(DatasetError, match=r"sample 0.*3 value\(s\)"):
        rows(GeneratorDataset(lambda: [(1, 2, 3)], ["a", "b"]))
    with pytest.raises(DatasetError, match="holds int64, but column_types says float32"):
        rows(GeneratorDataset([1], "a", [np.float32]))


def test_a_source_that_cannot_start_again_says_so():
    items = iter([1])
    data = GeneratorDataset(lambda: items, "n")
    assert column(data) == [1]
    with pytest.raises(DatasetError, match="used up"):
        rows(data)


def test_a_vocabulary_from_a_dataset():
    words = NumpySlicesDataset(["b a b", "c"], "text").map(lambda text: str(text).split())
    assert ops.Vocab.from_dataset(words, "text").vocab() == {"b": 0, "a": 1, "c": 2}


def test_a_generator_object_that_failed_does_not_seem_shorter_next_time():
    data = GeneratorDataset((1 // n for n in (1, 0, 1)), "n")
    for _ in range(2):
        with pytest.raises(DatasetError, match="sample 1: ZeroDivisionError"):
            rows(data)


@pytest.mark.parametrize(
    ("build", "expected"),
    [
        (lambda: numbers(5).skip(1).take(2), [1, 2]),
        (lambda: numbers(2).skip(3), []),
        (lambda: numbers(2).take(), [0, 1]),
        (lambda: numbers(2).repeat().take(5), [0, 1, 0, 1, 0]),
        (lambda: numbers(3).repeat(2).batch(4), [[0, 1, 2, 0], [1, 2]]),
        (lambda: numbers(2).filter(lambda n: False).repeat().take(1).filter(bool), []),
        (lambda: numbers(9).filter(lambda n: n % 2).batch(3, True), [[1, 3, 5]]),
        (lambda: numbers(2) + numbers(1) + numbers(3).skip(2), [0, 1, 0, 2]),
        (lambda: numbers(6).batch(lambda info: info.get_batch_num() + 1), [[0], [1, 2], [3, 4, 5]]),
        (lambda: numbers(4).batch(2).batch(2), [[[0, 1], [2, 3]]]),
        (lambda: numbers(3).map(ops.Mask(Relational.EQ, 2)), [False, False, True]),
        (lambda: numbers(1).map(lambda n: "word"), ["word"]),
    ],
)
def test_steps(build, expected):
    assert column(build()) == expected
    assert len(build()) == len(expected)


def test_zip_concat_rename_and_project():
    pairs = ap.dataset.zip((numbers(2, "a"), numbers(5, "b").skip(2)))
    assert rows(pairs) == [[0, 2], [1, 3]]
    swapped = pairs.rename(["a", "b"], ["b", "a"])
    assert rows(swapped.project(["a", "b"])) == [[2, 0], [3, 1]]
    assert rows(pairs + swapped) == [[0, 2], [1, 3], [2, 0], [3, 1]]


def test_zipped_sources_stay_aligned_and_draw_apart():
    assert all(a == b for a, b in rows(numbers(20, "a", shuffle=True).zip(numbers(20, "b", shuffle=True))))
    views = numbers(20).map(DRAW)
    assert not any(a == b for a, b in rows(views.zip(views.rename("n", "m"))))


@pytest.mark.parametrize(
    "build",
    [
        lambda d: d.map(DRAW).repeat(2).repeat(2),
        lambda d: d.repeat(2).repeat(2).map(DRAW),
        lambda d: (d + d + d + d).map(DRAW),
        lambda d: d.map(DRAW).concat([d.map(DRAW)] * 3),
    ],
)
def test_no_two_copies_of_a_sample_share_a_draw(build):
    assert len(set(column(build(numbers(5, seed=0))))) == 20


def test_shuffle_moves_no_row_further_forward_than_its_buffer():
    data = numbers(300).shuffle(10)
    first, second = column(data), column(data)
    assert first != second
    assert sorted(first) == list(range(300))
    assert max(n - position for position, n in enumerate(first)) == 9


def test_shards_follow_set_seed_however_much_has_been_drawn():
    def shard(seed, number):
        ap.set_seed(seed)
        for _ in range(number):
            ops.RandomHorizontalFlip()([[1]])
        return column(numbers(30, shuffle=True, num_shards=3, shard_id=number))

    assert sorted(shard(1, 0) + shard(1, 1) + shard(1, 2)) == list(range(30))
    assert shard(1, 0) != shard(2, 0)


@pytest.mark.parametrize(
    "build",
    [
        lambda: numbers(40, shuffle=True),
        lambda: numbers(40).shuffle(7).map(abs),
        lambda: numbers(90, shuffle=True, num_samples=40),
        lambda: numbers(80, shuffle=True).filter(lambda n: n % 2),
        lambda: numbers(60, shuffle=True).skip(20),
        lambda: GeneratorDataset(lambda: range(40), "n"),
    ],
)
def test_the_parts_of_a_split_never_overlap(build):
    train, test = build().split([0.75, 0.25])
    assert (len(train), len(test)) == (30, 10)
    seen = [set(column(part.repeat(2)) + column(part)) for part in (train, test)]
    assert [len(seen[0]), len(seen[1]), len(seen[0] | seen[1])] == [30, 10, 40]


def test_split():
    assert [column(part) for part in numbers(10).split([0.75, 0.25], False)] == [list(range(8)), [8, 9]]
    train, test = numbers(30, shuffle=True).split([20, 10], randomize=False)
    assert column(train) != column(train)
    assert sorted(column(test)) == list(range(20, 30))
    tests = [column(numbers(30).split([20, 10], seed=seed)[1]) for seed in (1, 1, 2)]
    assert tests[0] == tests[1] != tests[2]


def test_per_batch_map():
    def centre(values, info):
        return [v - min(values) for v in values], [info.get_batch_num()] * len(values)

    data = numbers(3).zip(numbers(3, "m"))
    data = data.batch(2, per_batch_map=centre, input_columns="m", output_columns=["offset", "batch"])
    assert data.get_col_names() == ["offset", "batch", "n"]
    assert rows(data) == [[[0, 1], [0, 0], [0, 1]], [[0], [1], [2]]]
    assert (data.get_batch_size(), data.output_shapes(), data.output_types()) == (
        2,
        [[2]] * 3,
        [np.int64] * 3,
    )


@pytest.mark.parametrize(
    ("pad_info", "expected"),
    [
        ({}, [[[1, 2], [3, 0], [0, 0]], [["a", ""], ["b", "cd"], ["e", ""]], [7, 8, 9]]),
        (
            {"ids": ([3], -1), "words": ([1], "x")},
            [[[1, 2, -1], [3, -1, -1], [-1] * 3], [["a"], ["b"], ["e"]], [7, 8, 9]],
        ),
        (
            {"ids": None, "words": (None, "<pad>")},
            [[[1, 2], [3, 0], [0, 0]], [["a", "<pad>"], ["b", "cd"], ["e", "<pad>"]], [7, 8, 9]],
        ),
    ],
)
def test_padded_batch(pad_info, expected):
    data = {"ids": [[1, 2], [3], []], "words": [["a"], ["b", "cd"], ["e"]], "label": [7, 8, 9]}
    data = NumpySlicesDataset(data, shuffle=False).padded_batch(3, pad_info=pad_info)
    assert rows(data) == [expected]
    assert data.output_types()[0] == np.int64


@pytest.mark.parametrize("library", ["jax", "torch"])
def test_batches_move_to_a_device_and_are_augmented_there(library):
    module = pytest.importorskip(library)
    kind = module.Array if library == "jax" else module.Tensor
    images = np.arange(4 * 6 * 6, dtype=np.uint8).reshape(4, 6, 6, 1)
    source = NumpySlicesDataset((images, list("abcd")), ["image", "name"], seed=0)
    augment = ops.Compose([ops.RandomCrop(4), ops.RandomHorizontalFlip()]).batch
    [[on_host, _]] = source.batch(4).map(augment)
    [[moved, names]] = source.batch(4).to_device(library).map(augment)
    assert (isinstance(moved, kind), type(names)) == (True, np.ndarray)
    np.testing.assert_array_equal(moved, on_host)
    ragged = NumpySlicesDataset([[1], [2, 3]], shuffle=False).to_device(library).padded_batch(2, pad_info={})
    assert column(ragged) == [[[1, 0], [2, 3]]]


def test_arrays_of_any_library_are_moved():
    import jax

    on_jax = NumpySlicesDataset([[1, 2]]).to_device("jax")
    [[moved]] = on_jax.to_device("jax", "cpu")
    assert moved.committed
    torch = pytest.importorskip("torch")
    tensors = NumpySlicesDataset(torch.ones(1, 2))
    assert next(iter(tensors.to_device("torch", "meta")))[0].is_meta
    assert isinstance(next(iter(tensors.to_device("jax")))[0], jax.Array)


def test_64_bit_ids_in_a_list_are_not_rounded():
    assert column(NumpySlicesDataset([2**63 + 1, 1], shuffle=False)) == [2**63 + 1, 1]


def test_an_id_that_jax_cannot_hold_is_an_error_or_stays_on_the_host():
    data = NumpySlicesDataset({"x": [1], "id": [2**32 + 5]})
    with pytest.raises(DatasetError, match=r"to_device \(on id\).*do not fit int32"):
        rows(data.to_device("jax"))
    assert rows(data.to_device("jax", "cpu", columns="x")) == [[1, 2**32 + 5]]


def test_mean_and_std():
    rng = np.random.default_rng(0)
    images = [rng.normal([1e9, 0, 5], [1, 2, 3], (height, 7, 3)) for height in (3, 0, 50, 1)]
    pixels = np.concatenate(images).reshape(-1, 3)
    expected = pixels.mean(0), pixels.std(0)
    data = NumpySlicesDataset(images)
    np.testing.assert_allclose(data.mean_std(), expected, rtol=1e-7)
    planar = data.map(lambda x: x.transpose(2, 0, 1))
    np.testing.assert_allclose(planar.mean_std(channel_axis=0), expected, rtol=1e-7)
    np.testing.assert_allclose(NumpySlicesDataset(np.uint8([[[0, 255]]])).mean_std(), [[127.5], [127.5]])
    with pytest.raises(DatasetError, match="Decode it first"):
        ImageFolderDataset(PHOTOS).mean_std()


def test_looking_at_a_dataset_changes_no_draw():
    def run(look):
        ap.set_seed(3)
        data = numbers(9, shuffle=True).map(DRAW).filter(bool).batch(3)
        if look:
            len(data), data.output_shapes(), data.mean_std(channel_axis=0)
        return column(data)

    assert run(False) == run(True)


def test_a_pipeline_can_be_pickled():
    steps = [ops.Decode(), ops.RandomResizedCrop(4)]
    data = ImageFolderDataset(PHOTOS, seed=0).map(steps, num_parallel_workers=1).skip_errors().shuffle(3)
    data = data.split([4, 1])[0].repeat(2).padded_batch(3, pad_info={})
    rows(data)
    assert rows(pickle.loads(pickle.dumps(data))) == rows(data)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: NumpySlicesDataset([]), "not empty"),
        (lambda: NumpySlicesDataset(([1], [1, 2])), "equally long"),
        (lambda: NumpySlicesDataset([[1], [2]], ["a", "b"]), "A list is one column"),
        (lambda: NumpySlicesDataset("text"), "must be a list or an array"),
        (lambda: GeneratorDataset([1]), "column_names is required"),
        (lambda: GeneratorDataset(5, "n"), "source must be"),
        (lambda: GeneratorDataset(Rewinding(), "n", num_shards=2, shard_id=0), "__getitem__ and __len__"),
        (lambda: numbers(2).shuffle(1), "buffer_size"),
        (lambda: numbers(2).repeat(0), "count"),
        (lambda: len(numbers(2).repeat()), "without end"),
        (lambda: len(numbers(2).repeat().skip_errors().filter(bool).batch(2)), "without end"),
        (lambda: numbers(2).zip(numbers(2)), "different names"),
        (lambda: numbers(2) + numbers(2, "m"), "same columns"),
        (lambda: numbers(2).zip(numbers(2, "m")).rename("n", "m"), "would overwrite"),
        (lambda: NumpySlicesDataset([2**63 + 1, -1]), "neither int64 nor uint64"),
        (lambda: numbers(4).repeat(2).map(abs).split([4, 4]), "before repeat"),
        (lambda: numbers(4).split([1, 2]), "add up to the 4 rows"),
        (lambda: numbers(4).split([0.5, 0.4]), "add up to 1"),
        (lambda: numbers(4).split([0.99, 0.01]), "empty"),
        (lambda: numbers(2).padded_batch(2, pad_info={"m": None}), "pad_info names 'm'"),
        (lambda: numbers(2).batch(2).skip_errors(), "before batch"),
        (lambda: numbers(2).to_device("cuda"), "library must be"),
        (lambda: numbers(2).map(lambda n: n, python_multiprocessing=True), "top level of a module"),
    ],
)
def test_bad_arguments(build, message):
    with pytest.raises((TypeError, ValueError), match=message):
        build()
