"""One row of the table that drives the tests of every op."""

import copy
import dataclasses
import hashlib
import inspect
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from arrayprep import functional as F

from .mindspore import counterpart

RECORDED_FOLDER = Path(__file__).parents[1] / "recorded"
RECORDED = object()


class Case:
    """An op, its inputs, and what it must give for key 0.

    Args:
        gives: The result, or a tuple of results. `RECORDED` takes MindSpore's. A random op may leave it
            out, and is then held to its portable NumPy result.
        atol: The error allowed. It also bounds the difference between kernels and backends.
        host: It runs on NumPy only.
        skip: Backends that lack the dtype, or cannot trace the op.
        kernels: The primitives that NumPy's kernels must serve.
        pil: MindSpore's transform takes only PIL images.
        inert: Arguments whose effect another test shows, since no result here can.
    """

    def __init__(self, op, *inputs, gives=None, atol=0, host=False, skip=(), kernels=(), pil=False, inert=()):
        self.pil, self.inert = pil, set(inert)
        self.op, self.inputs, self.atol, self.host = op, inputs, atol, host
        self.skip, self.kernels, self.gives = skip, set(kernels), gives
        self.id = f"{type(op).__name__}-{hashlib.sha256(self.described().encode()).hexdigest()[:6]}"

    def described(self):
        return repr((self.op, [x.tolist() if isinstance(x, np.ndarray) else "file" for x in self.inputs]))

    def columns(self, count):
        """The inputs as a batch. Rolling makes the samples differ, so that mixing them up would show."""
        return [
            np.stack([np.roll(x, i) for i in range(count)]) if isinstance(x, np.ndarray) else [x] * count
            for x in self.inputs
        ]

    def through_function(self, key):
        """The result of the op's function, and the inputs that it took."""
        function = function_of(type(self.op))
        arguments = {
            f.name: getattr(self.op, f.name) for f in dataclasses.fields(self.op) if f.name != "seed"
        }
        parameters = inspect.signature(function).parameters
        options = {"key": key} if "key" in parameters else {}
        arrays = [name for name in parameters if name not in {*arguments, "key"}]
        inputs = self.inputs[:1] if arrays == ["image"] else self.inputs
        takes_tuple = function is F.concatenate or len(inputs) > len(arrays) == 1
        given = [inputs] if takes_tuple else inputs
        return function(*given, *arguments.pop("slices", ()), **arguments, **options), inputs

    def from_mindspore(self):
        # Copies, since some of its transforms write to their input.
        inputs = [np.frombuffer(x, np.uint8) if isinstance(x, bytes) else copy.copy(x) for x in self.inputs]
        if self.pil:
            inputs = map(Image.fromarray, inputs)
        return counterpart(self.op)(*inputs)

    @property
    def expected(self):
        if self.gives is RECORDED:
            found = [
                values for name, values in _recorded(self.topic).items() if name.startswith(f"{self.id}.")
            ]
            assert found, f"{self.id} is not recorded; see tests/recorded/README.md"
            return found
        if self.gives is None:
            return None
        return [np.asarray(x) for x in (self.gives if isinstance(self.gives, tuple) else [self.gives])]

    def runs_on(self, backend):
        return backend.name.removeprefix("portable-") not in self.skip and (backend.is_numpy or not self.host)


def function_of(kind):
    """The function whose class is `kind`. Their names differ only in case and underscores."""
    [name] = [name for name in F.__all__ if name.replace("_", "") == kind.__name__.lower()]
    return getattr(F, name)


@cache
def _recorded(topic):
    with np.load(RECORDED_FOLDER / f"{topic}.npz") as arrays:
        return dict(arrays)


def assert_close(got, want, atol=0, dtype=None):
    assert got.shape == want.shape
    if want.dtype.kind in "UST":
        assert got.tolist() == want.tolist()
        return
    assert got.dtype == (dtype or want.dtype)
    if atol:
        wide = complex if want.dtype.kind == "c" else float
        np.testing.assert_allclose(got.astype(wide), want.astype(wide), rtol=0, atol=atol)
    else:
        np.testing.assert_array_equal(got, want.astype(got.dtype))
