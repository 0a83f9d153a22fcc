"""The properties that every op has, checked on each row of `cases/`.

JAX compiles whatever it runs, so it gets less than the other backends unless ARRAYPREP_TEST_ALL is set:
one program for each case, and eager calls for the first case of each class.
"""

import dataclasses
import inspect
import os
import pickle

import jax
import numpy as np
import pytest
from cases import CASES
from harness.backends import BACKENDS, JAX, JIT, NUMPY, PORTABLE, kernels_that_ran
from harness.case import assert_close, function_of
from harness.programs import faults_of

import arrayprep as ap
from arrayprep import ops
from arrayprep.functional.stages.base import wrap

CLASSES = [
    kind
    for kind in map(ops.__dict__.get, ops.__all__)
    if isinstance(kind, type) and issubclass(kind, ops.Transform) and kind is not ops.Transform
]
SAMPLES = 5
EVERYTHING = bool(os.environ.get("ARRAYPREP_TEST_ALL"))
FIRST_OF_CLASS = {type(case.op): case for case in reversed(CASES) if case.runs_on(JAX)}


def is_spared(case):
    """Whether it skips JAX altogether, which is only ever to save time."""
    return not (case.host or case.runs_on(JAX) or case.runs_on(JIT))


def is_due(case, backend):
    if EVERYTHING or backend not in (JAX, JIT):
        return case.runs_on(backend)
    return backend is JAX and FIRST_OF_CLASS.get(type(case.op)) is case


each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
each_class = pytest.mark.parametrize("kind", CLASSES, ids=lambda kind: kind.__name__)
each_case_on_each_backend = pytest.mark.parametrize(
    ("case", "backend"),
    [pytest.param(c, b, id=f"{c.id}-{b.name}") for c in CASES for b in BACKENDS if is_due(c, b)],
    indirect=["backend"],
)


def assert_all_close(got, want, atol=0, backend=NUMPY):
    for ours, theirs in zip(got, want, strict=True):
        assert_close(ours, theirs, atol, backend.dtype_for(theirs.dtype))


def expected_of(case):
    return case.expected or PORTABLE.call(case.op, *case.inputs, key=0)


def assert_equals_single_calls(batch, case, columns, backend):
    """`batch` must be the result of `columns` with key 3."""
    for i in range(SAMPLES):
        sample = [column[i] if isinstance(column, list) else column[i, ...] for column in columns]
        single = PORTABLE.call(case.op, *sample, key=ap.random.fold_in(3, i))
        assert_all_close([np.asarray(column[i]) for column in batch], single, case.atol, backend)


@each_case_on_each_backend
def test_gives_the_expected_result(case, backend):
    assert_all_close(backend.call(case.op, *case.inputs, key=0), expected_of(case), case.atol, backend)


@each_case_on_each_backend
def test_batch_equals_single_calls(case, backend):
    columns = case.columns(SAMPLES)
    assert_equals_single_calls(backend.call(case.op.batch, *columns, key=3), case, columns, backend)


@pytest.mark.parametrize("case", [c for c in CASES if c.runs_on(JIT)], ids=lambda case: f"{case.id}-jit")
def test_compiles_as_a_batch_and_under_vmap(case):
    def both(columns, key, keys):
        mapped = jax.vmap(lambda key, *sample: wrap(case.op(*sample, key=key)))(
            keys, *(x[:2] for x in columns)
        )
        return wrap(case.op.batch(*columns, key=key)), mapped

    columns = case.columns(SAMPLES)
    arguments = columns, ap.random.key(3), np.stack([ap.random.key(0), ap.random.fold_in(3, 1)])
    lowered = jax.jit(both).lower(*arguments)
    assert not faults_of(lowered)
    batch, mapped = jax.device_get(lowered.compile()(*arguments))
    assert_equals_single_calls(batch, case, columns, JIT)
    assert_all_close([y[0, ...] for y in mapped], expected_of(case), case.atol, JIT)
    assert_all_close([y[1, ...] for y in mapped], [y[1, ...] for y in batch], case.atol)


@pytest.mark.parametrize("case", [c for c in CASES if is_spared(c)], ids=lambda case: f"{case.id}-jit")
def test_lowers_even_if_it_is_not_worth_compiling(case):
    columns = case.columns(SAMPLES)
    lowered = jax.jit(case.op.batch).lower(*columns, key=ap.random.key(3))
    assert not faults_of(lowered)
    expected = NUMPY.call(case.op.batch, *columns, key=3)
    assert [y.shape for y in jax.tree.leaves(lowered.out_info)] == [y.shape for y in expected]


@each_case
def test_batch_of_a_list_equals_single_calls(case):
    batch = NUMPY.call(case.op.batch, *([x] * 3 for x in case.inputs), key=3)
    for i in range(3):
        single = NUMPY.call(case.op, *case.inputs, key=ap.random.fold_in(3, i))
        assert_all_close([np.asarray(column[i]) for column in batch], single)


@each_case
def test_kernels_run_and_match_the_portable_body(case):
    with kernels_that_ran("numpy") as ran:
        slow = PORTABLE.call(case.op, *case.inputs, key=1)
        assert not ran
        fast = NUMPY.call(case.op, *case.inputs, key=1)
    assert case.kernels <= ran
    assert_all_close(fast, slow, case.atol)


@each_case
def test_function_equals_class(case):
    result, inputs = case.through_function(key=5)
    results = map(np.asarray, result if isinstance(result, tuple) else [result])
    assert_all_close(results, NUMPY.call(case.op, *inputs, key=5))


@each_case
def test_survives_pickling(case):
    copy = pickle.loads(pickle.dumps(case.op))
    assert repr(copy) == repr(case.op)
    assert_all_close(NUMPY.call(copy, *case.inputs, key=2), NUMPY.call(case.op, *case.inputs, key=2))


@each_class
def test_has_a_case(kind):
    assert any(type(case.op) is kind for case in CASES)


@each_class
def test_function_has_the_arguments_and_defaults_of_its_class(kind):
    of_class = [p for p in inspect.signature(kind).parameters.values() if p.name != "seed"]
    of_function = [p for p in inspect.signature(function_of(kind)).parameters.values() if p.name != "key"]
    shared = of_function[len(of_function) - len(of_class) :]
    assert [(p.name, p.default, p.kind) for p in shared] == [(p.name, p.default, p.kind) for p in of_class]
    assert inspect.getdoc(function_of(kind)) in kind.__doc__


def outcome(op, inputs):
    try:
        return [
            (y.dtype, y.shape, repr(y.tolist())) for key in range(8) for y in NUMPY.call(op, *inputs, key=key)
        ]
    except ValueError:
        return None


@each_class
def test_each_argument_has_an_effect(kind):
    # Both of Concatenate's axes mean the same.
    exempt = {"seed", *(["axis"] if kind is ops.Concatenate else [])}
    exempt.update(*(case.inert for case in CASES if type(case.op) is kind))
    for field in dataclasses.fields(kind):
        if field.default is not dataclasses.MISSING and field.name not in exempt:
            assert any(
                outcome(case.op, case.inputs)
                != outcome(dataclasses.replace(case.op, **{field.name: field.default}), case.inputs)
                for case in CASES
                if type(case.op) is kind
            ), field.name
