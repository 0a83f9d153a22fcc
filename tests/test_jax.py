"""What tracing adds: keys as arguments, branches that must agree, gradients."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from cases.vision import IMAGENET
from harness.backends import JIT, kernels_that_ran
from harness.images import CLIP, FLOATS, ONE_LEVEL

import arrayprep as ap
from arrayprep import functional as F, ops

CHOICE = ops.RandomChoice([ops.Fill(1), ops.Fill(2), ops.Fill(3)])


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


@pytest.mark.parametrize("platform", ["cpu", "gpu"])
def test_kernels_run_and_match_the_portable_bodies(monkeypatch, platform):
    monkeypatch.setattr(jax, "default_backend", lambda: platform)
    jax.clear_caches()
    op = ops.Compose([ops.RandomApply([ops.VerticalFlip()]), *IMAGENET])
    with kernels_that_ran("jax") as ran:
        [fast] = JIT.call(op.batch, CLIP, key=4)
    assert {"resample", "switch", "map_samples", "threefry"} <= ran
    assert ("sum_taps" in ran) == (platform == "cpu")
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
