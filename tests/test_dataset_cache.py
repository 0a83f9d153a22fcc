"""A cache gives what the steps before it would, and never anything stale or half written."""

import os
import random
import subprocess
import sys
import threading
from functools import partial

import numpy as np
import pytest
from harness.images import PHOTOS
from harness.stored import picture, write
from test_dataset_steps import DRAW, column, numbers, rows

from arrayprep import dataset, functional as F, ops
from arrayprep.dataset import DatasetError, GeneratorDataset, ImageFolderDataset, NumpySlicesDataset
from arrayprep.dataset.caching import stores
from arrayprep.dataset.caching.fingerprints import fingerprint


class Counted:
    """Doubles its input. The count is no part of what it pickles, and so none of its fingerprint."""

    def __init__(self):
        self.calls = []

    def __call__(self, n):
        self.calls.append(int(n))
        return 2 * n

    def __reduce__(self):
        return Counted, ()


@pytest.fixture(params=["memory", "folder"])
def folder(request, tmp_path):
    return tmp_path / "cache" if request.param == "folder" else None


def test_later_epochs_equal_those_without_a_cache(folder):
    decoded = ImageFolderDataset(PHOTOS, seed=0).map(ops.Decode())
    train = [ops.RandomCrop(8), ops.RandomHorizontalFlip()]
    cached, plain = decoded.cache(folder).map(train).batch(2), decoded.map(train).batch(2)
    epochs = [rows(cached) for _ in range(3)]
    assert epochs == [rows(plain) for _ in range(3)]
    assert epochs[1] != epochs[2]


BEFORE = {
    "plain": lambda d: d,
    "laps": lambda d: d.shuffle(4).repeat(2).skip(3),
    "filter": lambda d: d.filter(lambda n: n >= 0).skip_errors().repeat(2),
    "joined": lambda d: (d.filter(lambda n: n >= 0) + d.map(np.negative).repeat(2)).skip_errors(),
    "mixed": lambda d: dataset.mix([d.skip_errors(), d.map(np.negative)], None, 40),
}


@pytest.mark.parametrize("before", BEFORE.values(), ids=BEFORE)
def test_nothing_is_computed_again(before, folder):
    plain = before(numbers(9, shuffle=True, seed=0).map(Counted()))
    cached = before(numbers(9, shuffle=True, seed=0).map(step := Counted())).cache(folder)
    assert column(cached) == column(plain)
    step.calls.clear()
    assert (column(cached), step.calls) == (column(plain), [])


def test_shards_and_seeds_share_a_folder(tmp_path):
    for shard in range(2):
        rows(numbers(8, num_shards=2, shard_id=shard).map(Counted()).cache(tmp_path))
    again = numbers(8, shuffle=True, seed=3).map(step := Counted()).cache(tmp_path)
    assert (sorted(column(again)), step.calls) == (list(range(0, 16, 2)), [])


@pytest.mark.parametrize(
    "value",
    [
        np.arange(24, dtype=">i2").reshape(2, 3, 4).T,
        np.zeros((0, 4), np.float32),
        np.array("déjà"),
        np.array([["a", "bc"]], "T"),
        np.array(np.datetime64("2020-01-02")),
        {"a": np.array([True]), 1: [b"x\0", None, (2.5, "s", np.float32(1))]},
    ],
    ids=repr,
)
def test_values_come_back_as_they_were(value, folder):
    data = numbers(1).map(lambda _: value).cache(folder)
    assert [repr(x) for _ in range(2) for [x] in data] == [repr(value)] * 2


def test_writing_to_a_row_leaves_the_cache_alone(folder):
    cached = NumpySlicesDataset({"x": np.ones((2, 4, 4, 3), np.uint8), "n": [1, 1]}).cache(folder)
    for data in cached, cached.map(ops.CenterCrop(2)), cached.map(lambda x: np.multiply(x, 1, out=x)):
        for x, n in data.repeat(2):
            assert x.max() == n == 1
            x += 1
            n += 1


