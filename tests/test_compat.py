"""MindSpore scripts run with only their imports changed."""

import inspect
import json
import pickle
import random
from importlib import import_module

import numpy as np
import pytest
from harness.images import PHOTO, PHOTOS, encoded
from PIL import Image

import arrayprep as ap
import arrayprep.compat as ds
import arrayprep.compat.transforms as transforms
import arrayprep.compat.vision.c_transforms as c_vision
import arrayprep.compat.vision.py_transforms as py_vision
from arrayprep.compat import dtype as mstype
from arrayprep.compat.transforms import Relational, c_transforms
from arrayprep.compat.transforms.py_transforms import Compose, OneHotOp
from arrayprep.compat.vision.utils import Inter


def test_the_mask_example():
    data = ds.NumpySlicesDataset([[1, 2, 3]], ["col"]).map(operations=transforms.Mask(Relational.EQ, 2))
    [row] = data.create_dict_iterator(num_epochs=1, output_numpy=True)
    assert row["col"].tolist() == [False, True, False]


def test_the_coco_example(tmp_path):
    (tmp_path / "a.png").write_bytes(encoded(PHOTO, "PNG"))
    box = {"id": 1, "image_id": 1, "bbox": [1, 2, 3, 4], "category_id": 1, "iscrowd": 0}
    content = {"images": [{"id": 1, "file_name": "a.png"}], "annotations": [box]}
    (tmp_path / "a.json").write_text(json.dumps(content))
    data = ds.CocoDataset(
        dataset_dir=str(tmp_path), annotation_file=str(tmp_path / "a.json"), task="Detection"
    )
    steps = Compose([py_vision.Decode(), py_vision.ToTensor(), py_vision.ToType(np.float32)])
    [[image, boxes, _, _]] = data.map(operations=steps, input_columns="image")
    np.testing.assert_allclose(image, PHOTO.transpose(2, 0, 1) / np.float32(255), rtol=1e-6, strict=True)
    assert boxes.tolist() == [[1, 2, 3, 4]]


@pytest.mark.parametrize(
    "path",
    [
        f"{domain}{module}"
        for domain in ("vision", "text", "audio")
        for module in ("", ".transforms", ".utils")
    ]
    + ["transforms", "transforms.transforms", "transforms.c_transforms"],
)
def test_each_path_holds_its_catalogue(path):
    ours, mirror = getattr(ap.ops, path.partition(".")[0]), import_module(f"arrayprep.compat.{path}")
    assert all(getattr(mirror, name) is getattr(ours, name) for name in ours.__all__)


def test_config_set_seed():
    def order():
        ds.config.set_seed(4)
        return [int(n) for [n] in ds.NumpySlicesDataset(range(20))], random.random(), np.random.rand()

    assert order() == order()
    assert ds.config.get_seed() == 4


def test_what_only_tunes_the_engine_is_accepted(monkeypatch):
    monkeypatch.setattr("arrayprep._core.streams._given_seed", None)
    ds.config.set_seed(ds.config.get_seed())
    ds.config.set_prefetch_size(64)
    ds.config.set_numa_enable(numa_enable=True)
    assert (ds.config.get_prefetch_size(), ds.config.get_numa_enable()) == (64, True)
    cache = ds.DatasetCache(session_id=1, size=0)
    data = ds.ImageFolderDataset(
        PHOTOS, None, 2, False, None, None, None, False, None, None, cache, decrypt=None
    )
    data = data.map(transforms.TypeCast(mstype.int32), "label", None, ["label"], 2, cache=None, offload=False)
    data = data.batch(5, pad_info={}).repeat(2)
    assert ([labels.tolist() for [labels] in data], data.get_repeat_count()) == ([[0, 0, 1, 1, 1]] * 2, 2)
    with pytest.raises(ValueError, match="decrypt is not supported"):
        ds.ImageFolderDataset(PHOTOS, decrypt=bytes)


@pytest.mark.parametrize("name", ["Cifar10Dataset", "CocoDataset", "GeneratorDataset", "NumpySlicesDataset"])
def test_a_source_shows_its_arguments(name):
    ours, theirs = (inspect.signature(getattr(module, name)).parameters for module in (ap.dataset, ds))
    positional = [n for n, p in ours.items() if p.kind is p.POSITIONAL_OR_KEYWORD]
    assert list(theirs)[: len(positional)] == positional
    assert all(theirs[n].default == p.default for n, p in ours.items())


def test_rows_have_asnumpy_unless_they_are_asked_for_as_numpy():
    data = ds.ImageFolderDataset(PHOTOS, shuffle=False).map([py_vision.Decode(), py_vision.Resize((4, 6))])
    image, label = next(data.create_tuple_iterator())
    assert (type(image.asnumpy()), image.shape, label.asnumpy().item()) == (np.ndarray, (4, 6, 3), 0)
    assert type(next(data.create_dict_iterator(output_numpy=True))["image"]) is np.ndarray
    [[images, labels]] = pickle.loads(pickle.dumps(data.apply(lambda d: d.batch(5))))
    assert [int(label.asnumpy()) for label in labels] == [0, 0, 1, 1, 1]
    assert ap.ops.HWC2CHW()(images[0]).shape == (3, 4, 6)


def test_column_order_and_max_rowsize():
    data = ds.NumpySlicesDataset({"a": [1], "b": [2]})
    data = data.map(transforms.Duplicate(), "b", ["b", "c"], column_order=["a", "c"], max_rowsize=64)
    [row] = data.batch(1, max_rowsize=64).create_dict_iterator()
    assert [(name, x.tolist()) for name, x in row.items()] == [("a", [1]), ("c", [2])]


