"""No row is lost, repeated or leaked between parts without a word, and no cost grows without need."""

import json
import os
import signal
import subprocess
import sys
import time
import tracemalloc
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from harness.images import PHOTOS
from test_dataset_steps import DRAW, column, numbers, rows

from arrayprep import functional as F
from arrayprep.dataset import (
    DatasetError,
    GeneratorDataset,
    ImageFolderDataset,
    NumpySlicesDataset,
    TextFileDataset,
)

LONG = 5000  # More rows than are ever read ahead.


class Rewinding:
    def __iter__(self):
        self.rest = iter(range(LONG))
        return self

    def __next__(self):
        return next(self.rest)


class SharingItsPlace:
    def __iter__(self):
        self.rest = iter(range(LONG))
        while (n := next(self.rest, None)) is not None:
            yield n


def interrupted(data, interruption):
    first = list(islice(epoch := iter(data), 30))
    interruption(data)
    return [int(n) for [n] in (*first, *epoch)]


@pytest.mark.parametrize("interruption", [len, rows, lambda data: data.output_shapes()])
def test_a_pass_that_rewinds_the_source_under_another_is_an_error(interruption):
    source = Rewinding()
    data, other = GeneratorDataset(source, "n"), GeneratorDataset(source, "m")
    for interrupt in (interruption, lambda _: interruption(other)):
        with pytest.raises(DatasetError, match="another pass over the source began"):
            interrupted(data.skip_errors(), interrupt)
    assert interrupted(GeneratorDataset(lambda: range(LONG), "n"), interruption) == list(range(LONG))


def test_a_pass_that_was_left_does_not_spoil_the_next():
    data = GeneratorDataset(Rewinding(), "n")
    next(left := data.create_tuple_iterator())
    assert column(data.repeat(2)) == [*range(LONG)] * 2
    left.close()


def test_passes_that_share_a_place_in_secret_get_a_warning():
    with pytest.warns(UserWarning, match=r"this pass had \d+ rows"):
        interrupted(GeneratorDataset(SharingItsPlace(), "n"), rows)


COPYING = {
    "sampler": lambda: numbers(20, sampler=[*range(20), *range(10), *[3] * 10], shuffle=True),
    "concat": lambda: (d := numbers(20, shuffle=True)) + d.map(lambda n: n + 100),
    "generator": lambda: (d := GeneratorDataset(lambda: range(20), "n")) + d.map(lambda n: n + 100),
    "zip": lambda: numbers(20, sampler=[*range(20)] * 2).zip(numbers(20, "m", sampler=[*range(20)] * 2)),
}


@pytest.mark.parametrize("build", COPYING.values(), ids=COPYING)
@pytest.mark.parametrize("seed", range(4))
def test_copies_of_a_sample_stay_in_one_part(build, seed):
    first, second = (column(part) for part in build().split([0.7, 0.3], seed=seed))
    assert Counter(first + second) == Counter(column(build()))
    assert {n % 100 for n in first}.isdisjoint(n % 100 for n in second)
    assert abs(len(first) - 28) <= 6


def test_one_folder_that_is_listed_twice_holds_copies():
    twice = ImageFolderDataset(PHOTOS) + ImageFolderDataset(PHOTOS)
    first, second = ({bytes(image) for image, _ in part} for part in twice.split([6, 4]))
    assert (len(first), len(second), first & second) == (3, 2, set())


def test_copies_that_cannot_stay_together_are_an_error():
    with pytest.raises(ValueError, match="Give sizes as fractions"):
        COPYING["concat"]().split([33, 7])
    with pytest.raises(ValueError, match="split before batch"):
        COPYING["concat"]().batch(4).split([5, 5])
    assert list(map(len, (numbers(20) + numbers(20)).batch(4).split([7, 3]))) == [7, 3]


def broken(_):
    raise OSError("libsomething.so is missing")


@pytest.mark.parametrize("data", [numbers(9), numbers(9).repeat()], ids=["once", "endless"])
def test_an_epoch_in_which_all_fails_is_an_error(data):
    with pytest.raises(DatasetError, match=r"all \d+ samples failed.*libsomething"):
        rows(data.map(broken).skip_errors())
    assert rows(numbers(9).filter(lambda _: False).skip_errors()) == []


