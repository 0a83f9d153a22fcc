"""Sources of images with masks, boxes, points or classes in other files."""

import gzip
import json

import numpy as np
import pytest
from harness.images import encoded
from harness.stored import idx, json_lines, picture, write
from PIL import Image
from pycocotools import mask as coco_tools
from test_dataset_steps import column, rows

from arrayprep import compat, dataset, ops
from arrayprep.dataset import CocoDataset, DatasetError, SegmentationDataset, YoloDataset

pytestmark = pytest.mark.filterwarnings("ignore:__array__ implementation")  # From pycocotools.


def sideways(height, width):
    """A JPEG that shows with this size, and with its top half white."""
    exif = Image.Exif()
    exif[274] = 6
    shown = np.zeros((height, width, 3), np.uint8)
    shown[: height // 2] = 255
    return encoded(np.rot90(shown), "JPEG", exif=exif)


def reference_mask(polygons, size):
    return coco_tools.decode(coco_tools.merge(coco_tools.frPyObjects(polygons, *size)))


def coco(root, segmentations, size=(37, 53), **options):
    write(root / "a.png", picture(0, size))
    content = {
        "images": [
            {"id": 1, "file_name": "a.png"},
            {"id": 2, "file_name": "a.png", "height": size[0], "width": size[1]},
        ],
        "annotations": [
            {"image_id": 1, "bbox": [1, 1, 2, 2], "category_id": 1, "segmentation": s} for s in segmentations
        ],
    }
    return CocoDataset(
        root, write(root / "a.json", json.dumps(content)), masks=True, shuffle=False, **options
    )


def test_polygons_have_the_pixels_of_pycocotools(tmp_path):
    rng = np.random.default_rng(0)

    def polygon():
        spread, digits = rng.choice([2, 15, 60]), rng.integers(0, 3)
        return (rng.uniform(0, 45, 2) + rng.uniform(-spread, spread, (rng.integers(3, 9), 2))).round(digits)

    objects = [[polygon().ravel().tolist() for _ in range(rng.integers(1, 3))] for _ in range(600)]
    first, empty = coco(tmp_path, objects, targets=True).create_dict_iterator()
    np.testing.assert_array_equal(first["masks"], [reference_mask(x, (37, 53)) for x in objects], strict=True)
    assert (list(first), empty["masks"].shape) == (
        ["image", "boxes", "labels", "masks", "iscrowd", "valid"],
        (0, 37, 53),
    )


def test_run_lengths(tmp_path):
    noise = np.asfortranarray(np.random.default_rng(0).random((37, 53)) < 0.1, np.uint8)
    packed = {"size": [37, 53], "counts": coco_tools.encode(noise)["counts"].decode()}
    masks = coco(tmp_path, [packed, {"size": [37, 53], "counts": [38, 2, 1921]}, []])[0][-1]
    np.testing.assert_array_equal(masks[0], noise)
    assert np.argwhere(masks[1:]).tolist() == [[0, 1, 1], [0, 2, 1]]
    for bad in {"size": [53, 37], "counts": [1961]}, {"size": [37, 53], "counts": [5]}:
        with pytest.raises(DatasetError, match=r"a\.png.*mask"):
            coco(tmp_path, [bad])[0]
    with pytest.raises(ValueError, match="segmentation is malformed"):
        coco(tmp_path, [[[1, 2, 3, 4, 1e30, 6]]])


def test_masks_are_paired_by_stem_and_keep_their_indices(tmp_path):
    for n, stem in enumerate(["city/a.1", "b"]):
        write(
            tmp_path / f"{stem}_left.JPG",
            sideways(32, 16) if n else encoded(np.zeros((32, 16), np.uint8), "JPEG"),
        )
        mask = Image.fromarray(np.uint8([[n, 255] * 8] * 32)).convert("P")
        mask.putpalette([200, 10, 10] * 256)
        write(tmp_path / f"{stem}_left_mask.png", encoded(mask, "PNG"))
    options = {"image_suffix": "_left", "mask_suffix": "_left_mask", "shuffle": False}
    data = SegmentationDataset(tmp_path, tmp_path, **options)
    flipped = data.map([ops.Decode(), ops.HorizontalFlip()], named=True)
    assert [(image.shape, mask[0, :2].tolist()) for image, mask in flipped] == [
        ((32, 16, 3), [255, n]) for n in (1, 0)
    ]
    assert SegmentationDataset(tmp_path, tmp_path, stems=["city/a.1"], **options)[0][1][0, 0] == 0
    with pytest.raises(ValueError, match="named=True"):
        data.map(ops.Decode())


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("images/2.png", r"no mask in .* for .*images.2\.png"),
        ("masks/2.png", r"no image in .* for .*masks.2\.png"),
        ("images/1.jpg", r"1\.jpg and 1\.png have the same stem"),
        ("masks/1.png", r"1\.png is 6 high and 8 wide, but .*masks.1\.png is 3 and 4"),
    ],
)
def test_a_file_without_its_partner_is_named(name, message, tmp_path):
    for path, size in ("images/1.png", (6, 8)), ("masks/1.png", (6, 8)), (name, (3, 4)):
        write(tmp_path / path, picture(0, size))
    with pytest.raises((ValueError, DatasetError), match=message):
        rows(SegmentationDataset(tmp_path / "images", tmp_path / "masks"))


