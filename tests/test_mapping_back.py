"""Masks and scores go back to the first frame, and tiles make a whole again."""

import numpy as np
import pytest
from harness.images import GREY, PHOTO, coordinates

from arrayprep import Inter, functional as F, ops

SIZE = GREY.shape


def test_a_batch_of_masks_comes_back_but_for_what_was_cut(backend):
    steps = [
        ops.Crop((0, 4), (19, 25)),
        ops.RandomHorizontalFlip(),
        ops.QuarterTurn(),
        ops.Letterbox((50, 60)),
    ]
    out = ops.Compose(steps).batch(image=[PHOTO] * 3, mask=[GREY] * 3, matrix=np.eye(3), key=0)

    def back(mask, matrix, key):
        scores = F.scores_to_original(mask, matrix, SIZE, 7)
        return F.mask_to_original(mask, matrix, SIZE, 7), scores

    want = np.where(np.arange(29) < 4, 7, GREY)
    for got in backend.call(back, out["mask"], np.float32(out["matrix"])):
        np.testing.assert_array_equal(got, [want] * 3)


def test_scores_at_a_lower_resolution_come_back_in_place():
    image = coordinates(40, 60)
    out = ops.Compose([ops.Pad(20), ops.Rotate(30, Inter.BILINEAR)])(image=image, matrix=np.eye(3))
    back = F.scores_to_original(
        F.resize(out["image"], (40, 50)), out["matrix"], (40, 60), input_size=(80, 100)
    )
    np.testing.assert_allclose(back[5:-5, 5:-5], image[5:-5, 5:-5], atol=1e-3)


@pytest.mark.parametrize("blend", ["linear", "mean", "nearest"])
@pytest.mark.parametrize(("tile", "overlap"), [(8, 0), (8, 5), ((30, 10), (0, 3)), (40, 2)])
def test_stitching_undoes_tiling(tile, overlap, blend):
    for image in (PHOTO, GREY):
        np.testing.assert_array_equal(
            F.stitch_tiles(F.tiles(image, tile, overlap), SIZE, overlap, blend=blend), image
        )


def test_overlaps_are_blended(backend):
    def stitched(tiles, key):
        return tuple(
            F.stitch_tiles(tiles, (1, 6), (0, 2), blend=way) for way in ("linear", "mean", "nearest")
        )

    got = backend.call(stitched, np.uint8([[[0] * 4], [[30] * 4]]))
    assert [x[0].tolist() for x in got] == [
        [0, 0, 10, 20, 30, 30],
        [0, 0, 15, 15, 30, 30],
        [0, 0, 0, 30, 30, 30],
    ]


def test_the_targets_of_tiles_are_a_batch():
    out = ops.Tiles((19, 16))(
        image=PHOTO, mask=GREY, masks=GREY[None], boxes=[[14, 1, 20, 5], [0, 0, 3, 3]], matrix=np.eye(3), id=5
    )
    assert (out["valid"].tolist(), out["id"]) == ([[True, True], [True, False]], 5)
    assert F.boxes_to_original(out["boxes"], out["matrix"])[:, 0].tolist() == [[14, 1, 16, 5], [14, 1, 20, 5]]
    for got in (out["mask"], out["masks"][:, 0], out["image"][..., 1]):
        np.testing.assert_array_equal(got, [GREY[:, :16], GREY[:, 13:]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ops.Tiles(8, 8), "overlap must be less"),
        (lambda: F.stitch_tiles(F.tiles(GREY, 8, 4), SIZE), "3 by 4 tiles"),
        (lambda: F.mask_to_original(GREY, np.eye(3)[:2], SIZE), "matrix must have shape"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
