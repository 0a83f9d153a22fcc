"""Faults that are common in libraries of this kind, and that no test of a single topic rules out."""

import gc
import json
import os
import sys
import threading
import tracemalloc

import cv2
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from harness.images import PHOTO, encoded

from arrayprep import ImageReadMode, Inter, Relational, functional as F, ops
from arrayprep.dataset import CocoDataset, DatasetError, ImageFolderDataset, NumpySlicesDataset


def test_copies_of_one_image_are_flipped_each_by_its_own_draw():
    flipped = ops.RandomHorizontalFlip().batch(np.stack([PHOTO] * 64))
    assert {image.tobytes() for image in flipped} == {PHOTO.tobytes(), PHOTO[:, ::-1].tobytes()}


def test_a_choice_under_jit_needs_a_key():
    with pytest.raises(TypeError, match="RandomChoice needs a key"):
        jax.jit(ops.RandomChoice([ops.Fill(n) for n in range(3)]))(jnp.zeros(2))


def test_bytes_are_all_below_256(backend):
    [below] = backend.call(ops.Mask(Relational.LT, 256), np.uint8([0, 200]))
    assert below.tolist() == [True, True]


def test_bicubic_overshoot_is_clipped(backend):
    edge, resize = np.uint8([[0, 0, 255, 255]]), ops.Resize((1, 16), Inter.BICUBIC)
    exact = resize(edge.astype(np.float32))
    assert exact.min() < -10 < 265 < exact.max()
    np.testing.assert_allclose(backend.call(resize, edge)[0], exact.clip(0, 255), atol=1)


def test_a_warp_of_int16_is_as_exact_as_one_of_floats():
    scan = (PHOTO.astype(np.int16) - 128) * 200
    for op in ops.Rotate(17, Inter.BILINEAR), ops.Rotate(17, Inter.BICUBIC):
        np.testing.assert_allclose(op(scan), op(scan.astype(float)), atol=1)


@pytest.mark.parametrize("flip", [ops.HorizontalFlip(), ops.VerticalFlip(), ops.RandomHorizontalFlip(0.0)])
@pytest.mark.parametrize("image", [PHOTO[::-1, ::-1], np.broadcast_to(PHOTO, PHOTO.shape)], ids=range(2))
def test_a_flipped_image_can_be_handed_to_another_library(flip, image):
    # torch refuses negative strides, and warns of an array that is read-only.
    for result in flip(image), flip.batch(image[None]), flip(image=image, mask=image[..., 0])["mask"]:
        assert (result.flags.c_contiguous, result.flags.writeable) == (True, True)
        assert not np.shares_memory(result, image)


def test_torch_takes_a_flipped_image():
    torch = pytest.importorskip("torch")
    assert torch.from_numpy(F.horizontal_flip(PHOTO)).tolist() == PHOTO[:, ::-1].tolist()


def test_sixteen_bit_grey_is_scaled_and_not_clipped():
    data = encoded(np.uint16([[0, 32896, 65535]]), "PNG")
    assert F.decode(data)[0, :, 0].tolist() == [0, 128, 255]
    assert F.decode(data, mode=ImageReadMode.UNCHANGED).ravel().tolist() == [0, 32896, 65535]


def test_a_jpeg_cut_in_half_is_named_or_if_asked_skipped_and_counted(tmp_path):
    data = encoded(np.tile(PHOTO, (4, 4, 1)), "JPEG")
    (tmp_path / "cats").mkdir()
    for name, content in {"a": data, "b": data[: len(data) // 2], "c": data}.items():
        (tmp_path / "cats" / f"{name}.jpg").write_bytes(content)
    images = ImageFolderDataset(tmp_path, shuffle=False, decode=True)
    with pytest.raises(DatasetError, match=r"cats.b\.jpg.*truncated"):
        list(images)
    skipping = images.skip_errors()
    assert (sum(1 for _ in skipping), skipping.num_skipped()) == (2, 1)


@pytest.mark.parametrize("processes", [False, True])
def test_workers_are_never_forked_so_jax_may_have_started(processes, monkeypatch):
    ops.HorizontalFlip()(jnp.zeros((2, 2))).block_until_ready()
    monkeypatch.delattr(os, "fork", raising=False)
    data = NumpySlicesDataset({"n": [-1, -2, -3, -4]}, shuffle=False)
    assert [n for [n] in data.map(abs, num_parallel_workers=2, python_multiprocessing=processes)] == [
        1,
        2,
        3,
        4,
    ]


def test_four_workers_are_four_threads_and_other_libraries_keep_their_settings():
    together, seen = threading.Barrier(4, timeout=30), set()

    def resize(image):
        if threading.get_ident() not in {thread for thread, _ in seen}:
            seen.add((threading.get_ident(), cv2.getNumThreads()))
            together.wait()
        return F.resize(image, 64)

    before, environment = cv2.getNumThreads(), dict(os.environ)
    cv2.setNumThreads(3)
    try:
        list(NumpySlicesDataset({"image": np.stack([PHOTO] * 64)}).map(resize, num_parallel_workers=4))
        assert cv2.getNumThreads() == 3
    finally:
        cv2.setNumThreads(before)
    assert [setting for _, setting in seen] == [3] * 4
    assert dict(os.environ) == environment


def test_memory_stays_flat_over_an_epoch_of_many_annotations(tmp_path):
    (tmp_path / "a.jpg").write_bytes(encoded(PHOTO[:1, :1], "JPEG"))
    box = {"bbox": [1, 2, 3, 4], "category_id": 7, "iscrowd": 0}
    content = {
        "images": [{"id": i, "file_name": "a.jpg"} for i in range(1000)],
        "annotations": [box | {"image_id": i % 1000} for i in range(200_000)],
        "categories": [{"id": 7, "name": "cat"}],
    }
    (tmp_path / "coco.json").write_text(json.dumps(content))
    del content
    gc.collect()
    before = sys.getallocatedblocks()
    data = CocoDataset(tmp_path, tmp_path / "coco.json", num_parallel_workers=2)
    assert sys.getallocatedblocks() - before < 20_000  # So no annotation is a Python object.
    tracemalloc.start()
    try:
        assert sum(len(boxes) for _, boxes, *_ in data) == 200_000
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert held < 200_000