def yolo(root, text, **options):
    write(root / "images/train/a.jpg", sideways(40, 80))
    write(root / "images/train/b.png", picture(0))
    write(root / "labels/train/a.txt", text)
    data = YoloDataset(root / "images/train", shuffle=False, **options)
    return list(data.map(ops.Decode(), "image").create_dict_iterator())


def test_yolo_boxes_and_polygons(tmp_path):
    write(tmp_path / "labels/train/classes.txt", "cat\r\ntraffic light\r\n")
    first, empty = yolo(tmp_path, "\ufeff1 0.5 0.25 0.25 0.5\r\n\r\n0.0\t.1 .2  .6 .2 .3 .9 ")
    assert (first["image"].shape, first["image"][5, 5, 0] > 200) == ((40, 80, 3), True)
    assert (first["boxes"].tolist(), first["labels"].tolist()) == ([[30, 0, 50, 20], [8, 8, 48, 36]], [1, 0])
    assert [empty[name].shape for name in ("boxes", "labels", "valid")] == [(0, 4), (0,), (0,)]
    assert YoloDataset(tmp_path / "images/train").get_class_indexing() == {"cat": 0, "traffic light": 1}
    first, empty = yolo(tmp_path, "0 .1 .2 .6 .2 .3 .9", masks=True)
    np.testing.assert_array_equal(first["masks"], [reference_mask([[8, 8, 48, 8, 24, 36]], (40, 80))])
    assert empty["masks"].shape == (0, 6, 8)


@pytest.mark.parametrize(
    ("points", "width", "seen"), [(".5 .25 1 0 0 0", 3, [1, 0]), (".5 .25 0 0", 2, [2, 0])]
)
def test_yolo_poses(points, width, seen, tmp_path):
    first, empty = yolo(tmp_path, f"0 .5 .5 1 1 {points}", keypoints=(2, width))
    assert rows([[first[name] for name in ("boxes", "keypoints", "visibility")]]) == [
        [[[0, 0, 80, 40]], [[[40, 10], [0, 0]]], [seen]]
    ]
    assert empty["keypoints"].shape == (0, 2, 2)


@pytest.mark.parametrize(
    ("line", "options", "message"),
    [
        ("0 0,5 0,5 1 1", {}, "decimal points"),
        ("cat .5 .5 1 1", {}, "numbers"),
        ("-1 .5 .5 1 1", {}, "whole number"),
        ("0 30 20 10 10", {}, "fractions"),
        ("0 nan .5 1 1", {}, "fractions"),
        ("0 .5 .5 -.1 1", {}, "negative side"),
        ("0 .5 .5 1 1 .97", {}, "4 numbers or a polygon"),
        ("0 .5 .5 1 1 .1 .1 2 .2 .2 2", {}, "pass keypoints="),
        ("0 .5 .5 1 1", {"masks": True}, "needs a polygon"),
        ("0 .5 .5 1 1 .1 .1", {"keypoints": (1, 3)}, "needs 7 numbers"),
    ],
)
def test_a_bad_yolo_line_is_named(line, options, message, tmp_path):
    with pytest.raises(DatasetError, match=rf"a\.txt, line 2: .*{message}"):
        yolo(tmp_path, f"\n{line}", **options)


