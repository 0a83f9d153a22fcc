"""Every source and step keeps the engine's promises. A new one needs a line in `CASES`."""

import inspect
import json
import shutil
import weakref
from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import islice

import cloudpickle
import numpy as np
import pytest
from harness.stored import COUNT, LABELS, LENGTHS, write_all
from test_dataset_steps import DRAW

from arrayprep import compat, dataset, ops
from arrayprep.dataset import DatasetError
from arrayprep.dataset.ray import tasks_of

EVERY = list(range(COUNT))
SHARDS = 4


@dataclass
class Case:
    """
    Attributes:
        source: From the folder of files and a source's options. Its first column shows the sample's number.
        steps: From rows of `n` and `tokens`, and a scratch folder.
        gives: The samples of an epoch, sorted, or None if they are drawn.
        place: What an error says of sample 20.
        even: Whether its shards are equally long.
        on_ray: Whether `to_ray` takes it.
    """

    source: object = lambda root, **options: dataset.NumpySlicesDataset(
        {"n": EVERY, "label": LABELS}, **options
    )
    steps: object = lambda data, folder: data
    gives: object = tuple(EVERY)
    place: str = "sample 20"
    even: bool = True
    on_ray: bool = True


def stored(kind, *names, place="1/20.png", **fixed):
    return Case(
        lambda root, **options: kind(*(root / name for name in names), **fixed | options), place=place
    )


def sampled(sampler, source=Case.source):
    return Case(partial(source, sampler=sampler), gives=None)


def step(steps, **expected):
    return Case(steps=lambda data, folder: steps(data), **expected)


def table(name, place, **fixed):
    return stored(dataset.TableDataset, name, place=place, decode=True, **fixed)


def is_kept(n):
    return n % 5 > 0


