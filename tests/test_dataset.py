"""A folder of images in, batches out."""

import threading
import time

import numpy as np
import pytest
from cases.vision import IMAGENET
from harness.backends import kernels_that_ran
from harness.images import PHOTO, PHOTOS, encoded

import arrayprep as ap
from arrayprep import ops
from arrayprep.dataset import DatasetError, ImageFolderDataset

TRAIN = [ops.Decode(), *IMAGENET]


def write(root, name, content):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_bytes(content)


@pytest.fixture
def numbered(tmp_path):
    """Seven classes of one and the same image, so that a label identifies a sample."""
    for i in range(7):
        write(tmp_path, f"{i}/cat.jpg", encoded(PHOTO, "JPEG"))
    return tmp_path


def labels(data):
    return [label.tolist() for _, label in data]


def epoch(data):
    return [(image.tobytes(), label.tolist()) for image, label in data]


def test_the_main_job():
    data = ImageFolderDataset(PHOTOS, shuffle=False).map(TRAIN, "image").batch(2)
    batches = list(data.create_dict_iterator(num_epochs=1, output_numpy=True))
    assert [batch["image"].shape for batch in batches] == [(2, 3, 12, 12)] * 2 + [(1, 3, 12, 12)]
    assert [batch["label"].tolist() for batch in batches] == [[0, 0], [1, 1], [1]]
    assert (batches[0]["image"].dtype, batches[0]["label"].dtype) == (np.float32, np.int32)
    assert len(data) == 3
    assert len(ImageFolderDataset(PHOTOS).map(TRAIN).batch(2, drop_remainder=True)) == 2


def test_folders_as_people_have_them(tmp_path):
    kept = ["10/a.JPG", "2/猫 b.jpeg", "Dog/b.png", "Dog/more/a.png", "cat/a.webp"]
    ignored = [
        "loose.jpg",
        "cat/Thumbs.db",
        "cat/._a.webp",
        ".git/a.png",
        "__MACOSX/a.png",
        "$RECYCLE.BIN/a.png",
        "__pycache__/a.pyc",
        "empty/notes.txt",
    ]
    for name in kept + ignored:
        write(tmp_path, name, name.encode())
    (tmp_path / "Dog" / "more" / "loop").symlink_to(tmp_path / "Dog")
    data = ImageFolderDataset(tmp_path, shuffle=False)
    assert epoch(data) == list(zip(map(str.encode, kept), [0, 1, 2, 2, 3], strict=True))
    assert data.get_class_indexing() == {"10": 0, "2": 1, "Dog": 2, "cat": 3, "empty": 4}
    assert data.num_classes() == ImageFolderDataset(tmp_path, class_indexing={}).num_classes() == 5
    assert labels(ImageFolderDataset(tmp_path, shuffle=False, extensions=["jpg", ".WEBP"])) == [0, 3]
    assert labels(ImageFolderDataset(tmp_path, shuffle=False, class_indexing={"cat": 7, "2": 9})) == [9, 7]


def test_joining_folders_that_number_a_class_differently_warns(tmp_path):
    for name in "all/cat", "all/dog", "more/dog":
        write(tmp_path, f"{name}/1.jpg", b"")
    with pytest.warns(UserWarning, match="'dog' has the labels 1 and 0"):
        ImageFolderDataset(tmp_path / "all") + ImageFolderDataset(tmp_path / "more")
    more = ImageFolderDataset(tmp_path / "more", class_indexing={"dog": 1})
    assert labels(ImageFolderDataset(tmp_path / "all", shuffle=False) + more) == [0, 1, 1]


def test_sampling(numbered):
    assert labels(ImageFolderDataset(numbered, sampler=[5, 1, 5])) == [5, 1, 5]
    assert labels(ImageFolderDataset(numbered, 2, shuffle=False)) == [0, 1]
    assert len(set(labels(ImageFolderDataset(numbered, num_samples=6)))) == 6
    shards = [labels(ImageFolderDataset(numbered, shuffle=False, num_shards=3, shard_id=i)) for i in range(3)]
    assert shards == [[0, 3, 6], [1, 4, 0], [2, 5, 1]]
    shuffled = [labels(ImageFolderDataset(numbered, num_shards=7, shard_id=i)) for i in range(7)]
    assert sorted(shuffled) == [[i] for i in range(7)]


def test_output_depends_on_seed_and_epoch_but_not_on_workers(numbered):
    def two_epochs(seed, workers):
        data = ImageFolderDataset(numbered, seed=seed).map(TRAIN, num_parallel_workers=workers)
        return epoch(data), epoch(data)

    first, second = two_epochs(0, 1)
    assert len({image for image, _ in first + second}) == 14
    assert [label for _, label in first] != [label for _, label in second]
    assert (first, second) == two_epochs(0, 2) == two_epochs(0, 3) != two_epochs(1, 1)


def test_what_a_seed_gives_is_pinned(numbered):
    """These values are released behaviour."""
    data = ImageFolderDataset(numbered, seed=0).map([lambda _: [range(1000)], ops.RandomCrop(1)])
    assert [(int(label), int(image[0, 0])) for image, label in data] == [
        (2, 964),
        (5, 905),
        (0, 176),
        (4, 267),
        (6, 206),
        (1, 926),
        (3, 488),
    ]


