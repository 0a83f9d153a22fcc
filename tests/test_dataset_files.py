"""COCO files and text files."""

import io
import json
import tracemalloc
from contextlib import suppress

import numpy as np
import pytest
from harness.damage import damaged
from harness.images import PHOTO, encoded
from PIL import Image
from test_dataset_steps import column, rows

from arrayprep import ops
from arrayprep.dataset import CocoDataset, DatasetError, NumpySlicesDataset, Shuffle, TextFileDataset

IMAGES = [
    {"id": 30, "file_name": "b.jpg"},
    {"id": 10, "file_name": "empty.jpg"},
    {"id": 20, "file_name": "a.jpg"},
]
CATEGORIES = [{"id": 7, "name": "cat", "isthing": 1}, {"id": 8, "name": "sky", "isthing": 0}]
OBJECTS = [
    {"bbox": [1, 2, 3, 4.5], "category_id": 7, "iscrowd": 0, "area": 13.5},
    {"bbox": [0, 0, 1, 1], "category_id": 8, "iscrowd": 1, "area": 1},
    {"bbox": [5, 5, 2, 2], "category_id": 8, "area": 4},
]
DETAILS = [
    {"segmentation": [[1, 2, 3, 4, 5, 6], [7, 8]], "keypoints": [1, 2, 2, 0, 0, 0], "caption": "A cat"},
    {"segmentation": {"counts": [3, 4]}, "keypoints": [0] * 6, "num_keypoints": 0, "caption": "猫"},
    {"segmentation": [[9, 9]], "keypoints": [3, 4, 1, 5, 6, 2], "num_keypoints": 2, "caption": "Sky"},
]
ANNOTATIONS = [{"image_id": i} | o | d for i, o, d in zip([20, 30, 20], OBJECTS, DETAILS, strict=True)]
PANOPTIC = [{"image_id": 20, "segments_info": OBJECTS[::2]}, {"image_id": 30, "segments_info": OBJECTS[1:2]}]


@pytest.fixture
def coco(tmp_path):
    for image in IMAGES:
        (tmp_path / image["file_name"]).write_bytes(encoded(PHOTO, "JPEG"))

    def make(task="Detection", content=(), encoding="utf-8", **options):
        annotations = PANOPTIC if task == "Panoptic" else ANNOTATIONS
        content = {"annotations": annotations, "images": IMAGES, "categories": CATEGORIES} | dict(content)
        (tmp_path / "coco.json").write_text(json.dumps(content, ensure_ascii=False), encoding)
        return CocoDataset(tmp_path, tmp_path / "coco.json", task, shuffle=False, **options)

    return make


BOXES = {
    "bbox": np.float32([[1, 2, 3, 4.5], [5, 5, 2, 2]]),
    "category_id": np.uint32([[7], [8]]),
    "iscrowd": np.uint32([[0], [0]]),
}
EXPECTED = {
    "Detection": BOXES,
    "Panoptic": BOXES | {"area": np.uint32([[13], [4]])},
    "Stuff": {
        "segmentation": np.float32([[1, 2, 3, 4, 5, 6], [7, 8, -1, -1, -1, -1], [9, 9, -1, -1, -1, -1]]),
        "iscrowd": BOXES["iscrowd"],
    },
    "Keypoint": {
        "keypoints": np.float32([[1, 2, 2, 0, 0, 0], [3, 4, 1, 5, 6, 2]]),
        "num_keypoints": np.uint32([[1], [2]]),
    },
    "Captioning": {"captions": np.array([["A cat"], ["Sky"]])},
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("task", EXPECTED)
def test_coco_tasks(coco, task, encoding):
    data = coco(task, encoding=encoding, decode=True)
    one, empty, two = data.create_dict_iterator()
    assert list(two) == ["image", *EXPECTED[task]]
    assert empty["image"].shape == PHOTO.shape
    for name, expected in EXPECTED[task].items():
        np.testing.assert_array_equal(two[name], expected, strict=True)
        assert len(one[name]) == 1
        assert empty[name].shape == (0, 0 if name == "segmentation" else expected.shape[1])
    assert data.get_class_indexing()["cat"] == ([7, 1] if task == "Panoptic" else [7])
    assert len(rows(data.padded_batch(3, pad_info={}))) == 1


def test_coco_details(coco, tmp_path):
    assert column(coco(extra_metadata=True).project("_meta-filename")) == ["b", "empty", "a"]
    assert [boxes.shape for _, boxes, _, _ in coco(content={"annotations": []})] == [(0, 4)] * 3
    assert len(coco(content={"categories": [*CATEGORIES, {"id": 9, "name": "cat"}]})) == 3
    # pycocotools 2.0 compresses the run lengths below to this.
    compressed = [{"image_id": 30, "segmentation": {"counts": "5le0X1WZOjN_1"}}]
    assert coco("Stuff", {"annotations": compressed})[0][1].tolist() == [[5, 700, 40, 3, 2, 50]]
    (tmp_path / "a.jpg").unlink()
    with pytest.raises(DatasetError, match=r"sample 2 \(.*a\.jpg\): FileNotFoundError"):
        rows(coco())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"annotations": PANOPTIC}, "lacks image_id or bbox; is the task right"),
        ({"annotations": [ANNOTATIONS[0] | {"image_id": 99}]}, "image_id 99"),
        ({"annotations": [ANNOTATIONS[0] | {"category_id": 99}]}, "category_id 99"),
        ({"annotations": [ANNOTATIONS[0] | {"bbox": [1, 2]}]}, "bbox is malformed"),
        ({"annotations": [{"image_id": 20, "bbox": [1, 2, 3, 4]}]}, "category_id is missing"),
        ({"annotations": [ANNOTATIONS[0] | {"bbox": [1, 2, 3, np.nan]}]}, "finite"),
        ({"annotations": [ANNOTATIONS[0] | {"bbox": [1e39, -1e39, 3, 4]}]}, "finite"),
        ({"annotations": [ANNOTATIONS[0] | {"category_id": 7.5}]}, "not a whole number"),
        ({"annotations": None, "Annotations": ANNOTATIONS}, 'not under "annotations"'),
        ({"annotations": 5}, "must be a list"),
        ({"categories": [{"id": "cat", "name": "cat"}]}, "each category id"),
        ({"images": IMAGES * 2}, "same id"),
        ({"images": [{"id": 1}]}, "file_name"),
        ({"images": None}, 'no list of "images"'),
    ],
)
def test_a_faulty_coco_file_is_explained(coco, content, message):
    with pytest.raises(ValueError, match=rf"coco\.json: .*{message}"):
        coco(content=content)


