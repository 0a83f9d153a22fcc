"""One row of the table that drives the tests of every op."""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np

RECORDED_FILE = Path(__file__).parents[1] / "recorded" / "mindspore.npz"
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
    """

    def __init__(self, op, *inputs, gives=None, atol=0, host=False, skip=(), kernels=()):
        self.op, self.inputs, self.atol, self.host = op, inputs, atol, host
        self.skip, self.kernels, self.gives = skip, set(kernels), gives
        described = repr((op, [x.tolist() if isinstance(x, np.ndarray) else "file" for x in inputs]))
        self.id = f"{type(op).__name__}-{hashlib.sha256(described.encode()).hexdigest()[:6]}"

    @property
    def expected(self):
        if self.gives is RECORDED:
            found = [values for name, values in _recorded().items() if name.startswith(f"{self.id}.")]
            assert found, f"{self.id} is not recorded; see tests/recorded/README.md"
            return found
        if self.gives is None:
            return None
        return [np.asarray(x) for x in (self.gives if isinstance(self.gives, tuple) else [self.gives])]

    def runs_on(self, backend):
        return backend.name not in self.skip and (backend.is_numpy or not self.host)


@cache
def _recorded():
    with np.load(RECORDED_FILE) as arrays:
        return dict(arrays)


def assert_close(got, want, atol=0, dtype=None):
    assert got.shape == want.shape
    if want.dtype.kind in "UST":
        assert got.tolist() == want.tolist()
        return
    assert got.dtype == (dtype or want.dtype)
    if atol:
        np.testing.assert_allclose(got.astype(float), want.astype(float), rtol=0, atol=atol)
    else:
        np.testing.assert_array_equal(got, want.astype(got.dtype))
