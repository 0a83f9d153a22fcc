"""What tracing adds: keys as arguments, branches that must agree, gradients."""

import re
import runpy
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from cases.vision import IMAGENET
from harness.backends import JAX, JIT, PORTABLE, kernels_that_ran
from harness.images import CLIP, FLOATS, ONE_LEVEL, PHOTO
from harness.programs import as_accelerator, compilations

import arrayprep as ap
from arrayprep import Inter, functional as F, ops
from arrayprep.functional.primitives.control import switch_samples

each_platform = pytest.mark.parametrize(
    "platform", [nullcontext, as_accelerator], ids=["here", "accelerator"]
)
CHOICE = ops.RandomChoice([ops.Fill(1), ops.Fill(2), ops.Fill(3)])


def on_cpu_during(platform):
    with platform():
        return jax.default_backend() == "cpu"


def test_a_choice_varies_with_the_key_and_compiles_once():
    traces = []
    compiled = jax.jit(lambda x, key: traces.append(1) or CHOICE(x, key=key))
    results = [int(compiled(jnp.int32(0), jax.random.key(k))) for k in range(20)]
    assert results == [int(CHOICE(0, key=k)) for k in range(20)]
    assert set(results) == {1, 2, 3}
    assert len(traces) == 1


@pytest.mark.parametrize(
    "call", [CHOICE, CHOICE.batch, ops.RandomCrop(1, seed=0), lambda x: CHOICE.batch([x])]
)
def test_a_traced_input_without_a_key_is_an_error_that_shows_the_fix(call):
    with pytest.raises(TypeError, match=r"needs a key.*key=jax\.random\.key"):
        jax.jit(call)(jnp.zeros((2, 2)))


@pytest.mark.parametrize(
    ("op", "difference"),
    [
        (ops.RandomApply([ops.PadEnd([5])]), r"RandomApply.*int32 \(3,\).*int32 \(5,\)"),
        (ops.RandomChoice([abs, ops.TypeCast("float32")]), r"RandomChoice.*int32 \(3,\).*float32 \(3,\)"),
        (ops.RandomOrder([ops.PadEnd([1]), ops.PadEnd([2])]), r"RandomOrder.*\(2,\).*\(1,\)"),
    ],
)
def test_branches_that_disagree_say_so(op, difference):
    with pytest.raises(TypeError, match=difference):
        jax.jit(op)(jnp.arange(3), key=0)


def test_unique_says_why_it_cannot_be_traced():
    with pytest.raises(TypeError, match="depends on the data"):
        jax.jit(ops.Unique())(jnp.arange(3))


@each_platform
def test_kernels_run_and_match_the_portable_bodies(platform):
    op = ops.Compose([ops.RandomApply([ops.VerticalFlip()]), *IMAGENET])
    with platform(), kernels_that_ran("jax") as ran:
        [fast] = JIT.call(op.batch, CLIP, key=4)
    assert {"resample", "threefry"} <= ran
    assert ("switch_samples" in ran) == on_cpu_during(platform)
    with ap.backends.portable():
        [slow] = JIT.call(lambda x, key: op.batch(x, key=key), CLIP, key=4)
    np.testing.assert_allclose(fast, slow, atol=ONE_LEVEL)


def test_vmap_over_keys_equals_batch():
    op, keys = ops.Compose(IMAGENET), jax.random.split(jax.random.key(1), len(CLIP))
    mapped = jax.vmap(lambda x, key: op(x, key=key))(jnp.asarray(CLIP), keys)
    np.testing.assert_allclose(mapped, op.batch(CLIP, key=1), atol=ONE_LEVEL)


def test_a_resize_is_differentiable():
    gradient = jax.grad(lambda x: F.random_resized_crop(x, 6, key=0).sum())(jnp.asarray(FLOATS))
    assert float(gradient.sum()) == pytest.approx(6 * 6 * 3)


def test_constants_may_be_used_inside_a_trace():
    labels = jnp.array([1, 0])
    assert jax.jit(lambda: F.one_hot(labels, 2))().tolist() == [[0, 1], [1, 0]]


def test_bad_values_under_jit_give_what_the_docs_say():
    assert jax.jit(ops.OneHot(2))(jnp.array([-1, 2])).tolist() == [[0, 0], [0, 0]]
    assert not jax.jit(ops.RangeMask(3))(jnp.array([jnp.nan, 0]), jnp.array([3, jnp.nan])).any()


def test_an_id_that_does_not_fit_is_refused_rather_than_narrowed():
    with pytest.raises(ValueError, match=r"append.*do not fit"):
        F.concatenate(jnp.arange(2), append=np.array([2**32 + 5]))


