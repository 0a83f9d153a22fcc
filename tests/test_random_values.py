"""The values that `arrayprep.random` draws, and the containers that draw among members."""

import pickle
from collections import Counter

import jax
import numpy as np
import pytest
from harness.case import assert_close
from harness.images import PHOTO, encoded
from scipy import stats

import arrayprep as ap
from arrayprep import ops, random
from arrayprep.random import Integers, LogUniform, Normal, OneOf, Uniform

COUNT = 4000
FUNCTIONS = {
    "uniform": lambda key, like: random.uniform(key, (3, 50), -2, 5, like=like),
    "normal": lambda key, like: random.normal(key, (3, 50), 1, 2, like=like),
    "integers": lambda key, like: random.integers(key, (3, 50), -7, 10**9, like=like),
    "bernoulli": lambda key, like: random.bernoulli(key, (3, 50), 0.3, like=like),
    "choice": lambda key, like: random.choice(key, 50, 3, [1, 2, 3], like=like),
    "permutation": lambda key, like: random.permutation(key, (3, 50), like=like),
}


def values_of(distribution):
    return ops.Fill(distribution).batch(np.zeros(COUNT), key=0)


def fits(counts, shares):
    return stats.chisquare(counts, np.array(shares) / sum(shares) * sum(counts)).pvalue > 0.001


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_a_key_gives_the_same_values_on_every_backend(function, backend):
    [got] = backend.call(lambda like, key: function(key, like), np.zeros(1, np.float32), key=3)
    want = function(3, None)
    assert_close(got, want, 1e-5 if want.dtype.kind == "f" else 0)


@pytest.mark.parametrize(
    ("values", "law"),
    [
        (lambda: random.uniform(0, COUNT, -2, 5), stats.uniform(-2, 7)),
        (lambda: random.normal(0, COUNT, 1, 2), stats.norm(1, 2)),
        (lambda: values_of(Uniform(-2, 5)), stats.uniform(-2, 7)),
        (lambda: values_of(LogUniform(0.1, 10)), stats.loguniform(0.1, 10)),
        (lambda: values_of(Normal(1, 2)), stats.norm(1, 2)),
    ],
)
def test_floats_follow_their_law(values, law):
    assert stats.kstest(values(), law.cdf).pvalue > 0.001


@pytest.mark.parametrize(
    ("values", "shares"),
    [
        (lambda: random.integers(0, COUNT, 0, 3), [1, 1, 1]),
        (lambda: random.bernoulli(0, COUNT, 0.3), [7, 3]),
        (lambda: random.choice(0, COUNT, [0, 1, 2], [1, 2, 5]), [1, 2, 5]),
        (lambda: random.permutation(0, (COUNT, 3))[:, 1], [1, 1, 1]),
        (lambda: values_of(Integers(0, 4)), [1, 1, 1, 1]),
        (lambda: values_of(OneOf([1, 0], [1, 3])), [3, 1]),
        (
            lambda: ops.RandomChoice([ops.Fill(0), ops.Fill(1)], weights=[1, 4]).batch(
                np.zeros(COUNT), key=0
            ),
            [1, 4],
        ),
    ],
)
def test_whole_numbers_come_in_their_shares(values, shares):
    assert fits(np.bincount(values().astype(int)), shares)


def test_each_entry_of_a_parameter_has_a_draw_of_its_own():
    assert_close(random.uniform(0, low=np.zeros(5)), random.uniform(0, 5))
    assert_close(random.normal(0, 3, np.zeros((2, 1))), random.normal(0, (2, 3)))
    assert_close(random.bernoulli(0, prob=[0.5] * 9), random.bernoulli(0, 9))


def test_with_several_keys_an_array_is_for_each_key_and_a_list_for_all():
    keys = random.split(0, 2)
    assert random.normal(keys, 2, np.array([5, 7]), 0).tolist() == [[5, 5], [7, 7]]
    assert random.normal(keys, 2, [5, 7], 0).tolist() == [[5, 7], [5, 7]]
    with pytest.raises(ValueError, match="mean must begin with those axes"):
        random.normal(keys, 3, np.zeros(3))


