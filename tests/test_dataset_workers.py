"""Workers, errors, and resuming."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path

import pytest
from harness import slow_python
from harness.damage import damaged
from test_dataset import workers_alive
from test_dataset_steps import DRAW, column, numbers, rows

import arrayprep as ap
from arrayprep import ops
from arrayprep.dataset import DatasetError, GeneratorDataset


def fails_on_sevens(n):
    return n + 0 * (1 // int(n % 7))


PIPELINES = {
    "plain": lambda d: d.map(DRAW).batch(3),
    "sieved": lambda d: (
        d.map(fails_on_sevens).skip_errors().map(DRAW).filter(lambda n: n % 3).shuffle(4).batch(2)
    ),
    "joined": lambda d: (d.filter(lambda n: n % 2).repeat(2) + d).zip(d.rename("n", "m").repeat()).map(DRAW),
    "streamed": lambda d: GeneratorDataset(lambda: range(30), "m").shuffle(5).zip(d).map(DRAW, "n"),
    "failing filter": lambda d: d.map(fails_on_sevens).filter(lambda n: 5 // int(n % 5) > 1).skip_errors(),
    "parts": lambda d: d.split([0.75, 0.25], seed=1)[0].skip(1).map(DRAW).repeat(3).shuffle(9).take(25),
    "batched": lambda d: (
        d.batch(lambda info: 1 + info.get_batch_num() % 2, per_batch_map=lambda ns, _: ([sum(ns)],))
        .map(DRAW)
        .filter(lambda n: n % 5)
        .padded_batch(2, pad_info={})
    ),
    "inner ops": lambda d: d.map(lambda n: ops.Compose(DRAW)(n)),
}


@pytest.mark.parametrize("build", PIPELINES.values(), ids=PIPELINES)
def test_output_never_depends_on_the_workers(build):
    def two_epochs(workers):
        data = build(numbers(40, shuffle=True, seed=0).map(abs, num_parallel_workers=workers))
        return rows(data), rows(data)

    first, second = two_epochs(1)
    assert first != second
    assert (first, second) == two_epochs(2) == two_epochs(3)


@pytest.mark.parametrize("seed", [0, None])
@pytest.mark.parametrize("build", PIPELINES.values(), ids=PIPELINES)
def test_a_run_that_is_resumed_after_every_few_rows_equals_one_that_is_not(build, seed):
    def iterator():
        return build(numbers(16, shuffle=True, seed=seed)).create_tuple_iterator()

    whole = iterator()
    state = whole.state_dict()
    expected = [rows(whole) for _ in range(2)]
    for epoch in expected:
        got, part = [], None
        while part is None or len(part) == 5:
            ap.set_seed(len(got))
            resumed = iterator()
            resumed.load_state_dict(json.loads(json.dumps(state)))
            part = rows(islice(resumed, 5))
            got, state = got + part, resumed.state_dict()
        assert got == epoch


@pytest.mark.parametrize("build", PIPELINES.values(), ids=PIPELINES)
def test_a_loop_goes_on_where_the_last_one_over_that_iterator_was_left(build):
    whole, parts = (build(numbers(30, shuffle=True, seed=0)).create_tuple_iterator(None, 2) for _ in range(2))
    for _ in range(2):
        start = rows(islice(parts, 1)) + rows(islice(parts, 1))
        assert not workers_alive()
        assert start + rows(parts) == rows(whole)


def test_loops_over_one_iterator_share_its_place():
    iterator = numbers(4).create_tuple_iterator()
    assert [(int(a), int(b)) for [a], [b] in zip(iterator, iterator, strict=False)] == [(0, 1), (2, 3)]
    assert column(islice(iterator, 4)) == column(islice(iterator, 4)) == [0, 1, 2, 3]


def test_after_an_error_an_iterator_tries_that_row_again():
    faults = [OSError()]

    def read(n):
        if n == 2 and faults:
            raise faults.pop()
        return n

    iterator = numbers(4).map(read).create_tuple_iterator()
    with pytest.raises(DatasetError):
        rows(iterator)
    assert column(iterator) == [2, 3]


def test_later_epochs_follow_a_resumed_one_and_a_state_serves_twice():
    data = numbers(9, shuffle=True)
    first = data.create_tuple_iterator()
    next(first)
    state = first.state_dict()
    expected = [rows(first), rows(first)]
    for _ in range(2):
        first.load_state_dict(state)
        assert [rows(first), rows(first)] == expected
    loop = iter(data)
    loop.load_state_dict(state)
    assert loop.state_dict() == state
    assert rows(loop) == expected[0]


def test_resuming_runs_no_earlier_sample_again_and_keeps_the_count():
    seen = []
    data = numbers(50).map(lambda n: seen.append(int(n)) or fails_on_sevens(n)).skip_errors()
    iterator = data.create_tuple_iterator()
    assert column(islice(iterator, 20))[-1] == 23
    seen.clear()
    iterator.load_state_dict(iterator.state_dict())
    assert column(iterator) == [n for n in range(24, 50) if n % 7]
    assert min(seen) == 24
    assert data.num_skipped() == 8


def test_the_state_of_another_pipeline_is_refused():
    state = iter(numbers(9).batch(2)).state_dict()
    for other in numbers(9).batch(3), numbers(9, seed=1).batch(2), numbers(9):
        with pytest.raises(ValueError, match="another pipeline"):
            other.create_dict_iterator().load_state_dict(state)
    with pytest.raises(ValueError, match="damaged"):
        iter(numbers(9).batch(2)).load_state_dict(state | {"row": -1})


@pytest.mark.parametrize(
    "build",
    [
        lambda n: numbers(9).filter(bool).batch(n),
        lambda n: numbers(9).shuffle(n),
        lambda n: numbers(9).filter(bool).skip(n),
        lambda n: numbers(9).filter(bool).repeat(n),
        lambda n: numbers(9, sampler=[0, n]),
        lambda n: numbers(8).split([4, 4])[n % 2],
        lambda n: numbers(8).split([4, 4], seed=n)[0],
        lambda n: GeneratorDataset(lambda: range(9), "n", seed=n),
    ],
)
def test_a_state_is_refused_after_a_change_that_keeps_the_length(build):
    with pytest.raises(ValueError, match="another pipeline"):
        iter(build(2)).load_state_dict(iter(build(3)).state_dict())


def every_step():
    part = numbers(20, shuffle=True).split([16, 4], seed=1)[0].map(fails_on_sevens).skip_errors()
    other = GeneratorDataset(lambda: range(99), "m") + numbers(4, "m", sampler=[3, 1])
    data = part.filter(lambda n: n % 3).repeat(2).shuffle(3).skip(1).map(DRAW).zip(other)
    return data.project(["m", "n"]).batch(2, drop_remainder=True).create_tuple_iterator()


def test_a_version_1_state_still_resumes():
    sample = json.loads((Path(__file__).with_name("saved") / "state-1.json").read_text())
    iterator = every_step()
    iterator.load_state_dict(sample["state"])
    assert [rows(iterator), rows(iterator)] == sample["epochs"]


def test_any_value_in_a_state_resumes_or_is_refused():
    iterator = every_step()
    next(iterator)
    refused = 0
    for state in damaged(iterator.state_dict(), 200):
        try:
            iterator.load_state_dict(state)
        except ValueError:
            refused += 1
        else:
            with suppress(DatasetError):  # Under another key, other rows fail than those that it has noted.
                rows(iterator)
            json.dumps(iterator.state_dict())
    assert 150 < refused < 200


def test_a_state_beyond_the_end_is_refused():
    iterator = numbers(9).create_tuple_iterator()
    with pytest.raises(ValueError, match="row must be from 0 to 9"):
        iterator.load_state_dict(iterator.state_dict() | {"row": 10})


def test_skip_errors_reaches_back_through_a_filter():
    failing = numbers(11).map(fails_on_sevens).filter(lambda n: 5 // int(n % 5) > 1)
    data = failing.skip_errors()
    assert column(data) == [1, 2, 6]
    assert data.num_skipped() == 4
    with pytest.raises(DatasetError, match="sample 0"):
        len(failing)


def test_rows_before_an_error_arrive_and_skipping_is_counted(caplog):
    data = numbers(1000).skip(1).map(lambda n: n + 0 * (1 // int(n % 500)))
    iterator = iter(data)
    assert column(islice(iterator, 499)) == list(range(1, 500))
    with pytest.raises(DatasetError, match=r"map 0 \(on n\) failed on sample 500: ZeroDivisionError"):
        next(iterator)
    skipping = data.skip_errors().batch(100)
    assert sum(map(len, column(skipping))) == 998
    assert skipping.num_skipped() == len(caplog.records) == 1
    assert "sample 500" in caplog.text
    strict = data.skip_errors(0).create_tuple_iterator()
    for _ in range(2):
        with pytest.raises(DatasetError, match=r"more than 0 samples failed.*sample 500"):
            rows(strict)
        strict.load_state_dict(strict.state_dict())


def test_a_seeded_op_inside_a_function_repeats_and_one_made_there_keeps_its_seed():
    def run():
        op = ops.Compose(DRAW, seed=1)
        return rows(
            numbers(9).map(lambda n: (op(n), op(n), ops.Compose(DRAW, seed=2)(n)), "n", ["a", "b", "c"])
        )

    first = run()
    assert first == run()
    assert len({n for row in first for n in row[:2]}) == 18
    assert {row[2] for row in first} == {int(ops.Compose(DRAW, seed=2)(0))}


def test_a_step_with_one_worker_is_never_entered_twice():
    inside = threading.Lock()

    def alone(n):
        assert inside.acquire(blocking=False)
        time.sleep(0.001)
        inside.release()
        return n

    assert len(rows(numbers(20).map(alone, num_parallel_workers=1).map(abs, num_parallel_workers=4))) == 20


@pytest.mark.parametrize("build", PIPELINES.values(), ids=PIPELINES)
def test_an_exception_in_the_loop_leaves_no_worker(build):
    def loop():
        for _ in build(numbers(40)).repeat():
            raise KeyError

    with pytest.raises(KeyError):
        loop()
    assert not workers_alive()


def test_a_filter_that_keeps_nothing_more_can_be_left():
    iterator = GeneratorDataset(lambda: iter(int, 1), "n").filter(bool)
    iterator = (numbers(1) + iterator).create_dict_iterator()
    assert next(iterator)["n"] == 0
    iterator.close()
    assert not workers_alive()


def test_processes_give_the_same_for_any_number_and_are_gone_afterwards():
    def run(workers):
        data = numbers(12, seed=0).map(
            slow_python.draws_and_pid, "n", ["draws", "pid"], workers, python_multiprocessing=True
        )
        return zip(*rows(data), strict=True)

    (one, _), (two, pids) = run(1), run(2)
    assert one == two
    assert len({n for draws in one for n in draws[2:]}) == 24
    assert len(set(pids) - {os.getpid()}) == 2
    in_threads = numbers(12, seed=0).map(slow_python.draws_and_pid, "n", ["draws", "pid"])
    assert [draws[:2] for draws in column(in_threads)] == [draws[:2] for draws in one]
    assert not multiprocessing.active_children()


def test_an_error_in_a_process_can_be_skipped_but_its_death_cannot(caplog):
    data = GeneratorDataset(slow_python.FailsThenDies(), "n", shuffle=False, python_multiprocessing=True)
    with pytest.raises(DatasetError, match=r"sample 2.*exit code 3"):
        rows(data.map(abs, num_parallel_workers=1).skip_errors())
    assert "sample 1: KeyError: 'no such record'" in caplog.text
    assert not multiprocessing.active_children()


def test_a_half_used_iterator_does_not_delay_exit():
    code = """