@pytest.mark.parametrize(
    "step",
    [
        DRAW,
        lambda n: DRAW[1](DRAW[0](n)),
        lambda n: n + np.random.rand(),
        lambda n: n + (random.random() < 0.5),
    ],
    ids=["op", "op in a function", "numpy.random", "random"],
)
def test_a_random_step_before_it_is_an_error(step):
    with pytest.raises((ValueError, DatasetError), match="would repeat its first draws in every epoch"):
        rows(numbers(9).map(step).skip_errors().cache())


def test_a_changed_file_is_read_again_even_with_its_size_and_time(tmp_path, folder):
    path = write(tmp_path / "photos/a/1.pgm", b"P5 1 1 255 \1")
    sources = (
        ImageFolderDataset(tmp_path / "photos", decode=True),
        NumpySlicesDataset([str(path)]).map(F.read_image),
    )
    caches = [source.cache(folder) for source in sources]
    for value in 1, 2:
        status = path.stat()
        while path.stat().st_ctime_ns == status.st_ctime_ns:  # The clock of files ticks slowly.
            write(path, b"P5 1 1 255 " + bytes([value]))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        assert [row[0].max() for data in caches for row in data] == [value] * 2


def test_a_label_file_that_appears_is_read(tmp_path, folder):
    write(tmp_path / "set/images/1.png", picture(1))
    (tmp_path / "set/labels").mkdir()
    data = dataset.YoloDataset(tmp_path / "set/images").cache(folder).project("labels")
    assert column(data) == [[]]
    write(tmp_path / "set/labels/1.txt", "3 .5 .5 1 1")
    assert column(data) == [[3]]


def test_an_array_that_is_changed_in_place_is_read_again(folder):
    data = NumpySlicesDataset(values := np.arange(3), shuffle=False).cache(folder)
    rows(data)
    values[1] = 7
    assert column(data) == [0, 7, 2]


def test_files_that_a_source_of_the_users_names_are_followed(tmp_path):
    class Files:
        def __init__(self, paths):
            self.paths, self.lock = paths, threading.Lock()

        def __len__(self):
            return len(self.paths)

        def __getitem__(self, index):
            return self.paths[index].read_text()

    for text in "one", "three":
        source = Files([write(tmp_path / "a.txt", text)])
        assert column(GeneratorDataset(source, "text").cache(tmp_path / "cache")) == [text]


def defined(code):
    exec(code, names := {"np": np, "ops": ops, "partial": partial, "__name__": "__main__"})
    return names["step"]


@pytest.mark.parametrize(
    "code",
    [
        "step = lambda x: x + NUMBER",
        "step = lambda x, by=NUMBER: x + by",
        "by = NUMBER\ndef helper(x): return [x + by for _ in 'a']\ndef step(x): return helper(x)",
        "def make(by): return lambda x: x + by\nstep = make(np.array([NUMBER]))",
        "step = partial(np.add, NUMBER)",
        "step = ops.Compose([ops.Resize(NUMBER)])",
        "step = ops.Compose([lambda x: x in {'a', 'b', NUMBER}])",
        "class Base:\n def f(self): return NUMBER\nclass Step(Base):\n def __call__(self): "
        "super().f()\nstep = Step()",
        "import functools\n@functools.cache\ndef helper(): return NUMBER\nstep = lambda x: helper()",
        "import dataclasses\n@dataclasses.dataclass\nclass Step: by: int\nstep = Step(NUMBER).__repr__",
        "import types\nown = types.ModuleType('own')\nown.by = NUMBER\nstep = lambda x: own.by",
    ],
)
def test_a_fingerprint_follows_code_and_the_values_that_it_reaches(code):
    one, again, two = (fingerprint(defined(code.replace("NUMBER", n))) for n in "112")
    assert one == again != two


