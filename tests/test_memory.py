"""Large results reuse the memory of dropped ones, and never that of one still in use."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import arrayprep as ap
from arrayprep import ops

FLIP = ops.HorizontalFlip()
SHAPE = 8, 512, 512, 3
BYTES = 8 * 512 * 512 * 3


def batch_of(value, shape=SHAPE):
    return FLIP.batch(np.full(shape, value, np.uint8))


@pytest.fixture
def held():
    """Gives the bytes that are allocated, starting with no spare memory."""
    before = ap.set_limits(max_spare_bytes=0)
    ap.set_limits(**before)
    batch_of(0, (1, 2, 2, 3))
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    ap.set_limits(**before)


def test_a_dropped_batch_makes_room_for_the_next(held):
    address = batch_of(1).ctypes.data
    assert held() == pytest.approx(BYTES, rel=0.05)
    again = batch_of(2)
    assert (again.ctypes.data, again.min(), again.max()) == (address, 2, 2)
    assert again.flags.c_contiguous
    assert again.flags.writeable


@pytest.mark.parametrize(
    "keep",
    [
        lambda x: x,
        lambda x: x[3, ::2].T,
        lambda x: x.view(np.int8)[1:][2],
        memoryview,
        np.from_dlpack,
        lambda x: np.broadcast_to(x[0, 0], (2, 512, 3)),
        lambda x: pytest.importorskip("torch").from_numpy(x)[1],
        lambda x: pytest.importorskip("jax").device_put(x),
    ],
)
def test_any_part_keeps_its_values(keep):
    kept = keep(batch_of(7))
    others = [batch_of(9) for _ in range(6)]
    assert (np.asarray(kept) == 7).all()
    assert all((x == 9).all() for x in others)


def test_threads_never_share_a_block():
    def is_intact(value):
        mine = batch_of(value)
        batch_of(255)
        return mine.min() == mine.max() == value

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(is_intact, range(40)))


def test_the_batches_of_a_dataset_keep_their_values():
    rows = np.arange(12, dtype=np.uint8)[:, None] + np.zeros(2**21, np.uint8)
    batches = ap.dataset.NumpySlicesDataset(rows, ["x"], shuffle=False).batch(2)
    assert [int(x.max()) for [x] in [[x[1]] for [x] in batches]] == [1, 3, 5, 7, 9, 11]


def test_few_blocks_are_kept(held):
    batches = [batch_of(1) for _ in range(8)]
    del batches
    assert held() == pytest.approx(4 * BYTES, rel=0.05)


def test_the_limit_frees_at_once_and_holds(held):
    batches = [batch_of(1) for _ in range(4)]
    ap.set_limits(max_spare_bytes=2 * BYTES)
    del batches
    assert held() == pytest.approx(2 * BYTES, rel=0.05)
    ap.set_limits(max_spare_bytes=0)
    assert held() < BYTES / 10
    batch_of(1)
    assert held() < BYTES / 10


def test_a_negative_limit_is_refused():
    with pytest.raises(ValueError, match="max_spare_bytes"):
        ap.set_limits(max_spare_bytes=-1)