@pytest.mark.parametrize(
    "content",
    [
        {"predictions": ANNOTATIONS},
        {"annotations": [entry | {"before_review": entry} for entry in ANNOTATIONS]},
        {"annotations": [e | {"image_id": float(e["image_id"]), "category_id": 7.0} for e in ANNOTATIONS]},
        {"images": [image | {"id": str(image["id"])} for image in IMAGES], "categories": None},
        {"annotations": [entry | {"bbox": list(map(str, entry["bbox"]))} for entry in ANNOTATIONS]},
    ],
    ids=["another list", "nested", "floats", "string ids", "string boxes"],
)
def test_coco_files_as_tools_write_them(coco, content):
    assert column(coco(content=content).project("bbox")) == column(coco().project("bbox"))


@pytest.mark.parametrize("counts", ["5le", "5 le0", "o" * 10**6], ids=["cut", "blank", "endless"])
def test_damaged_run_lengths_are_refused(coco, counts):
    with pytest.raises(ValueError, match="segmentation is malformed"):
        coco("Stuff", {"annotations": [{"image_id": 30, "segmentation": {"counts": counts}}]})


@pytest.mark.parametrize("task", EXPECTED)
def test_any_value_in_a_coco_file_is_read_or_explained(coco, task):
    whole = {"images": IMAGES, "categories": CATEGORIES}
    whole["annotations"] = PANOPTIC if task == "Panoptic" else ANNOTATIONS
    for content in damaged(whole, 150):
        try:
            data = coco(task, content)
        except ValueError as error:
            message = str(error)
        else:
            message = "annotation_file"
            with suppress(DatasetError):  # A file's name has changed.
                assert len([data[i] for i in range(len(data))]) == len(content["images"])
        assert message.startswith("annotation_file")


def test_annotations_are_held_as_arrays(coco):
    content = {"annotations": [{"image_id": 20} | OBJECTS[0]] * 20_000}
    coco()
    tracemalloc.start()
    try:
        data = coco(content=content)
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert data[2][1].shape == (20_000, 4)
    assert held < 40 * 20_000


@pytest.fixture
def texts(tmp_path):
    (tmp_path / "b.txt").write_bytes("\ufeffd\r\n\r\ne\u2028f\r\n".encode())
    (tmp_path / "a.txt").write_text("a\n b \n\nç", "utf-16")
    return tmp_path / "*.txt"


LINES = ["a", " b ", "ç", "d", "e\u2028f"]


