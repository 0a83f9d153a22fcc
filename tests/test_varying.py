"""Arguments that are drawn, traced or learned. The op with that argument fixed says what must come out."""

import dataclasses

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from cases import CASES
from harness.backends import BACKENDS, JAX, JIT, NUMPY, PORTABLE, kernels_that_ran
from harness.case import assert_close
from harness.images import PHOTO
from harness.programs import faults_of

import arrayprep as ap
from arrayprep import Inter, Relational, functional as F, ops
from arrayprep._core.varying import leaves, map_leaves
from arrayprep.functional.stages.base import wrap
from arrayprep.functional.stages.functions import definition_of
from arrayprep.random import Integers, LogUniform, Normal, OneOf, Uniform

SAMPLES = 4
IMAGE = PHOTO[:12, :16].copy()
SOUND = np.sin(np.arange(400, dtype=np.float32) ** 1.3 / 30) / 4


def is_number(value):
    return type(value) in (int, float) and np.isfinite(value)


def varying_numbers(op):
    """The `Varying` arguments of `op` that hold numbers."""
    names = definition_of(type(op)._function).varying
    return {
        n: value for n, value in op._arguments().items() if n in names and any(map(is_number, leaves(value)))
    }


def fullest_cases():
    """For each class, the case that sets the most `Varying` numbers to something other than 0."""
    found = {}
    for case in CASES:
        count = sum(is_number(x) and x != 0 for x in leaves(varying_numbers(case.op)))
        if isinstance(case.op, ops.Speed | ops.Tempo):  # Their factor sets a shape: see test_speech.py.
            continue
        if "strict" not in case.skip and not case.host and count > found.get(type(case.op), (0,))[0]:
            found[type(case.op)] = count, case
    return [case for _, case in found.values()]


def with_numbers(op, change):
    arguments = map_leaves(lambda x: change(x) if is_number(x) else x, varying_numbers(op))
    return dataclasses.replace(op, **arguments)


def near(value):
    return OneOf([value]) if type(value) is int else Uniform(*sorted([value, value * 0.8]))


def drawing(case):
    try:
        return with_numbers(case.op, near)
    except ValueError:  # The ends of a range could cross.
        return with_numbers(case.op, lambda x: OneOf([x]))


def tolerance(case, want):
    return max(
        case.atol, 1 if want.dtype.kind in "iu" else 0 if want.dtype == bool else 2e-4 * abs(want).max()
    )


each_case = pytest.mark.parametrize("case", fullest_cases(), ids=lambda case: case.id)


@each_case
@pytest.mark.parametrize(
    "backend", [b for b in BACKENDS if b not in (JAX, JIT)], ids=lambda b: b.name, indirect=True
)
def test_a_batch_draws_each_argument_for_each_sample(case, backend):
    if not case.runs_on(backend):
        pytest.skip("the case does not run there")
    op, columns = drawing(case), case.columns(SAMPLES)
    batch = backend.call(op.batch, *columns, key=3)
    for i in range(SAMPLES):
        sample, key = [column[i, ...] for column in columns], ap.random.fold_in(3, i)
        for got, want in zip(batch, PORTABLE.call(op, *sample, key=key), strict=True):
            assert_close(np.asarray(got[i]), want, tolerance(case, want))


@each_case
def test_a_distribution_with_one_value_is_that_constant(case):
    op = with_numbers(case.op, lambda x: OneOf([x]))
    wanted = case.expected or PORTABLE.call(case.op, *case.inputs, key=0)
    for got, want in zip(NUMPY.call(op, *case.inputs, key=0), wanted, strict=True):
        assert_close(got, want, tolerance(case, want))