def test_a_changed_step_or_version_gets_rows_of_its_own(tmp_path):
    for by in 1, 2, 1:
        assert column(numbers(2).map(partial(np.add, by)).cache(tmp_path)) == [by, by + 1]
        assert column(numbers(3).filter(partial(np.not_equal, by)).cache(tmp_path)) == [0, 3 - by]
    with (tmp_path / "by").open("w+") as file:
        data = numbers(1).map(lambda n: n + file.tell())
        with pytest.raises(TypeError, match=r"TextIOWrapper.*Pass version="):
            rows(data.cache(tmp_path))
        for version in 1, 2:
            file.write("x")
            assert column(data.cache(tmp_path, version=version)) == [version]


def wide(count=6):
    return numbers(count).map(step := Counted()).map(partial(np.full, 500)), step


def flip_a_bit(data):
    return data[:-99] + bytes([data[-99] ^ 1]) + data[-98:]


@pytest.mark.parametrize("pattern", ["*/index", "*/*.rows"])
@pytest.mark.parametrize(
    "damage",
    [lambda d: d[: len(d) // 2 + 3], lambda d: b"", lambda d: bytes(len(d)), flip_a_bit, lambda d: d[::-1]],
)
def test_a_damaged_folder_is_mended(pattern, damage, tmp_path):
    expected = rows(wide()[0].cache(tmp_path))
    [path] = tmp_path.glob(pattern)
    assert path.parent.name.startswith("v1-")
    path.write_bytes(damage(path.read_bytes()))
    assert rows(wide()[0].cache(tmp_path)) == expected
    data, step = wide()
    assert (rows(data.cache(tmp_path)), step.calls) == (expected, [])


def test_a_full_disk_gets_one_warning_and_costs_no_row(tmp_path, monkeypatch):
    def write_what_fits(path, offset, data, write=stores._write):
        write(path, offset, data[: max(0, 10_000 - offset)])
        if offset + len(data) > 10_000:
            raise OSError(28, "No space left on device")

    expected, cached = rows(wide()[0]), wide()[0].cache(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(stores, "_write", write_what_fits)
        with pytest.warns(UserWarning, match="No space left") as caught:
            epochs = [rows(cached), rows(cached)]
    assert (epochs, len(caught)) == ([expected] * 2, 1)
    assert rows(wide()[0].cache(tmp_path)) == expected


PROGRAM = """
import os, signal, sys, numpy as np
from arrayprep import dataset
computed = []

def step(n):
    computed.append(n)
    if len(computed) == 150 and os.environ["ROLE"] == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    return np.full(2000 + n, n if n in {"a", "b"}.union(range(300)) else -1)

source = dataset.NumpySlicesDataset({"x": range(300), "n": range(300)})
data = source.map(lambda n: step(int(n))).cache(sys.argv[1])
assert all(x.tolist() == [n] * (2000 + n) for _ in range(2) for x, n in data)
print(len(computed))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGKILL")
def test_a_killed_run_and_two_writers_leave_a_whole_cache(tmp_path):
    def start(role):
        command = [sys.executable, "-c", PROGRAM, tmp_path]
        return subprocess.Popen(command, env=os.environ | {"ROLE": role}, stdout=subprocess.PIPE, text=True)

    def counts(*roles):
        return [run.communicate()[0] for run in list(map(start, roles))]

    assert counts("killed") == [""]
    assert 150 <= sum(map(int, counts("writer", "writer"))) < 2 * 160
    assert counts("reader") == ["0\n"]


@pytest.mark.parametrize(
    ("build", "error", "message"),
    [
        (lambda: numbers(4).batch(2).cache(), ValueError, "belongs before batch"),
        (lambda: GeneratorDataset(lambda: range(2), "n").cache(), ValueError, "__getitem__ and __len__"),
        (lambda: numbers(2).cache(__file__), ValueError, "is a file"),
        (
            lambda: ImageFolderDataset(PHOTOS).map(ops.Decode(True)).cache(),
            DatasetError,
            "jpg.*'image' holds a",
        ),
    ],
)
def test_errors(build, error, message):
    with pytest.raises(error, match=message):
        rows(build())
