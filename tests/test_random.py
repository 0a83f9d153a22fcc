"""The generator, keys, seeds, and what random ops draw."""

import copy
import itertools
import multiprocessing
import pickle
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import jax
import numpy as np
import pytest
from harness.backends import NUMPY, PORTABLE
from harness.images import coordinates
from harness.workers import put_two_results
from scipy import stats

import arrayprep as ap
from arrayprep import Inter, functional as F, ops
from arrayprep._core import draws
from arrayprep._core.keys import Key
from arrayprep._core.threefry import threefry

POSITIONS = np.arange(10_000).reshape(1, -1)


def draw(op, **options):
    """The offset that a `RandomCrop(1)` drew."""
    return int(op(POSITIONS, **options)[0, 0])


@pytest.mark.parametrize("mode", [NUMPY, PORTABLE], ids=["compiled", "portable"])
@pytest.mark.parametrize(
    ("words", "expected"),
    [  # The known-answer vectors published with Random123.
        ((0, 0, 0, 0), (0x6B200159, 0x99BA4EFE)),
        ((0xFFFFFFFF,) * 4, (0x1CB996FC, 0xBB002BE7)),
        ((0x13198A2E, 0x03707344, 0x243F6A88, 0x85A308D3), (0xC4923A9C, 0x483DF7A0)),
    ],
)
def test_threefry_known_answers(mode, words, expected):
    with mode.context():
        assert Key(*words[:2]).block(*words[2:]) == expected
        assert Key(*words[:2]).derive(*words[2:]) == expected
        assert tuple(np.concatenate(threefry(*np.uint32(words)[:, None]))) == expected


def test_keys_are_those_of_jax():
    data, theirs = jax.random.key_data, jax.random.key(7)
    np.testing.assert_array_equal(ap.random.key(7), data(theirs))
    np.testing.assert_array_equal(ap.random.split(7, 5), data(jax.random.split(theirs, 5)))
    for index in (0, 3, 2**32 - 1):
        np.testing.assert_array_equal(
            ap.random.fold_in(theirs, index), data(jax.random.fold_in(theirs, index))
        )
    np.testing.assert_array_equal(jax.jit(ap.random.fold_in)(7, 3), ap.random.fold_in(7, 3))
    np.testing.assert_array_equal(jax.jit(lambda i: ap.random.fold_in(7, i))(3), ap.random.fold_in(7, 3))


def test_every_form_of_a_key_gives_one_draw():
    op = ops.RandomCrop(1)
    keys = [7, np.int64(7), ap.random.key(7), jax.random.key(7), jax.random.PRNGKey(7)]
    traced = [int(jax.jit(lambda key: op(POSITIONS, key=key))(key)[0, 0]) for key in keys]
    assert len({*traced, *(draw(op, key=key) for key in keys)}) == 1


@pytest.mark.parametrize("key", [1.5, "7", True, np.zeros(3, np.uint32), ap.random.split(0)])
def test_what_is_no_key_is_refused(key):
    with pytest.raises(TypeError, match="key must be"):
        draw(ops.RandomCrop(1), key=key)


def test_bits_are_uniform_and_independent_across_samples_and_slots():
    keys = Key.from_seed(0).per_sample(20_000)
    columns = [*draws.words(keys, 0), *draws.words(keys, 1), keys.low, np.roll(draws.words(keys, 0)[0], 1)]
    for a, b in itertools.combinations(columns, 2):
        for shift in (0, 29):
            cells = (a >> shift & 7) * 8 + (b >> shift & 7)
            assert stats.chisquare(np.bincount(cells, minlength=64)).pvalue > 1e-4