@pytest.mark.parametrize(
    "case", [c for c in fullest_cases() if c.runs_on(JIT) or not c.runs_on(JAX)], ids=lambda c: c.id
)
def test_arguments_are_traced_and_drawn_under_jit(case):
    def both(given, columns, key):
        return wrap(given.batch(*columns, key=key)), wrap(drawing(case).batch(*columns, key=key))

    columns = case.columns(SAMPLES)
    arguments = with_numbers(case.op, jnp.asarray), columns, ap.random.key(3)
    lowered = jax.jit(both).lower(*arguments)
    assert not faults_of(lowered)
    for results, op in zip(lowered.compile()(*arguments), [case.op, drawing(case)], strict=True):
        for got, want in zip(results, PORTABLE.call(op.batch, *columns, key=3), strict=True):
            assert_close(np.asarray(got), want, tolerance(case, want), JIT.dtype_for(want.dtype))


DRAWN = [
    (lambda x: ops.GaussianBlur(7, x), "sigma", Uniform(0.1, 2.0), IMAGE),
    (ops.AdjustGamma, "gamma", LogUniform(0.5, 2.0), IMAGE),
    (ops.AdjustHue, "hue_factor", Normal(0, 0.1, -0.5, 0.5), IMAGE),
    (ops.Posterize, "bits", Integers(1, 8), IMAGE),
    (lambda x: ops.Rotate(x, Inter.BILINEAR), "degrees", Uniform(-40, 40), IMAGE),
    (lambda x: ops.GaussianBlur(x), "kernel_size", OneOf([3, 5, 7]), IMAGE),
    (ops.Resize, "size", OneOf([(4, 6), (8, 5)]), IMAGE),
    (lambda x: ops.Mask(Relational.GT, x), "constant", Uniform(0, 255), IMAGE),
    (ops.Gain, "gain_db", Uniform(-6, 6), SOUND),
    (lambda x: ops.LowpassBiquad(16000, x), "cutoff_freq", LogUniform(100, 6000), SOUND),
    (lambda x: ops.Fade(x), "fade_in_len", Integers(0, 300), SOUND),
]


@pytest.mark.parametrize(("make", "name", "distribution", "x"), DRAWN, ids=[row[1] for row in DRAWN])
def test_the_value_that_draws_shows_is_the_one_used(make, name, distribution, x, tmp_path):
    ap.save(make(distribution), tmp_path / "op.json")
    op, values = ap.load(tmp_path / "op.json"), []
    batch = op.batch([x] * 8, key=1)
    for i, got in enumerate(batch):
        [draw] = op.draws(x, key=ap.random.fold_in(1, i))
        values.append(draw.values[name])
        want = make(values[-1])(x)
        assert_close(got, want, {"u": 1, "f": 1e-5, "b": 0}[want.dtype.kind])
    assert len(set(map(repr, values))) > 1


def test_drawing_an_argument_leaves_the_ops_own_draw_alone():
    fixed, drawn = ops.RandomAffine(30, scale=(1, 2)), ops.RandomAffine(30, scale=(1, OneOf([2])))
    assert (fixed(IMAGE, key=4) == drawn(IMAGE, key=4)).all()