def sampled(sampler, **options):
    return [int(n) for [n] in ds.NumpySlicesDataset(range(20), sampler=sampler, **options)]


def test_samplers():
    assert sampled(ds.SequentialSampler()) == list(range(20))
    assert sampled(ds.SequentialSampler(17, 5)) == [17, 18, 19]
    assert sampled(ds.SubsetSampler([5, 1, 3], 2)) == [5, 1]
    assert sampled(ds.DistributedSampler(7, 6, shuffle=False)) == [6, 13, 0]
    halves = [sampled(ds.DistributedSampler(2, shard)) for shard in range(2)]
    assert halves[0] != sorted(halves[0])
    assert sorted(halves[0] + halves[1]) == list(range(20))
    some = sampled(ds.SubsetRandomSampler(range(10)), seed=0)
    assert some != sorted(some) == list(range(10))
    assert len(set(sampled(ds.RandomSampler(num_samples=15)))) == 15
    with pytest.raises(ValueError, match="takes the place of"):
        sampled(ds.RandomSampler(), shuffle=False)
    assert len(set(drawn := sampled(ds.RandomSampler(True, 200)))) == 20 < len(drawn) == 200
    with pytest.raises(TypeError, match="replacement"):
        ds.RandomSampler(5)


class Shifting:
    calls = 0

    def __iter__(self):
        self.calls += 1
        return iter([self.calls, 0, 0][: 3 - (self.calls > 3)])


class Backwards(ds.Sampler):
    def __iter__(self):
        while True:
            yield from range(self.dataset_size - 1, -1, -1)


def test_a_sampler_object_is_asked_in_each_epoch():
    data = ds.NumpySlicesDataset(range(20), sampler=Shifting())
    assert (len(data), [[int(n) for [n] in data] for _ in range(2)]) == (3, [[2, 0, 0], [3, 0, 0]])
    with pytest.raises(ds.DatasetError, match="3 indices at first, and now 2"):
        next(iter(data))
    assert sampled(Backwards()) == list(range(19, -1, -1))
    assert sampled(Backwards(num_samples=2)) == sampled(n for n in (19, 18)) == [19, 18]


def test_py_transforms_shift_either_way_and_pick_pixels_as_pillow_does():
    dot = np.zeros((100, 100), np.uint8)
    dot[50, 50] = 255
    shift = py_vision.Compose([py_vision.RandomAffine(0, translate=(0.2, 0.1))])
    shifts = np.array([np.argwhere(shift(dot, key=key))[0] - 50 for key in range(300)])
    np.testing.assert_allclose([shifts.min(0), shifts.max(0)], [[-10, -20], [10, 20]], atol=1)
    slanted = py_vision.RandomAffine(0, shear=(0, 0, 45, 45))(np.roll(dot, 20, axis=1))
    assert np.argwhere(slanted)[0, 0] > 60  # MindSpore 2.0.0 moves it down to row 64.
    ramp = Image.fromarray(np.uint8([range(8)] * 8))
    for op in (
        py_vision.Resize(4, Inter.NEAREST),
        py_vision.RandomResizedCrop(4, (1, 1), (1, 1), Inter.NEAREST),
    ):
        assert np.asarray(op(ramp))[0].tolist() == [1, 3, 5, 7]


def test_py_transforms_conventions():
    picture = py_vision.Decode()(encoded(PHOTO, "PNG"))
    small = py_vision.Resize((5, 7), Inter.BILINEAR)(picture)
    assert isinstance(small, Image.Image)
    np.testing.assert_allclose(np.int16(small), picture.resize((7, 5), Image.BILINEAR), atol=1)
    planes = np.arange(3, dtype=np.float32)[:, None, None] + np.ones((3, 3, 3), np.float32)
    assert not py_vision.Normalize([1, 2, 3], [2, 2, 2])(planes).any()
    assert py_vision.NormalizePad([1], [2])(planes).shape == (4, 3, 3)
    cut = py_vision.Cutout(2)(planes) == 0
    assert cut.any()
    assert (cut == cut[0]).all()
    assert py_vision.RgbToBgr()(planes)[:, 0, 0].tolist() == [3, 2, 1]
    assert py_vision.RgbToBgr(is_hwc=True)([[[1, 2, 3]]]).tolist() == [[[3, 2, 1]]]
    assert py_vision.ToType(output_type=np.int8)(planes).dtype == np.int8
    assert py_vision.RandomResizedCrop(4)(picture).size == (4, 4)
    np.testing.assert_array_equal(OneHotOp(2)(1), [0.0, 1.0], strict=True)


def test_c_transforms_conventions():
    np.testing.assert_array_equal(c_vision.Decode(True)(encoded(PHOTO, "PNG")), PHOTO, strict=True)
    np.testing.assert_array_equal(c_vision.RgbToBgr()(PHOTO[None]), PHOTO[None, ..., ::-1], strict=True)
    assert c_transforms.TypeCast(mstype.int32)(1.5).dtype == np.int32


@pytest.mark.parametrize("module", [c_vision, py_vision])
def test_two_numbers_of_padding_are_before_and_after(module):
    for op in module.Pad((1, 0)), module.RandomCrop(2, (1, 0)):
        assert op(np.uint8([[7]])).tolist() == [[0, 0], [0, 7]]
