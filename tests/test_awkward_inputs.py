"""Each op, on input that nobody planned for, gives the portable result or an error in its own words.

A new dtype can compile a kernel, so only the first case of each class runs unless ARRAYPREP_TEST_ALL is set.
"""

import os
import warnings
from contextlib import contextmanager, nullcontext

import numpy as np
import pytest
from cases import CASES
from harness.errors import is_ours

import arrayprep as ap
from arrayprep import ops
from arrayprep.functional.stages.base import wrap

DTYPES = ["bool", "complex64", "U1", "float16", "float32", "float64"]
DTYPES += [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
# NumPy's warning is kept where a cast has no right answer.
CASTS = ops.TypeCast, ops.ToType, ops.MuLawEncoding
# The minima and maxima of their kernel may drop a NaN.
TURN_HUE = ops.AdjustHue, ops.RandomColorAdjust, ops.RandomPhotometricDistort, ops.ShiftHsv
# These hand on an input by design, or when they draw no step.
PASS_ON = ops.TokenMask, ops.Duplicate, ops.ToNumpy, ops.RandomApply, ops.BoundingBoxAugment


def is_ours_alone(op):
    return isinstance(op, ops.Transform) and all(map(is_ours_alone, getattr(op, "transforms", [])))


def is_numeric(case):
    return is_ours_alone(case.op) and all(
        isinstance(x, np.ndarray) and x.dtype.kind in "biuf" for x in case.inputs
    )


NUMERIC = list(filter(is_numeric, CASES))
FIRST_OF_CLASS = {type(case.op): case for case in reversed(NUMERIC)}
CHOSEN = [c for c in NUMERIC if os.environ.get("ARRAYPREP_TEST_ALL") or FIRST_OF_CLASS[type(c.op)] is c]
each_case = pytest.mark.parametrize("case", CHOSEN, ids=lambda case: case.id)


def shapes(x):
    for axis in range(x.ndim):
        for length in (0, 1, 2, 5):
            yield np.resize(x, (*x.shape[:axis], length, *x.shape[axis + 1 :]))
    for shape in [(), (0,), (1,), (1, 1), (1, 1, 1), (1, 1, 3), (0, *x.shape), (1, 2, *x.shape)]:
        yield np.resize(x, shape)


def dtypes(x):
    values = np.nan_to_num(x.astype(float)).clip(-127, 255)
    for dtype in DTYPES:
        fitting = values / 2 if dtype == "int8" else np.abs(values) if dtype.startswith("u") else values
        yield fitting.astype(dtype)


def non_finite(x):
    for value in (np.nan, np.inf, -np.inf) if x.size else ():
        spoiled = x.astype(x.dtype if x.dtype.kind == "f" else np.float32)
        spoiled.flat[np.random.default_rng(0).integers(x.size)] = value
        yield spoiled
        yield np.full_like(spoiled, value)


def layouts(x):
    """The same values, held in other ways."""
    yield x.copy()
    yield x.astype(x.dtype.newbyteorder())
    yield np.frombuffer(bytearray(b"\0" + x.tobytes()), x.dtype, offset=1).reshape(x.shape)
    if x.ndim:
        yield np.asfortranarray(x)
        yield np.flip(np.flip(x).copy())
        yield np.repeat(x, 2, axis=-1)[..., ::2]
        yield np.repeat(x, 2, axis=0)[::2]
    yield np.broadcast_to(x.copy(), x.shape)  # Read-only.


@contextmanager
def noting(call, inputs):
    try:
        yield
    except Exception as error:
        error.add_note(f"{call} on (dtype, shape, strides) {[(x.dtype, x.shape, x.strides) for x in inputs]}")
        raise


def outcome(call, inputs, context=nullcontext):
    """The results, or None for a refusal."""
    before = [x.tobytes() for x in inputs]
    try:
        with context():
            results = wrap(call(*inputs, key=0))
    except Exception as error:
        if not is_ours(error):
            raise
        results = None
    assert [x.tobytes() for x in inputs] == before, "the input was written to"
    return results and [np.asarray(y) for r in results for y in (r if isinstance(r, list) else [r])]


def assert_agree(got, want, case, *, spoiled=False):
    assert (got is None) == (want is None), "only one of the two was refused"
    for ours, theirs in zip(got or [], want or [], strict=True):
        assert (ours.shape, ours.dtype.name) == (theirs.shape, theirs.dtype.name)
        if ours.dtype.kind in "fc":
            if spoiled:  # Kernels differ in how far that spreads, and in whether infinity turns into NaN.
                both = np.stack([ours, theirs])
                clipped = (np.abs(both) == 1) & (case.topic == "audio")
                ours, theirs = both[:, ~(np.isnan(both) | clipped).any(axis=0)]
            rtol = 2e-3 if ours.dtype == np.float16 else 1e-4
            np.testing.assert_allclose(ours.astype(complex), theirs.astype(complex), rtol, case.atol)
        elif ours.dtype.kind in "iu" and case.atol:
            np.testing.assert_allclose(ours.astype(float), theirs.astype(float), 0, max(case.atol, 1))
        else:
            np.testing.assert_array_equal(ours, theirs)


def holds_nan(results):
    return [y.dtype.kind in "fc" and np.isnan(y).any() for y in results or []]


def calls(op, inputs):
    """On one sample, and on a batch."""
    return [(op, inputs), (op.batch, [np.stack([x, x]) for x in inputs])]


def varied(inputs, variants):
    """The inputs, with each in turn replaced by each of its variants."""
    return ([*inputs[:i], y, *inputs[i + 1 :]] for i, x in enumerate(inputs) for y in variants(x))


@each_case
@pytest.mark.parametrize("variants", [shapes, dtypes, non_finite])
def test_gives_the_portable_result_or_a_clear_error(case, variants):
    for sample in varied(case.inputs, variants):
        for call, inputs in calls(case.op, sample):
            with noting(call, inputs), warnings.catch_warnings():
                warnings.filterwarnings("ignore", "this image looks like")
                if isinstance(case.op, CASTS):
                    warnings.filterwarnings("ignore", "invalid value .* cast|Casting complex")
                got, want = outcome(call, inputs), outcome(call, inputs, ap.backends.portable)
                assert_agree(got, want, case, spoiled=variants is non_finite)
                if any(holds_nan(inputs)) and not isinstance(case.op, TURN_HUE):
                    assert holds_nan(got) == holds_nan(want)


@each_case
def test_the_layout_in_memory_changes_nothing_and_results_are_new(case):
    for call, plain in calls(case.op, case.inputs):
        want = outcome(call, plain)
        for inputs in varied(plain, layouts):
            with noting(call, inputs):
                got = outcome(call, inputs)
                assert_agree(got, want, case)
                if not isinstance(case.op, PASS_ON):
                    assert not any(np.shares_memory(y, x) for y in got for x in inputs)