def test_range_mask_needs_memory_for_length_plus_ranges():
    length, ranges = 200_000, jnp.zeros(50_000)
    compiled = jax.jit(ops.RangeMask(length)).lower(ranges, ranges).compile()
    assert compiled.memory_analysis().temp_size_in_bytes < 64 * (length + len(ranges))


def test_a_constant_under_jit_needs_a_key_too():
    constant = jnp.zeros(2)
    with pytest.raises(TypeError, match="needs a key"):
        jax.jit(lambda: CHOICE(constant))()


@pytest.mark.parametrize(
    "op", [ops.RandomHorizontalFlip(), ops.RandomApply([abs]), ops.RandomApply([abs]).batch]
)
def test_host_ids_are_not_narrowed_to_follow_a_traced_key(op):
    with pytest.raises(ValueError, match="do not fit int32"):
        jax.jit(lambda key: op(np.full((2, 2), 2**32 + 5), key=key))(0)


def test_a_fill_value_is_not_narrowed():
    with pytest.raises(ValueError, match="does not fit int32"):
        F.full_like(jnp.zeros(1), 2**32 + 5, "int64")


def test_a_container_calls_a_wrapped_op_rather_than_the_op_inside():
    assert ops.Compose([jax.vmap(ops.Resize(2))])(jnp.zeros((5, 8, 8))).shape == (5, 2, 2)


def test_in_a_batch_too_branches_that_disagree_say_so():
    with pytest.raises(TypeError, match=r"RandomApply.*int32 \(3,\).*int32 \(5,\)"):
        jax.jit(ops.RandomApply([ops.PadEnd([5])]).batch)(jnp.zeros((2, 3), int), key=0)


@each_platform
@pytest.mark.parametrize("count", [1, 7, 200])
def test_in_a_batch_each_sample_takes_little_more_than_its_own_branch(platform, count):
    visits = []

    def adding(number):
        def add(x):
            jax.debug.callback(visits.append, x)  # Once for each sample that really passes through.
            return x + number

        return add

    members = [adding(1000 * k) for k in range(1, 11)]
    samples = np.arange(count, dtype=np.int32)
    with platform():
        [result] = JIT.call(ops.RandomChoice(members).batch, samples, key=2)
    jax.effects_barrier()
    assert count <= len(visits) <= (count if on_cpu_during(platform) else 1.5 * count)
    assert result.tolist() == ops.RandomChoice(members).batch(samples, key=2).tolist()


@pytest.mark.parametrize("sizes", [(30, 0, 0), (0, 0, 30), (1, 1, 28), (6, 11, 13), (10, 10, 10)])
def test_there_are_enough_chunks_however_the_samples_choose(sizes):
    indices = np.random.default_rng(0).permutation(np.repeat(np.arange(3), sizes))
    branches = [lambda x, k=k: (x + 100 * k,) for k in range(3)]
    with as_accelerator():
        [result] = jax.jit(lambda i: switch_samples(i, (jnp.arange(30),), branches))(indices)
    assert result.tolist() == (np.arange(30) + 100 * indices).tolist()


def test_a_policy_with_targets_in_the_form_for_accelerators():
    op, images = ops.RandomApply([ops.TrivialAugmentWide()], 0.9), np.stack([PHOTO[:8, :9]] * 48)
    targets = {"image": images, "mask": images[..., 0], "keypoints": np.ones((48, 1, 2), np.float32)}
    with as_accelerator():
        result = jax.jit(op.batch)(**targets, key=1)
    for name, expected in op.batch(**targets, key=1).items():
        np.testing.assert_allclose(
            np.asarray(result[name], float), expected, atol=1 if name == "image" else 1e-3
        )


@each_platform
def test_a_choice_in_a_batch_is_differentiable(platform):
    op = ops.RandomChoice([lambda x, k=k: k * x for k in range(1, 4)])
    with platform():
        gradient = jax.jit(jax.grad(lambda x, key: op.batch(x, key=key).sum()))(jnp.ones(20), 3)
    assert gradient.tolist() == op.batch(np.ones(20), key=3).tolist()


@pytest.mark.parametrize(
    "op",
    [
        ops.Compose([ops.RandomColorAdjust(0.4, 0.4), ops.RandomCrop(9, 2), ops.CutOut(3), *IMAGENET]),
        ops.RandomResizedCrop(3, antialias=True),
        ops.RandomChoice([ops.RandomAffine(30), ops.RandomPerspective(prob=1), ops.RandomSolarize()]),
    ],
    ids=["chain", "antialias", "choice"],
)
def test_a_new_draw_on_the_host_compiles_nothing(op):
    images = jnp.asarray(np.stack([PHOTO] * 24))

    def run(keys):
        with compilations() as compiled:
            for key in keys:
                op(images[0], key=key), op.batch(images, key=key)
        return compiled

    assert run(range(10))
    assert not run(range(10, 30))


