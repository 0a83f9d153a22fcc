"""The grid of draws. A tile as large as the image shows its pixels as they are."""

import io

import numpy as np
import pytest
from harness.images import MEAN, PHOTO, STD, encoded
from PIL import Image

import arrayprep as ap
from arrayprep import ops

SIDE = 32
SQUARE = np.array(Image.fromarray(PHOTO).resize((SIDE, SIDE)))
BLACK = np.zeros_like(SQUARE)
FLIP = ops.HorizontalFlip()


def tiles(pipeline, image=SQUARE, count=1, **options):
    grid = np.array(ap.preview(pipeline, image, count=count, columns=99, tile_size=SIDE, **options))
    return [grid[:SIDE, left : left + SIDE] for left in range(0, grid.shape[1], SIDE + 6)]


def marked(tile):
    """Left, top, right and bottom of what is not black."""
    return Image.fromarray(tile).getbbox()


def test_shows_the_input_and_then_the_draws_of_a_batch():
    op = ops.Compose([ops.RandomCrop(SIDE, 8), ops.RandomHorizontalFlip()])
    np.testing.assert_array_equal(tiles(op, count=4, key=3), [SQUARE, *op.batch([SQUARE] * 4, key=3)])


def test_leaves_the_random_state_alone():
    op, twin = ops.RandomCrop(8, seed=1), ops.RandomCrop(8, seed=1)
    ap.preview(op, SQUARE)
    np.testing.assert_array_equal(op(SQUARE), twin(SQUARE))


@pytest.mark.parametrize(
    "steps",
    [
        [ops.Normalize(MEAN, STD), ops.HWC2CHW()],
        [ops.Compose([ops.ToTensor(), ops.Normalize([0.5] * 3, [0.2] * 3, is_hwc=False)])],
        [ops.Rescale(2 / 255, -1)],
        [ops.NormalizePad(MEAN, STD), ops.HWC2CHW()],
        [ops.ConvertImageDtype("uint16")],
        [ops.ToPIL()],
    ],
    ids=lambda steps: type(steps[0]).__name__,
)
def test_undoes_the_steps_that_prepare_a_network_input(steps):
    np.testing.assert_array_equal(tiles([FLIP, *steps])[1], SQUARE[:, ::-1])


def test_stretches_a_result_whose_scale_it_cannot_know():
    ramp = np.tile(np.linspace(0, 255, SIDE).astype(np.uint8), (SIDE, 1))
    np.testing.assert_array_equal(tiles(lambda x: x / 100, ramp)[1][..., 0], ramp)


def test_takes_files_pil_images_and_other_dtypes(tmp_path):
    path = tmp_path / "cat.png"
    path.write_bytes(encoded(SQUARE, "PNG"))
    wide = SQUARE.astype(np.uint16) * 257
    for image in (path, str(path), path.read_bytes(), Image.fromarray(SQUARE), SQUARE / 255, wide):
        np.testing.assert_array_equal(tiles(FLIP, image), [SQUARE, SQUARE[:, ::-1]])
    np.testing.assert_array_equal(tiles([ops.Decode(), FLIP], path), [SQUARE, SQUARE[:, ::-1]])
    np.testing.assert_array_equal(tiles(FLIP, SQUARE * 4.0, max_value=1020)[0], SQUARE)


def test_takes_the_arrays_of_any_library(backend):
    np.testing.assert_array_equal(tiles(FLIP, backend.put(SQUARE))[1], SQUARE[:, ::-1])


def test_draws_each_target_where_it_went():
    mask = np.zeros((SIDE, SIDE), np.uint8)
    mask[4:12, 2:10] = 7
    for targets in ({"boxes": [[2, 4, 10, 12]]}, {"mask": mask}, {"masks": mask[None] > 0}):
        assert [*map(marked, tiles(FLIP, BLACK, **targets))] == [(2, 4, 10, 12), (22, 4, 30, 12)]
    before, after = map(marked, tiles(FLIP, BLACK, keypoints=[[6.5, 8.5], [np.nan, 0], [1e30, 0]]))
    assert (before, after) == ((4, 6, 9, 11), (23, 6, 28, 11))


def test_writes_labels_and_leaves_out_lost_boxes():
    boxes = [[0, 0, 30, 30]]
    assert (tiles(FLIP, BLACK, boxes=boxes)[1] != tiles(FLIP, BLACK, boxes=boxes, labels=["cat"])[1]).any()
    assert marked(tiles(ops.Crop((16, 16), 16), BLACK, boxes=[[0, 0, 8, 8]], labels=[1])[1]) is None
    assert marked(tiles(FLIP, BLACK, boxes=[], labels=[], masks=[], keypoints=[])[1]) is None


def test_shows_every_part_of_a_result():
    assert len(tiles(ops.FiveCrop(8))) == 6
    corners = tiles(ops.FiveCrop(16), BLACK, boxes=[[0, 0, 4, 4]], labels=[1])[1:]
    assert [marked(tile) is not None for tile in corners] == [True, False, False, False, False]


def test_an_op_that_may_write_in_place_leaves_the_image_alone():
    image = SQUARE.copy()
    ap.preview(ops.Erase(0, 0, 4, 4, inplace=True), image)
    np.testing.assert_array_equal(image, SQUARE)


def test_a_notebook_gets_a_png():
    grid = ap.preview(FLIP, PHOTO[:1], tile_size=100)
    assert Image.open(io.BytesIO(grid._repr_png_())).size == grid.size == (4 * 106 - 6, 2 * 124 - 6)


@pytest.mark.parametrize(
    ("pipeline", "image", "options", "message"),
    [
        (SQUARE, FLIP, {}, "pipeline must be"),
        (FLIP, np.stack([SQUARE] * 2), {}, "one image"),
        (lambda x: x.transpose(2, 0, 1), SQUARE, {}, "moves the axes"),
        (FLIP, SQUARE * 1.0, {}, "pass max_value"),
        (FLIP, SQUARE, {"bboxes": []}, "name it 'boxes'"),
        (FLIP, SQUARE, {"count": 0}, "count"),
        (FLIP, SQUARE, {"count": 10**9}, "limit"),
    ],
)
def test_refuses_what_it_cannot_show(pipeline, image, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ap.preview(pipeline, image, **options)


def test_channels_first_look_like_channels_last():
    photo, steps = np.random.default_rng(0).integers(0, 256, (20, 30, 3), np.uint8), [ops.RandomCrop(18)]
    planar = ap.preview(ops.Compose(steps, channels_first=True), photo.transpose(2, 0, 1))
    np.testing.assert_array_equal(planar, ap.preview(steps, photo))