def test_set_seed_and_an_ops_seed_each_repeat_a_run(numbered):
    def run(steps):
        return epoch(ImageFolderDataset(numbered, shuffle=False, decode=True).map(steps))

    assert run(ops.Compose(IMAGENET, seed=1)) == run(ops.Compose(IMAGENET, seed=1))
    ap.set_seed(5)
    first, second = run(IMAGENET), run(IMAGENET)
    ap.set_seed(5)
    assert first == run(IMAGENET) != second


def test_an_oversampled_image_is_augmented_anew_each_time(numbered):
    assert len(set(epoch(ImageFolderDataset(numbered, sampler=[3, 3, 1, 3]).map(TRAIN)))) == 4


def test_two_maps_do_not_share_a_draw(numbered):
    flip = ops.RandomHorizontalFlip(seed=0)
    data = ImageFolderDataset(numbered, decode=True).map(flip).map(flip)
    assert len({image for image, _ in epoch(data) + epoch(data)}) == 2


def test_an_ops_batch_method_maps_over_batches_with_the_datasets_keys(numbered):
    def run(workers):
        data = ImageFolderDataset(numbered, decode=True, num_parallel_workers=workers, seed=0).batch(2)
        return np.concatenate([images for images, _ in data.map(ops.Compose(IMAGENET).batch)])

    assert len({image.tobytes() for image in run(1)}) == 7
    np.testing.assert_array_equal(run(1), run(3))


def test_columns(numbered):
    data = (
        ImageFolderDataset(numbered, sampler=[2])
        .map(ops.Duplicate(), "label", ["a", "b"])
        .map(ops.OneHot(3), "b")
    )
    assert data.get_col_names() == ["a", "b", "image"]
    assert [[x.tolist() for x in row] for row in data.create_tuple_iterator(["b", "a"])] == [[[0, 0, 1], 2]]
    with pytest.raises(ValueError, match="would overwrite"):
        data.map(abs, "a", "b")
    with pytest.raises(ValueError, match="input_columns names 'label'"):
        data.map(abs, "label")
    with pytest.raises(DatasetError, match="2 results"):
        list(data.map(ops.Duplicate()))


def test_an_iterator_counts_epochs_and_supports_next(numbered):
    rows = ImageFolderDataset(numbered, 2, shuffle=False).create_tuple_iterator(num_epochs=2)
    assert [int(next(rows)[1]), *labels(rows), *labels(rows)] == [0, 1, 0, 1]
    with pytest.raises(RuntimeError, match="num_epochs=2"):
        next(rows)


@pytest.mark.parametrize("decode", [False, True])
def test_a_broken_file_is_named(numbered, decode):
    write(numbered, "3/cat.jpg", encoded(PHOTO, "JPEG")[:700])
    with pytest.raises(DatasetError, match=r"sample 3 \(.*3.cat\.jpg\).*truncated") as caught:
        list(ImageFolderDataset(numbered, decode=decode).map(IMAGENET if decode else TRAIN).batch(2))
    assert isinstance(caught.value.__cause__, ValueError)
    assert not workers_alive()


def test_unequal_shapes_in_a_batch_are_explained():
    with pytest.raises(DatasetError, match=r"coffee\.jpg.*column 'image'.*resize"):
        list(ImageFolderDataset(PHOTOS, shuffle=False, decode=True).batch(2))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dataset_dir": PHOTOS / "nowhere"}, "not a folder"),
        ({"dataset_dir": PHOTOS / "space"}, "one subfolder for each class"),
        ({"class_indexing": {"Space": 0}}, "class_indexing names 'Space'"),
        ({"num_shards": 2}, "go together"),
        ({"sampler": [5]}, r"sampler\[0\] must be from 0 to 4"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(ValueError, match=message):
        ImageFolderDataset(**{"dataset_dir": PHOTOS} | options)


def workers_alive():
    return [thread for thread in threading.enumerate() if thread.name.startswith("arrayprep")]


def test_work_ahead_is_bounded_and_leaving_a_loop_stops_it(numbered):
    seen = []
    data = ImageFolderDataset(numbered, sampler=[0] * 1000).map(
        lambda x: seen.append(time.sleep(0.001)) or x, num_parallel_workers=2
    )
    rows = data.batch(5).create_dict_iterator()
    for _ in rows:
        assert workers_alive()
        break
    assert not workers_alive()
    assert len(seen) <= 15


def test_portable_reaches_the_workers(numbered):
    with kernels_that_ran("numpy") as ran, ap.backends.portable():
        assert len(list(ImageFolderDataset(numbered).map(TRAIN))) == 7
    assert not ran


def test_set_epoch_resumes_a_seeded_run(numbered):
    whole, resumed = (ImageFolderDataset(numbered, seed=0).map(TRAIN).batch(2) for _ in range(2))
    resumed.set_epoch(2)
    assert epoch(resumed) == [epoch(whole) for _ in range(3)][2]
    assert resumed.num_classes() == 7