def test_text_files(texts):
    assert column(TextFileDataset(texts, shuffle=False)) == LINES
    assert column(TextFileDataset(texts, 2, shuffle=Shuffle.FALSE)) == LINES[:2]
    shards = [column(TextFileDataset(texts, shuffle=False, num_shards=3, shard_id=i)) for i in range(3)]
    assert shards == [["a", "d"], [" b ", "e\u2028f"], ["ç", "a"]]
    by_file = TextFileDataset(texts, shuffle=Shuffle.FILES)
    assert {tuple(column(by_file)) for _ in range(12)} == {tuple(LINES), (*LINES[3:], *LINES[:3])}
    by_line = TextFileDataset(texts)
    assert len({tuple(column(by_line)) for _ in range(12)}) > 2
    with pytest.raises(ValueError, match="matches no file"):
        TextFileDataset(texts.with_suffix(".csv"))


@pytest.mark.parametrize("shuffle", [False, Shuffle.FILES, Shuffle.GLOBAL])
def test_text_shards_cover_all_and_an_error_names_the_line(texts, shuffle):
    shards = [TextFileDataset(texts, shuffle=shuffle, num_shards=2, shard_id=i) for i in range(2)]
    assert [len(shard) for shard in shards] == [3, 3]
    assert set(column(shards[0]) + column(shards[1])) == set(LINES)
    with pytest.raises(DatasetError, match=r"sample 2 \(.*a\.txt, line 4\)"):
        rows(TextFileDataset(texts, shuffle=shuffle).map(lambda text: 1 // int(text != "ç")))


def test_coco_to_padded_detection_batches(coco):
    width = PHOTO.shape[1]
    data = coco(targets=True)
    assert data.get_col_names() == ["image", "boxes", "labels", "iscrowd", "valid"]
    with pytest.raises(ValueError, match="named=True"):
        data.map(ops.Decode())
    assert data.project("image").map(ops.Decode()).mean_std()[0].shape == (3,)
    flipped = data.map([ops.Decode(), ops.HorizontalFlip()], named=True)
    [batch] = flipped.padded_batch(3, pad_info={}).create_dict_iterator()
    assert batch["boxes"][2].tolist() == [[width - 4, 2, width - 1, 6.5], [width - 7, 5, width - 5, 7]]
    assert batch["labels"].tolist() == [[8, 0], [0, 0], [7, 8]]
    assert batch["valid"].tolist() == [[True, False], [False, False], [True, True]]
    fixed = flipped.project(["image", "boxes", "valid"]).padded_batch(3, pad_info={"boxes": ([3, 4], 1)})
    [again] = fixed.to_device("jax").map(ops.HorizontalFlip().batch, named=True).create_dict_iterator()
    assert again["boxes"][2, 0].tolist() == [1, 2, 4, 6.5]
    assert again["valid"].sum(1).tolist() == [1, 0, 2]


def test_named_columns(coco):
    steps = [ops.Crop((0, 0), 4), ops.DropInvalidBoxes()]
    people = coco("Keypoint", targets=True, decode=True).map(steps, named=True)
    last = list(people.create_dict_iterator())[-1]
    assert [last[name].tolist() for name in ("boxes", "labels", "keypoints", "visibility")] == [
        [[1, 2, 4, 4]],
        [7],
        [[[1, 2], [0, 0]]],
        [[2, 0]],
    ]
    with pytest.raises(TypeError, match="name it 'boxes'"):
        coco().map(steps, named=True)
    plain = NumpySlicesDataset({"image": [PHOTO], "boxes": [[[9, 9, 10, 10]]]}).map(steps[0], named=True)
    assert column(plain.project("valid")) == [[False]]


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_photo_is_turned_if_its_annotations_were_drawn_on_it_turned(coco, tmp_path, kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    (tmp_path / "a.jpg").write_bytes(encoded(PHOTO, kind, exif=exif))
    stored = np.asarray(Image.open(io.BytesIO(encoded(PHOTO, kind))))

    def saying(height, width, **options):
        images = [{"id": 20, "file_name": "a.jpg", "height": height, "width": width}]
        return coco(content={"images": images, "annotations": []}, **options)

    for photo in (stored, np.rot90(stored, -1)):
        np.testing.assert_array_equal(saying(*photo.shape[:2], decode=True)[0][0], photo)
        np.testing.assert_array_equal(ops.Decode()(saying(*photo.shape[:2])[0][0]), photo)
    with pytest.warns(UserWarning, match=r"a\.jpg is 19 high and 29 wide, but its annotations say 38 and 58"):
        saying(38, 58)[0]


def test_lvis_names_its_files_by_their_address(coco, tmp_path):
    (tmp_path / "val2017").mkdir()
    (tmp_path / "val2017" / "a.jpg").write_bytes(b"in a folder")
    addresses = ["http://images.example/val2017/a.jpg", "http://images.example/train2017/b.jpg"]
    data = coco(content={"images": [{"id": 20 + 10 * i, "coco_url": url} for i, url in enumerate(addresses)]})
    assert [bytes(row[0]) for row in data] == [b"in a folder", encoded(PHOTO, "JPEG")]