def test_what_a_seed_gives_is_pinned():
    """These values are released behaviour: a change here changes users' experiments."""
    crop = ops.RandomCrop(1, seed=0)
    assert [draw(crop) for _ in range(3)] == [5302, 8114, 5530]
    ap.set_seed(0)
    assert [draw(ops.RandomCrop(1)) for _ in range(3)] == [2293, 3170, 6823]
    chain = ops.Compose(
        [ops.RandomResizedCrop(2, interpolation=Inter.NEAREST), ops.RandomHorizontalFlip()], seed=0
    )
    assert chain.batch([coordinates(375, 500)] * 3)[:, 1, 1].tolist() == [[188, 215], [174, 323], [205, 321]]
    digits = [lambda x, d=d: x * 10 + d for d in (1, 2, 3)]
    assert ops.RandomOrder(digits, seed=0).batch([0] * 4).tolist() == [123, 321, 321, 132]
    assert ops.RandomChoice(digits, seed=0).batch([0] * 6).tolist() == [1, 3, 3, 1, 3, 1]
    assert ops.RandomApply(digits, seed=0).batch([0] * 6).tolist() == [123, 123, 0, 123, 123, 123]


def test_a_seed_repeats_and_a_key_leaves_the_state_alone():
    first, second = ops.RandomCrop(1, seed=4), ops.RandomCrop(1, seed=4)
    draw(second, key=9)
    ap.set_seed(1)
    results = [draw(first) for _ in range(5)]
    assert results == [draw(second) for _ in range(5)]
    assert len(set(results)) == 5


def test_a_container_without_a_seed_is_seeded_by_its_members():
    def run(seed):
        return draw(ops.Compose([ops.Compose([ops.RandomCrop(1, seed=seed)])]))

    assert run(1) == run(1) != run(2)


def test_deterministic_steps_and_nesting_change_no_draw():
    flip, crop = ops.RandomHorizontalFlip(), ops.RandomCrop(1)
    plain, padded = (
        ops.Compose([flip, crop]),
        ops.Compose([ops.Compose([ops.VerticalFlip(), flip]), abs, crop]),
    )
    assert [draw(plain, key=k) for k in range(9)] == [draw(padded, key=k) for k in range(9)]


def test_switching_a_step_off_changes_no_other_draw():
    chains = [ops.Compose([ops.RandomApply([abs], prob), ops.RandomCrop(1)]) for prob in (0, 0.5, 1)]
    assert len({draw(chain, key=3) for chain in chains}) == 1


def test_a_function_that_demands_a_key_gets_the_one_an_op_would():
    function = ops.Compose([lambda x, *, key: F.random_crop(x, 1, key=key)])
    assert draw(function, key=3) == draw(ops.Compose([ops.RandomCrop(1)]), key=3)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda op: pickle.loads(pickle.dumps(op))])
def test_a_copy_carries_on_where_the_original_was(clone):
    op = ops.RandomCrop(1, seed=0)
    draw(op)
    twin = clone(op)
    assert [draw(twin), draw(twin)] == [draw(op), draw(op)]


def test_threads_share_out_one_sequence_of_draws():
    shared, alone = ops.RandomCrop(1, seed=0), ops.RandomCrop(1, seed=0)
    with ThreadPoolExecutor(16) as pool:
        results = list(pool.map(lambda _: draw(shared), range(2000)))
    assert Counter(results) == Counter(draw(alone) for _ in range(2000))


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("method", ["spawn", *(["fork"] if sys.platform == "linux" else [])])
@pytest.mark.parametrize("seed", [None, 0])
def test_worker_processes_draw_differently_and_repeatably(method, seed):
    context = multiprocessing.get_context(method)

    def run():
        ap.set_seed(0)
        op, queue, results = ops.RandomCrop(1, seed=seed), context.Queue(), []
        for _ in range(2):
            worker = context.Process(target=put_two_results, args=(op, POSITIONS, queue))
            worker.start()
            results.append(queue.get(timeout=60))
            worker.join()
        return [*results, (draw(op), draw(op))]

    results = run()
    assert len(set(results)) == 3
    assert results == run()


def test_spawned_workers_differ_though_each_makes_the_seeded_ops_again(tmp_path):
    script = tmp_path / "train.py"
    script.write_text("""
import multiprocessing, arrayprep as ap
ap.set_seed(0)
crops = [ap.ops.RandomCrop(1, seed=0), ap.ops.RandomCrop(1)]

def work():
    with ap.backends.portable():
        print(*[crop([range(10_000)]).item() for crop in crops])

if __name__ == "__main__":
    for _ in range(2):
        worker = multiprocessing.get_context("spawn").Process(target=work)
        worker.start()
        worker.join()
""")
    first, second = (subprocess.check_output([sys.executable, script]).split() for _ in range(2))
    assert len(set(first)) == 4
    assert first == second