def test_values_that_would_be_misread_are_refused():
    with pytest.raises(ValueError, match="prob must be from 0 to 1, got 50"):
        random.bernoulli(0, 2, [50, 0.5])
    with pytest.raises(ValueError, match="high - low must be at least 0"):
        random.uniform(0, 2, [0, 3], 1)
    with pytest.raises(ValueError, match="do not fit int32"):
        jax.jit(ops.Mask(ap.Relational.LT, OneOf([2**40, 1])))(np.int32(5), key=0)


def test_a_normal_is_clipped_to_its_bounds():
    values = values_of(Normal(9, 0.5, 8.5, 10))
    assert (values.min(), values.max()) == (8.5, 10)


@pytest.mark.parametrize(
    "distribution", [Uniform(0, 1), Normal(0, 1, high=2), OneOf([1, 2], [3, 4])], ids=repr
)
def test_a_distribution_is_a_value(distribution):
    assert eval(repr(distribution), vars(random)) == pickle.loads(pickle.dumps(distribution)) == distribution


@pytest.mark.parametrize(
    "make", [lambda: Uniform(2, 1), lambda: LogUniform(0, 1), lambda: Integers(3, 3), lambda: OneOf([1], [0])]
)
def test_an_empty_distribution_is_refused(make):
    with pytest.raises(ValueError, match=r"low|high|weights"):
        make()


def test_every_subset_is_as_likely_as_any_other():
    steps = [lambda x, k=k: x * 10 + k for k in (1, 2, 3, 4)]
    counts = Counter(ops.RandomSubset(steps, 2).batch(np.zeros(600, int), key=0).tolist())
    assert sorted(counts) == [12, 13, 14, 23, 24, 34]
    assert fits(list(counts.values()), [1] * 6)


def test_views_have_draws_of_their_own_and_share_what_came_before():
    seen, crop = [], ops.RandomResizedCrop(8)
    views = ops.Compose([ops.Decode(), lambda x: seen.append(x) or x, ops.MultiView([crop, crop])])
    first, second = views(encoded(PHOTO, "PNG"), key=0)
    assert len(seen) == 1
    assert first.shape == second.shape == (8, 8, 3)
    assert (first != second).any()


def test_declared_targets_move_as_their_kinds_do():
    steps = [ops.RandomAffine(20), ops.RandomColorAdjust(0.4)]
    kinds = {"right": "image", "depth": "mask", "gt": "boxes", "tips": "keypoints"}
    usual = {"image": PHOTO, "mask": PHOTO[..., 0], "boxes": [[2, 3, 9, 12]], "keypoints": [[4, 5]]}
    out = ops.Compose(steps, targets=kinds)(
        image=PHOTO, **{n: usual[kind] for n, kind in kinds.items()}, key=1
    )
    wanted = ops.Compose(steps)(**usual, key=1)
    for name, kind in {**kinds, "gt_valid": "valid"}.items():
        assert_close(out[name], wanted[kind])
    with pytest.raises(ValueError, match="the kind of 'gt' must be one of"):
        ap.ops.Compose(steps, targets={"gt": "bboxes"})


def test_the_steps_after_several_views_run_on_each():
    views = ops.MultiView([ops.CenterCrop(2), ops.Resize((8, 8))])
    out = ops.Compose([views, ops.HorizontalFlip()])(image=np.zeros((4, 4, 3)), boxes=[[1, 1, 2, 3]], label=7)
    assert [view.shape for view in out["image"]] == [(2, 2, 3), (8, 8, 3)]
    assert ([boxes.tolist() for boxes in out["boxes"]], out["label"]) == (
        [[[1, 0, 2, 2]], [[4, 2, 6, 6]]],
        (7, 7),
    )