def test_yolo_labels_that_fit_no_image_are_an_error(tmp_path):
    write(tmp_path / "images/a.png", picture(0))
    with pytest.raises(ValueError, match="no label file"):
        YoloDataset(tmp_path / "images")
    write(tmp_path / "images/b.txt", "")
    with pytest.raises(ValueError, match=r"no image in .* for .*b\.txt"):
        YoloDataset(tmp_path / "images")


def test_cifar(tmp_path):
    """The columns, their types and the order of the files are MindSpore 2.10's."""
    planes = bytes([10] * 1024 + [20] * 1023 + [21] + [30] * 1024)
    with pytest.raises(ValueError, match="pickles"):
        dataset.Cifar10Dataset(write(tmp_path / "data_batch_1", b"").parent)
    for name, labels in ("data_batch_1", [1]), ("test_batch", [2]), ("train", [1, 11]), ("test", [2, 12]):
        write(tmp_path / f"{name}.bin", bytes(labels) + planes)
    ten = compat.Cifar10Dataset(tmp_path, shuffle=False)
    assert (column(ten.project("label")), ten.output_types()) == ([1, 2], [np.uint8, np.uint32])
    assert ten[0][0][31, 30:].tolist() == [[10, 20, 30], [10, 21, 30]]
    hundred = dataset.Cifar100Dataset(tmp_path, shuffle=False).project(["coarse_label", "fine_label"])
    assert rows(hundred) == [[2, 12], [1, 11]]
    write(tmp_path / "test.bin", planes)
    assert len(dataset.Cifar100Dataset(tmp_path, "train")) == 1
    with pytest.raises(ValueError, match=r"test\.bin is cut short"):
        dataset.Cifar100Dataset(tmp_path)


def test_mnist(tmp_path):
    images = np.arange(784).astype(np.uint8).reshape(1, 28, 28)
    write(tmp_path / "train-images.idx3-ubyte", idx(images))
    write(tmp_path / "train-labels.idx1-ubyte", idx(np.uint8([1])))
    write(tmp_path / "t10k-images-idx3-ubyte.gz", gzip.compress(idx(images)))
    with pytest.raises(ValueError, match="no t10k-labels-idx1-ubyte beside"):
        dataset.MnistDataset(tmp_path)
    write(tmp_path / "t10k-labels-idx1-ubyte", idx(np.uint8([2])))
    assert rows(compat.MnistDataset(tmp_path, shuffle=False)) == [
        [images[0, ..., None].tolist(), n] for n in (2, 1)
    ]
    write(tmp_path / "train-images.idx3-ubyte", idx(images)[:-1])
    with pytest.raises(ValueError, match="holds 783 values"):
        dataset.MnistDataset(tmp_path, "train")


def test_manifest(tmp_path):
    """The labels are those that MindSpore 2.10 gives."""
    listed = [
        ("TRAIN", ["dog"]),
        ("eval", ["dog"]),
        ("train", ["cat"]),
        ("train", ["cat", "dog"]),
        ("train", []),
    ]
    source = str(write(tmp_path / "a.png", picture(0)))
    entries = [
        {"source": source, "usage": use, "annotation": [{"name": n} for n in names]} for use, names in listed
    ]
    path = write(tmp_path / "a.manifest", json_lines(entries))

    def labels(*arguments, **options):
        return column(compat.ManifestDataset(path, *arguments, shuffle=False, **options).project("label"))

    assert (labels(), labels(class_indexing={"cat": 7})) == ([1, 0, [0, 1]], [7, 7])
    with pytest.warns(UserWarning, match="'dog' has the label 0 for eval and 1 for train"):
        assert labels("eval") == [0]
    write(path, json_lines([*entries, {"usage": "train"}]))
    with pytest.raises(ValueError, match=r"a\.manifest, line 6: .*source"):
        labels()