def test_drawn_arguments_fuse_and_reach_the_kernels():
    chain = ops.Compose(
        [ops.AdjustGamma(Uniform(0.5, 2)), ops.GaussianBlur(5, Uniform(0.1, 2)), ops.ToTensor()]
    )
    with kernels_that_ran("numpy") as ran:
        chain.batch(np.stack([IMAGE] * 3), key=0)
    assert {"lookup", "blur_samples"} <= ran
    assert len(chain._stage._fused) == 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ops.AdjustGamma(Uniform(-1, 2)), r"Uniform\(-1.*gamma"),
        (lambda: ops.RandomHorizontalFlip(Normal(0.5, 0.2)), "Normal.*prob"),
        (lambda: ops.GaussianBlur(Integers(3, 8)), "kernel_size must be odd"),
        (lambda: ops.Posterize(Uniform(1, 8)), "bits"),
        (lambda: ops.RandomSharpness((Uniform(0, 2), 1)), "min <= max"),
        (lambda: ops.LowpassBiquad(16000, Uniform(-5, 100)), "cutoff_freq"),
        (lambda: F.gain(SOUND, Uniform(0, 1)), "needs a key"),
        (lambda: jax.jit(lambda size: F.resize(IMAGE, size))(4), "size cannot be traced.*sets a shape"),
        (
            lambda: jax.jit(ops.Resize(OneOf([4, 8])))(IMAGE, key=jax.random.key(0)),
            "size cannot be drawn under jit",
        ),
        (lambda: jax.jit(F.gain)(SOUND, jnp.ones(2)), "gain_db must be one number"),
    ],
)
def test_a_bad_argument_is_refused_by_name(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


SMOOTH = (
    np.add.outer(np.sin(np.arange(12) / 3), np.cos(np.arange(16) / 4))[..., None] * [1, 0.7, 0.4] / 5 + 0.5
)
LEARNED = {
    "gain": (lambda v: F.gain(SOUND, v), 3.0),
    "cutoff": (lambda v: F.lowpass_biquad(SOUND, 16000, v * 1000), 1.0),
    "Q": (lambda v: F.equalizer_biquad(SOUND, 16000, 900, 4, v), 0.7),
    "gamma": (lambda v: F.adjust_gamma(SMOOTH, v), 1.3),
    "saturation": (lambda v: F.adjust_saturation(SMOOTH, v), 0.8),
    "sigma": (lambda v: F.gaussian_blur(SMOOTH, 5, v), 1.1),
    "scale": (lambda v: F.affine(SMOOTH, 0, (0, 0), v, (0, 0), Inter.BILINEAR), 1.21),
    "mean": (lambda v: F.normalize(SMOOTH, [v], [0.5]), 0.3),
    "smoothing": (lambda v: F.one_hot(np.int32([0, 2]), 3, v), 0.1),
    "fill": (lambda v: F.fill(SOUND, v), 0.5),
}


@pytest.mark.parametrize(("function", "at"), LEARNED.values(), ids=LEARNED)
def test_the_gradient_is_the_slope_of_the_fixed_op(function, at):
    ahead, behind = (np.float64(function(at + step)) for step in (1e-3, -1e-3))
    slope = jax.jit(jax.grad(lambda v: (function(v) ** 2).sum()))(at)
    assert slope == pytest.approx((ahead**2 - behind**2).sum() / 2e-3, rel=0.02)


@pytest.mark.parametrize(
    "backend", [b for b in BACKENDS if b is not JIT], ids=lambda b: b.name, indirect=True
)
def test_an_argument_may_be_an_array_of_any_library(backend):
    doubling = backend.put(np.array(20 * np.log10(2), np.float32))
    assert_close(F.gain(SOUND, doubling), SOUND * 2, 1e-6)


def test_equal_ops_compile_once_and_a_schedule_compiles_once():
    traces = []

    @jax.jit
    def step(op, x, key):
        traces.append(op)
        return op.batch(x, key=key)

    def make(prob):
        return ops.Compose([ops.RandomCrop(8), ops.RandomApply([ops.Invert()], prob)])

    images, key = np.stack([IMAGE] * 3), ap.random.key(0)
    for prob in (0.5, 0.5, jnp.float32(0.2), jnp.float32(0.9)):
        assert (step(make(prob), images, key) == make(float(prob)).batch(images, key=key)).all()
    assert len(traces) == 2
    assert make(0.5) != make(0.5)


def test_an_op_is_a_pytree_whose_leaves_can_be_learned():
    op = ops.Compose([ops.Gain(jnp.float32(0)), ops.Fade(10)])
    slope = jax.grad(lambda op: op(SOUND).sum())(op)
    assert jax.tree.leaves(slope) == [pytest.approx(F.fade(SOUND, 10).sum() * np.log(10) / 20, rel=1e-4)]
    assert jax.tree.map(lambda x: x + 6, op).transforms[0].gain_db == 6