def fail_unless_kept(n):
    return n + 0 * (1 // int(is_kept(n)))


def first_of(tokens):
    yield from (tokens[:1] for _ in range(int(tokens[0]) % 3))


def as_image(tokens):
    return np.full((4, 4, 1), tokens[0], np.uint8)


MOSAIC = [ops.RandomApply([ops.Mosaic(8)])] if hasattr(ops, "Mosaic") else []
KEPT = list(filter(is_kept, EVERY))
STREAMED = table("*.parquet", "2.parquet, row 2", buffer_bytes=2000)
BUCKETS = ("tokens", [4, 8], [4, 3, 2])
CASES = {
    "ImageFolderDataset": stored(dataset.ImageFolderDataset, "images", decode=True),
    "CocoDataset": stored(dataset.CocoDataset, "", "coco.json", masks=True, targets=True, decode=True),
    "SegmentationDataset": stored(dataset.SegmentationDataset, "images", "masks", decode=True),
    "YoloDataset": stored(dataset.YoloDataset, "images", decode=True),
    "TableDataset csv": table("table.csv", "table.csv, row 21", path_columns="image"),
    "TableDataset tsv": table("table.tsv", "table.tsv, row 21", path_columns="image"),
    "TableDataset jsonl": table("table.jsonl", "table.jsonl, row 21", path_columns="image"),
    "TableDataset parquet": table("*.parquet", "2.parquet, row 2"),
    "TableDataset streamed": STREAMED,
    "TarDataset": stored(dataset.TarDataset, "{0..2}.tar", place="2.tar, 20", decode=True),
    "TextFileDataset": stored(dataset.TextFileDataset, "lines.txt", place="lines.txt, line 21"),
    "CSVDataset": stored(compat.CSVDataset, "lines.txt", place="lines.txt, row 21", column_names=["n"]),
    "ManifestDataset": stored(compat.ManifestDataset, "list.manifest", decode=True),
    "Cifar10Dataset": stored(dataset.Cifar10Dataset, "", place="sample 20"),
    "Cifar100Dataset": stored(dataset.Cifar100Dataset, "", place="sample 20"),
    "MnistDataset": stored(dataset.MnistDataset, "", place="sample 20"),
    "NumpySlicesDataset": Case(),
    "GeneratorDataset": Case(lambda root, **options: dataset.GeneratorDataset(EVERY, "n", **options)),
    "WeightedSampler": sampled(dataset.WeightedSampler(LENGTHS)),
    "WeightedSampler once": Case(
        partial(Case.source, sampler=dataset.WeightedSampler(LENGTHS, replacement=False))
    ),
    "BalancedSampler": sampled(dataset.BalancedSampler()),
    "BalancedSampler streamed": sampled(dataset.BalancedSampler(), STREAMED.source),
    "RepeatedSampler": sampled(dataset.RepeatedSampler()),
    "WeightedRandomSampler": sampled(compat.WeightedRandomSampler(LENGTHS)),
    "PKSampler": sampled(compat.PKSampler(11, shuffle=True)),
    "map": step(lambda d: d.map(DRAW, "tokens")),
    "map of groups": step(
        lambda d: d.filter(lambda n: True, "n").repeat().take(len(d)).map([as_image, *MOSAIC], "tokens")
    ),
    "project rename": step(lambda d: d.rename("tokens", "ids").project("n")),
    "filter": step(lambda d: d.filter(is_kept, "n"), gives=KEPT, even=False),
    "skip_errors": step(lambda d: d.map(fail_unless_kept).skip_errors(), gives=KEPT, even=False),
    "flat_map": step(
        lambda d: d.flat_map(first_of, "tokens"), gives=[n for n in EVERY for _ in range(n % 3)], even=False
    ),
    "flat_map later": step(
        lambda d: (
            d.flat_map(first_of, "tokens").map(fail_unless_kept).skip_errors().repeat().shuffle(4).take(20)
        ),
        gives=None,
    ),
    "shuffle": step(lambda d: d.shuffle(3)),
    "repeat": step(lambda d: d.repeat(2), gives=sorted(EVERY * 2)),
    "skip take": step(lambda d: d.skip(1).take(15), gives=None),
    "concat": step(lambda d: d + d, gives=sorted(EVERY * 2)),
    "zip": step(lambda d: d.zip(d.rename(["n", "tokens"], ["m", "ids"]))),
    "split": step(lambda d: d.split([0.7, 0.3])[0], gives=None),
    "mix": step(lambda d: dataset.mix([d, d.take(2), d.filter(is_kept, "n")], [4, 2, 1], 30), gives=None),
    "to_device": step(lambda d: d.to_device("jax", columns="n")),
    "batch": step(lambda d: d.project("n").batch(2)),
    "padded_batch": step(lambda d: d.padded_batch(2, lengths="tokens")),
    "bucket_batch_by_length": step(lambda d: d.bucket_batch_by_length(*BUCKETS), even=False, on_ray=False),
    "bucket_batch_by_length known": step(lambda d: d.bucket_batch_by_length(*BUCKETS, known_lengths=LENGTHS)),
    "batch_by_length": step(
        lambda d: d.batch_by_length(20, "tokens", buffer_size=9), even=False, on_ray=False
    ),
    "batch_by_length known": step(
        lambda d: d.batch_by_length(20, "tokens", known_lengths=LENGTHS, lengths="tokens")
    ),
    "batch_by_length drawn": Case(
        partial(Case.source, sampler=dataset.BalancedSampler()),
        lambda d, folder: d.batch_by_length(20, "tokens", known_lengths=LENGTHS),
        gives=None,
    ),
    "cache": step(lambda d: d.cache()),
    "cache in a folder": Case(
        steps=lambda d, folder: d.filter(is_kept, "n").cache(folder), gives=KEPT, even=False
    ),
}
each_case = pytest.mark.parametrize("case", CASES.values(), ids=CASES)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_all(tmp_path_factory.mktemp("stored"))


def number_and_tokens(value):
    n = int(np.asarray(value).flat[0])
    return np.array(n), np.full(LENGTHS[n], n)


def built(case, root, folder, workers=2, watch=number_and_tokens, **options):
    """It ends with a random step."""
    source = case.source(root, **{"seed": 5} | options)
    first = source.get_col_names()[0]
    rows = source.project(first).map(watch, first, ["n", "tokens"], num_parallel_workers=workers)
    data = case.steps(rows, folder)
    return data.map(lambda n: (n, DRAW[1](DRAW[0](n))), "n", ["n", "draw"])


def plain(rows):
    return [[np.asarray(value).tolist() for value in row] for row in rows]


def samples(rows):
    return [int(n) for row in rows for n in np.ravel(row[0])]


def test_the_table_is_complete():
    listed = {word for name in CASES for word in name.split()}
    steps = inspect.getmembers(dataset.Dataset, inspect.isfunction)
    wanted = {name for name, method in steps if "Dataset" in str(method.__annotations__.get("return"))}
    wanted |= {name for name in (*dataset.__all__, *compat.__all__) if name.endswith("Dataset")}
    wanted |= {name for name in dataset.__all__ if name.endswith("Sampler")}
    assert {name for name in wanted - listed if not name.startswith("_")} == {"Dataset"}


@each_case
def test_epochs_differ_and_do_not_depend_on_the_workers(case, root, tmp_path):
    one, many = ([plain(data) for _ in range(2)] for data in (built(case, root, tmp_path, n) for n in (1, 5)))
    assert one == many
    assert samples(one[0]) != samples(one[1])
    assert len({row[1][0][0] for row in one[0] + one[1]}) > 0.9 * len(one[0] + one[1])
    assert len(built(case, root, tmp_path)) == len(one[0])
    if case.gives:
        assert sorted(samples(one[0])) == sorted(samples(one[1])) == list(case.gives)


@each_case
def test_shards_are_equally_long_and_share_out_the_epoch(case, root, tmp_path):
    shards = [built(case, root, tmp_path, num_shards=SHARDS, shard_id=i, seed=None) for i in range(SHARDS)]
    for _ in range(2):
        epochs = [plain(shard) for shard in shards]
        assert not case.even or len(set(map(len, epochs))) == 1
        if case.gives:
            found, wanted = Counter(n for epoch in epochs for n in samples(epoch)), Counter(case.gives)
            assert not wanted - found
            assert len(found - wanted) <= -COUNT % SHARDS * max(wanted.values())


@each_case
@pytest.mark.parametrize(
    "shard", [{}, {"num_shards": 2, "shard_id": 1, "seed": None}], ids=["whole", "shard"]
)
def test_resuming_is_exact(case, shard, root, tmp_path):
    def start():
        return built(case, root, tmp_path, **shard).create_tuple_iterator()

    original, states, expected = start(), [], []
    plain(original)
    for row in original:
        expected += plain([row])
        states.append(json.dumps(original.state_dict()))
    following = plain(original)
    for given in sorted({1, len(states) // 2, len(states) - 1} - {0}):
        (resumed := start()).load_state_dict(json.loads(states[given - 1]))
        assert plain(resumed) == expected[given:]
    assert plain(resumed) == following


@pytest.mark.parametrize(
    "name", [name for name in CASES if name not in ("map of groups", "flat_map later", "mix")]
)
def test_resuming_computes_no_earlier_row(name, root, tmp_path):
    case, computed = CASES[name], []
    original = built(case, root, tmp_path).create_tuple_iterator()
    states = [original.state_dict() for _ in original]
    resumed = built(case, root, tmp_path, watch=lambda x: computed.append(1) or number_and_tokens(x))
    (rows := resumed.create_tuple_iterator()).load_state_dict(states[-2])
    computed.clear()
    [last] = plain(rows)
    # A filter may still have to judge rows at the end.
    assert len(computed) <= 2 * np.size(last[0]) + (0 if case.even else 4)


@each_case
def test_rays_tasks_give_the_local_epoch(case, root, tmp_path):
    data = built(case, root, tmp_path)
    if not case.on_ray:
        with pytest.raises(ValueError, match="counted ahead"):
            tasks_of(data, 1, "id", 2)
        return
    count, task = tasks_of(data, 1, "id", 2)
    task = cloudpickle.loads(cloudpickle.dumps(task))
    batches = [batch for block in np.array_split(np.arange(count), 3) for batch in task({"id": block})]
    data.set_epoch(1)
    columns = data.get_col_names()
    assert plain(row for batch in batches for row in zip(*map(batch.get, columns), strict=True)) == plain(
        data
    )


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.gives == tuple(EVERY)])
def test_an_error_says_where_the_sample_lies(name, root, tmp_path):
    def fail_at_20(value):
        return number_and_tokens(value) * (1 // (int(np.asarray(value).flat[0]) != 20))

    with pytest.raises(DatasetError, match="ZeroDivisionError") as caught:
        plain(built(CASES[name], root, tmp_path, watch=fail_at_20))
    assert CASES[name].place in str(caught.value)


@pytest.mark.parametrize(
    "name", ["flat_map", "bucket_batch_by_length", "batch_by_length", "mix", "map of groups"]
)
def test_a_long_epoch_holds_few_rows(name):
    alive, most = weakref.WeakValueDictionary(), 0

    def tracked(n):
        tokens = np.full(LENGTHS[n % COUNT], n % COUNT)
        alive[id(tokens)] = tokens
        return n, tokens

    rows = dataset.NumpySlicesDataset(range(50_000), "n").map(tracked, "n", ["n", "tokens"], 1)
    for _ in islice(CASES[name].steps(rows, None), 600 if name != "map of groups" else 50):
        most = max(most, len(alive))
    assert 0 < most < 1800


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.place != "sample 20"])
def test_a_cache_in_a_folder_follows_the_files(name, root, tmp_path):
    def numbers():
        return sorted(samples(built(cached, copy, tmp_path / "cache")))

    copy = shutil.copytree(root, tmp_path / "copy")
    cached = Case(CASES[name].source, lambda data, folder: data.cache(folder))
    assert numbers() == EVERY
    written = {path: path.stat().st_size for path in tmp_path.glob("cache/*/*")}
    assert numbers() == EVERY
    assert {path: path.stat().st_size for path in tmp_path.glob("cache/*/*")} == written
    write_all(copy, lambda n: n % 20)
    assert numbers() == sorted(n % 20 for n in EVERY)