def shard(number):
    data = numbers(1000, shuffle=True, num_shards=4, shard_id=number, seed=0)
    return data.map(lambda n: n + 0 * (1 // int(n % 50))).skip_errors()


def test_shards_that_skip_samples_can_have_equal_counts():
    for number in range(4):
        data = shard(number).repeat().batch(5, True).take(50)
        assert len(data) == len(rows(data)) == len(rows(data)) == 50


def test_a_length_that_an_epoch_belies_gets_one_warning():
    data = shard(0)
    assert len(data) == len(rows(data))
    with pytest.warns(UserWarning, match=r"len said \d+, but this epoch had") as caught:
        counts = {len(rows(data)) for _ in range(6)}
    assert len(caught) == 1 < len(counts)


def test_a_row_can_name_a_file(tmp_path):
    F.write_png(tmp_path / "a.png", np.uint8([[7]]))
    F.write_audio(tmp_path / "a.wav", np.zeros(80, np.float32), 8000)
    assert rows(NumpySlicesDataset({"path": [str(tmp_path / "a.png")]}).map(F.read_image)) == [[[[[7]]]]]
    clips = NumpySlicesDataset({"path": [str(tmp_path / "a.wav")]}).map(F.read_audio, "path", ["x", "rate"])
    [[resampled]] = clips.map(lambda x, rate: F.resample(x, rate, 16000), ["x", "rate"], "x")
    assert resampled.shape == (1, 160)


@pytest.mark.parametrize("batch", [lambda d: d.batch(256), lambda d: d.padded_batch(256, pad_info={})])
def test_one_long_line_does_not_widen_the_others(tmp_path, batch):
    lines = ["short"] * 200 + ["x" * 200_000] + ["é"] * 55
    (tmp_path / "a.txt").write_text("\n".join(lines), encoding="utf-8")
    data = batch(TextFileDataset(tmp_path / "a.txt", shuffle=False))
    tracemalloc.start()
    try:
        assert column(data) == [lines]
        assert tracemalloc.get_traced_memory()[1] < 20 * 200_000
    finally:
        tracemalloc.stop()


def odd(n):
    return n % 2


ENDLESS = {
    "plain": lambda d: d.repeat().map(DRAW).batch(3),
    "shuffled": lambda d: d.repeat().shuffle(7).map(DRAW),
    "large buffer": lambda d: d.map(DRAW).repeat().shuffle(300).skip(5),
    "joined": lambda d: (d.take(4) + d.batch(2).map(sum).repeat()).zip(d.rename("n", "m").repeat()).map(DRAW),
    "filtered laps": lambda d: d.filter(odd).batch(2, True).shuffle(3).repeat().map(DRAW),
    "filtered after": lambda d: d.repeat().map(DRAW).filter(odd).shuffle(4).batch(2),
    "generated": lambda d: (GeneratorDataset(lambda: range(3), "n") + d).repeat().shuffle(5).map(DRAW),
}


@pytest.mark.parametrize("build", ENDLESS.values(), ids=ENDLESS)
def test_resuming_passes_over_laps_and_gives_the_same_rows(build):
    def start():
        return build(numbers(11, shuffle=True, seed=0)).create_tuple_iterator()

    original, states, expected = start(), {}, []
    for row in range(1130):
        if row in (1, 3, 4, 11, 22, 23, 299, 1023, 1024, 1100):
            states[row] = json.dumps(original.state_dict())
        expected += rows([next(original)])
    for row, state in states.items():
        (resumed := start()).load_state_dict(json.loads(state))
        assert rows(islice(resumed, 30)) == expected[row : row + 30]


@pytest.mark.parametrize("name", ["plain", "shuffled", "large buffer", "joined"])
def test_resuming_lists_no_past_lap(name):
    def rows_from(row, count):
        resumed = ENDLESS[name](numbers(11, shuffle=True, seed=0)).create_tuple_iterator()
        resumed.load_state_dict(resumed.state_dict() | {"row": row})
        return rows(islice(resumed, count))

    assert rows_from(10**12, 60)[40:] == rows_from(10**12 + 40, 20)


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_worker_in_a_long_call_ends_with_its_parent(tmp_path):
    (tmp_path / "train.py").write_text("""
import os
from arrayprep.dataset import NumpySlicesDataset

def slow(n):
    print(os.getpid(), flush=True)
    return sum(range(10**11))  # It holds the GIL.

if __name__ == "__main__":
    list(NumpySlicesDataset([1]).map(slow, python_multiprocessing=True))
""")
    with subprocess.Popen([sys.executable, tmp_path / "train.py"], stdout=subprocess.PIPE) as parent:
        worker = int(parent.stdout.readline())
        parent.terminate()
    deadline = time.monotonic() + 10
    while is_running(worker) and time.monotonic() < deadline:
        time.sleep(0.05)
    if lives := is_running(worker):
        os.kill(worker, signal.SIGKILL)
    assert not lives


def test_a_seed_that_is_set_in_main_reaches_spawned_workers(tmp_path):
    (tmp_path / "train.py").write_text("""
import multiprocessing, arrayprep as ap
crop = ap.ops.RandomCrop(1)

def work():
    with ap.backends.portable():
        print(crop([range(100_000)]).item())

if __name__ == "__main__":
    for seed in (0, 0, 1):
        ap.set_seed(seed)
        for _ in range(2):
            worker = multiprocessing.get_context("spawn").Process(target=work)
            worker.start()
            worker.join()
""")
    draws = subprocess.check_output([sys.executable, tmp_path / "train.py"]).split()
    assert draws[:2] == draws[2:4]
    assert len(set(draws)) == 4