import time, arrayprep as ap
rows = iter(ap.dataset.NumpySlicesDataset(range(10**6)).map(lambda n: n > 9 and time.sleep(0.05) or n).batch(
    lambda info: 10**4 if info.get_batch_num() else 1))
next(rows)
"""
    assert subprocess.run([sys.executable, "-c", code], timeout=60, check=False).returncode == 0


@pytest.mark.skipif(os.name != "posix", reason="sends a signal to a process group")
def test_ctrl_c_ends_a_run_whose_process_is_stuck():
    code = """
import multiprocessing, signal, threading, arrayprep as ap
from harness.slow_python import sleep
signal.signal(signal.SIGINT, signal.default_int_handler)
data = ap.dataset.NumpySlicesDataset([0, 600], shuffle=False)
try:
    for _ in data.map(sleep, num_parallel_workers=1, python_multiprocessing=True):
        print("running", flush=True)
except KeyboardInterrupt:
    print(threading.active_count(), multiprocessing.active_children())
"""
    command = [sys.executable, "-c", code]
    with subprocess.Popen(
        command, cwd=os.path.dirname(__file__), stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as run:
        assert run.stdout.readline() == "running\n"
        os.killpg(run.pid, signal.SIGINT)
        assert run.communicate(timeout=60)[0] == "1 []\n"