def test_the_same_key_draws_the_same_box_on_every_backend(backend):
    op = ops.Compose([ops.RandomResizedCrop(3, interpolation=Inter.NEAREST), ops.RandomVerticalFlip()])
    images = np.broadcast_to(np.arange(37 * 50, dtype=np.int16).reshape(37, 50), (2000, 37, 50))
    expected = [op(images[0], key=key) for key in ap.random.split(1, len(images))]
    np.testing.assert_array_equal(backend.call(op.batch, images, key=1)[0], expected)


def test_random_resized_crop_draws_area_uniformly_and_ratio_log_uniformly():
    op = ops.RandomResizedCrop(100, (0.05, 0.2), (0.25, 4), Inter.NEAREST)
    image = coordinates(2000, 2000)
    crops = np.array([op(image, key=key)[::99, ::99] for key in range(1000)])
    corners, sizes = crops[:, 0, 0], (crops[:, 1, 1] - crops[:, 0, 0] + 0.5) / 0.99
    shares = [
        (sizes.prod(axis=1) / 2000**2 - 0.05) / 0.15,
        np.log(4 * sizes[:, 1] / sizes[:, 0]) / np.log(16),
        *(corners / (2000 - sizes)).T,
    ]
    assert min(stats.kstest(share, "uniform").pvalue for share in shares) > 1e-3


def test_random_crop_reaches_every_position_equally():
    corners = ops.RandomCrop(2).batch(np.broadcast_to(np.arange(12).reshape(3, 4), (3000, 3, 4)))[:, 0, 0]
    counts = Counter(corners.tolist())
    assert set(counts) == {0, 1, 2, 4, 5, 6}
    assert stats.chisquare(list(counts.values())).pvalue > 1e-3


@pytest.mark.parametrize(
    ("op", "share"),
    [
        (ops.RandomHorizontalFlip(0.15), 0.15),
        (ops.RandomApply([ops.HorizontalFlip()], 0.8), 0.8),
        (ops.Compose([ops.RandomHorizontalFlip()] * 2), 0.5),
        (ops.RandomApply([ops.RandomHorizontalFlip()]), 0.25),
        (ops.RandomChoice([ops.RandomHorizontalFlip(), abs]), 0.25),
    ],
    ids=repr,
)
def test_share_of_flipped_samples(op, share):
    flipped = op.batch(np.tile([[[0, 1]]], (4000, 1, 1)))[:, 0, 0].sum()
    assert stats.binomtest(int(flipped), 4000, share).pvalue > 1e-3


@pytest.mark.parametrize(("members", "orders"), [(3, 6), (5, 120)])
def test_random_order_is_uniform_over_permutations(members, orders):
    digits = [lambda x, d=d: x * 10 + d for d in range(1, members + 1)]
    counts = Counter(ops.RandomOrder(digits).batch(np.zeros(3000, int)).tolist())
    assert {"".join(sorted(str(number))) for number in counts} == {"12345"[:members]}
    assert len(counts) == orders
    assert stats.chisquare(list(counts.values())).pvalue > 1e-3


@pytest.mark.parametrize("scale", [(0.1, 0.2), (0.08, 1), (0.95, 1)], ids=["at once", "mostly", "seldom"])
def test_a_large_batch_draws_as_its_samples_do(scale):
    op, image = ops.RandomResizedCrop(2, scale), np.arange(144, dtype=np.float32).reshape(12, 12)
    singles = [op(image, key=ap.random.fold_in(5, i)) for i in range(300)]
    np.testing.assert_allclose(op.batch(np.stack([image] * 300), key=5), singles, atol=1e-3)


@pytest.mark.parametrize("op", [ops.RandomCrop(2), ops.RandomResizedCrop(2), ops.RandomRotation(9)], ids=repr)
def test_a_draw_that_inputs_share_is_listed_once(op):
    image = np.zeros((5, 5, 3), np.uint8)
    assert len(op.draws(image, image, key=0)) == 1