def test_eagerly_a_users_function_in_a_choice_sees_each_sample_once():
    seen = []
    op = ops.RandomApply([ops.RandomChoice([lambda x: seen.append(int(x)) or -x])])
    result = op.batch(jnp.arange(1, 20), key=0)
    assert seen == [-y for y in result.tolist() if y < 0]


def test_eagerly_the_branches_of_a_batch_may_differ_in_shape():
    op, rows = ops.RandomApply([ops.PadEnd([3])]), np.arange(18, dtype=np.int32).reshape(9, 2)
    [result] = JAX.call(op.batch, rows, key=0)
    assert [y.tolist() for y in result] == [y.tolist() for y in op.batch(rows, key=0)]


@pytest.mark.parametrize("interpolation", [Inter.NEAREST, Inter.BILINEAR, Inter.BICUBIC])
def test_a_warp_fills_up_to_the_edge_and_far_beyond(interpolation):
    op = ops.RandomAffine(180, (-1, 1, -1, 1), (0.1, 2), resample=interpolation, fill_value=(9, 200, 50))
    clips = np.stack([np.float32(CLIP[:, :5, :7])] * 20)
    [ours], [theirs] = (path.call(op.batch, clips, key=0) for path in (JAX, PORTABLE))
    np.testing.assert_allclose(ours, theirs, atol=0.02)


def test_the_digits_example_learns(capsys):
    pytest.importorskip("sklearn")
    example = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "jax_digits.py"))
    example["main"](sizes=[200], seeds=1, steps=100)
    plain, augmented = map(float, re.findall(r"([\d.]+)%", capsys.readouterr().out))
    assert min(plain, augmented) > 70
    assert plain != augmented


@each_platform
def test_a_batch_of_choices_may_be_empty(platform):
    with platform():
        assert JIT.call(CHOICE.batch, np.zeros((0, 3), np.int32))[0].shape == (0, 3)


def test_64_bit_mode():
    steps = [ops.RandomRotation(9, Inter.BILINEAR), ops.RandomCrop(9, 2), ops.RandomSharpness()]
    op, images = ops.RandomChoice([ops.Compose(steps), ops.Resize((9, 9)), ops.CenterCrop(9)]), CLIP / 255
    images = np.concatenate([images] * 4)
    with jax.enable_x64(), as_accelerator():
        [result] = JIT.call(op.batch, images, key=1)
    assert result.dtype == np.float64
    np.testing.assert_allclose(result, PORTABLE.call(op.batch, images, key=1)[0], atol=1e-6)


@pytest.mark.parametrize("step", [ops.TimeMasking(True, 2), ops.Gain(6)], ids=repr)
def test_a_branch_may_widen_a_half_float(step):
    op, x = ops.RandomApply([step]), jnp.ones((8, 4, 5), jnp.bfloat16)
    for call in op, op.batch:
        result = jax.jit(call)(x, key=jax.random.key(1))
        assert result.dtype == jnp.float32
        np.testing.assert_allclose(result, call(np.ones(x.shape, np.float32), key=1), rtol=1e-6)


def test_the_first_call_of_a_process_traces_once():
    program = """
import jax, arrayprep as ap
traces = []
flip = jax.jit(lambda x, key: traces.append(1) or ap.ops.RandomHorizontalFlip()(x, key=key))
for seed in range(3):
    flip(jax.numpy.zeros((2, 2, 3)), jax.random.key(seed))
print(len(traces))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "1\n"


@pytest.mark.parametrize("make", [jax.random.key, jax.random.PRNGKey])
def test_the_keys_of_another_generator(make):
    with jax.default_prng_impl("rbg"):
        keys = [make(seed) for seed in range(20)]
        compiled = jax.jit(lambda key: CHOICE(jnp.int32(0), key=key))
        results = [int(CHOICE(0, key=key)) for key in keys]
        assert results == [int(compiled(key)) for key in keys]
    assert set(results) == {1, 2, 3}


@pytest.mark.parametrize(
    "op",
    [ops.Fill(0.5), ops.Resize((3, 5)), ops.GaussianBlur(3), ops.Rotate(20, Inter.BILINEAR, fill_value=0.5)],
    ids=repr,
)
def test_bfloat16_in_a_numpy_array(op):
    result = op(np.full((4, 6, 3), 0.5, jnp.bfloat16))
    assert (type(result), result.dtype) == (np.ndarray, jnp.bfloat16)
    assert (result == 0.5).all()
