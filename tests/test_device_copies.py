"""The order of the calls with which `to_device` feeds a CUDA device, on a mock of CuPy's streams."""

import sys
import threading
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np
import pytest
from harness import cuda_on_host

from arrayprep.dataset import NumpySlicesDataset, devices


@pytest.fixture
def cuda(monkeypatch):
    calls, current = [], threading.local()

    class Stream:
        def __init__(self, ptr="copies", non_blocking=True):
            self.ptr = ptr

        def __enter__(self):
            current.stream = self

        def __exit__(self, *error):
            current.stream = Stream.null

        def record(self):
            return self.ptr

        def wait_event(self, event):
            calls.append(f"{self.ptr} waits for {event}")

    def asarray(x, blocking):
        calls.append(f"{'blocking ' * blocking}copy on {cuda.get_current_stream().ptr}")
        array = cuda_on_host.asarray(x)
        array.base, array.data = None, SimpleNamespace(device=nullcontext())
        return array

    Stream.null = Stream("null")
    cuda = SimpleNamespace(
        Device=type("Device", (), {"id": 0, "__init__": lambda *_: None, "use": lambda _: None}),
        Stream=Stream,
        get_current_stream=lambda: getattr(current, "stream", Stream.null),
        calls=calls,
    )
    monkeypatch.setitem(sys.modules, "cupy", SimpleNamespace(cuda=cuda, asarray=asarray))
    monkeypatch.setattr(devices, "require", lambda name, extra: sys.modules[name])
    monkeypatch.setattr(devices, "_cupy_stream", devices.cache(devices._cupy_stream.__wrapped__))
    return cuda


def test_a_consumer_on_its_own_stream_waits_for_the_workers_and_they_for_it(cuda):
    with cuda.Stream("training"):
        [[batch]] = NumpySlicesDataset({"x": np.arange(4)}, shuffle=False).batch(4).to_device("cupy")
    assert batch.get().tolist() == [0, 1, 2, 3]
    assert cuda.calls == ["blocking copy on copies", "training waits for null"]
    del batch
    assert {"null waits for training", "copies waits for training"} <= set(cuda.calls[2:])
