"""Masks, boxes and points stay on what they mark."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from harness.backends import to_host
from harness.images import PHOTO, encoded
from PIL import Image

import arrayprep as ap
from arrayprep import Border, Inter, functional as F, ops

HEIGHT, WIDTH = 60, 80
LINEAR = Inter.BILINEAR
FRAME = [(0, 0), (79, 0), (79, 59), (0, 59)]
GEOMETRIC = [
    ops.HorizontalFlip(),
    ops.VerticalFlip(),
    ops.RandomHorizontalFlip(),
    ops.RandomVerticalFlip(),
    ops.Crop((10, 25), (40, 45)),
    ops.CenterCrop((70, 40)),
    ops.RandomCrop((64, 50), (3, 1), True),
    ops.Resize((90, 50), Inter.BICUBIC),
    ops.Resize(40, antialias=True),
    ops.ResizedCrop(5, 8, 50, 60, (70, 64)),
    ops.RandomResizedCrop((64, 72), (0.5, 1)),
    ops.RandomResize((75, 70)),
    ops.Pad((1, 9, 20, 4), padding_mode=Border.EDGE),
    ops.PadToSize(96, (3, 11)),
    ops.Letterbox((70, 64), position="random"),
    ops.ScaleJitter(72, (0.8, 1.5), position="random"),
    ops.PadIfSmaller(84, position="random"),
    ops.RandomIoUCrop((0.7, 1), min_ious=[0], size=70),
    ops.QuarterTurn(3),
    ops.Rotate(30, LINEAR, True),
    ops.RandomRotation(180, center=(35, 25)),
    ops.Affine(20, (0.1, -0.1), 1.2, (10, 5), LINEAR),
    ops.RandomAffine(40, (-0.1, 0.1, -0.1, 0.1), (0.8, 1.3), 15, LINEAR),
    ops.Perspective(FRAME, [(12, 4), (70, 9), (79, 50), (3, 59)]),
    ops.RandomPerspective(0.4, 0.8, LINEAR),
    ops.RandomApply([ops.Rotate(25), ops.HorizontalFlip()]),
    ops.RandomChoice([ops.VerticalFlip(), ops.RandomRotation(30)]),
    ops.RandomOrder([ops.HorizontalFlip(), ops.Affine(0, (0.1, 0), 1, 0)]),
    ops.UniformAugment([ops.HorizontalFlip(), ops.Rotate(20)]),
    ops.RandomSelectSubpolicy([[(ops.Rotate(20), 0.7)], [(ops.VerticalFlip(), 1)]]),
    ops.Compose([ops.Pad(8), ops.RandomResizedCrop(70, (0.6, 1)), ops.RandomHorizontalFlip(), ops.Rotate(9)]),
]
each_geometric = pytest.mark.parametrize("op", GEOMETRIC, ids=lambda op: type(op).__name__)


def scene():
    """A red rectangle and a green one, each with a blue dot that a keypoint marks."""
    boxes = np.float32([[28, 18, 42, 30], [44, 32, 56, 42]])
    points = np.float32([[[32.5, 22.5]], [[51.5, 37.5]]])
    image, masks = np.zeros((HEIGHT, WIDTH, 3), np.uint8), np.zeros((2, HEIGHT, WIDTH), bool)
    for i, ((left, top, right, bottom), [(x, y)]) in enumerate(
        zip(boxes.astype(int), points.astype(int), strict=True)
    ):
        image[top:bottom, left:right, i], masks[i, top:bottom, left:right] = 255, True
        image[y - 2 : y + 3, x - 2 : x + 3, 2] = 255
    mask = (masks[0] * 7 + masks[1] * 300).astype(np.int32)
    return {"image": image, "mask": mask, "masks": masks, "boxes": boxes, "keypoints": points}


def assert_aligned(out):
    image, height, width = out["image"], *out["image"].shape[:2]
    assert set(np.unique(out["mask"])) <= {0, 7, 300}
    for i, label in enumerate([7, 300]):
        painted = image[..., i] > 127
        np.testing.assert_array_equal(out["mask"] == label, out["masks"][i])
        assert (painted != out["masks"][i]).sum() <= 0.2 * painted.sum() + 2
        if painted.sum() < 10:
            continue
        rows, columns = np.nonzero(painted)
        found, box = np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]), out["boxes"][i]
        assert out["valid"][i]
        assert (found[:2] >= box[:2] - 1.01).all()
        assert (found[2:] <= box[2:] + 1.01).all()
        if (box[:2] > 0).all() and (box[2:] < (width, height)).all():
            np.testing.assert_allclose(found, box, atol=2.6)  # A turned corner covers little of its pixels.
        [(x, y)] = out["keypoints"][i]
        if 5 < x < width - 5 and 5 < y < height - 5:
            rows, columns = np.nonzero((image[..., 2] > 127) & painted)
            np.testing.assert_allclose((columns.mean() + 0.5, rows.mean() + 0.5), (x, y), atol=0.75)


def assert_same(got, want):
    assert got.keys() == want.keys()
    for name, value in want.items():
        wrong = np.abs(to_host(got[name]).astype(float) - value) > (1 if name == "image" else 1e-3)
        # Where a position falls between two pixels, float32 may round it the other way.
        assert wrong.sum() <= (6 if name in ("image", "mask", "masks") else 0), name


@each_geometric
def test_painted_shapes_are_found_again(op):
    for key in range(6):
        assert_aligned(op(**scene(), key=key))


@each_geometric
@pytest.mark.parametrize("form", [np.stack, list], ids=["stacked", "listed"])
def test_batch_equals_single_calls(op, form):
    batch = op.batch(**{name: form([value] * 4) for name, value in scene().items()}, key=1)
    for i in range(4):
        assert_same(
            {name: column[i] for name, column in batch.items()}, op(**scene(), key=ap.random.fold_in(1, i))
        )


@each_geometric
def test_a_batch_under_jit_equals_single_calls_on_numpy(op):
    columns = {name: jnp.stack([value] * 3) for name, value in scene().items()}
    batch = jax.jit(op.batch)(**columns, key=jax.random.key(1))
    for i in range(3):
        assert_same(
            {name: column[i] for name, column in batch.items()}, op(**scene(), key=ap.random.fold_in(1, i))
        )


def test_every_backend_moves_targets_alike(backend):
    chain = ops.Compose(
        [ops.RandomAffine(20, resample=LINEAR), GEOMETRIC[-1], ops.RandomApply([GEOMETRIC[0]])]
    )
    want = chain(**scene(), matrix=np.eye(3), key=0)

    def call(*values, key):
        out = chain(**dict(zip([*scene(), "matrix"], values, strict=True)), key=key)
        return tuple(out[name] for name in want)

    got = dict(zip(want, backend.call(call, *scene().values(), np.eye(3), key=0), strict=True))
    assert np.abs(got.pop("image").astype(int) - want.pop("image")).mean() < 0.1
    assert_same(got, want)


@each_geometric
def test_an_image_without_objects_keeps_its_keys(op):
    empty = {"image": scene()["image"], "boxes": [], "labels": [], "keypoints": []}
    empty["masks"] = np.zeros((0, HEIGHT, WIDTH), bool)
    out = ops.Compose([op, ops.DropInvalidBoxes()])(**empty, key=0)
    shapes = {name: value.shape for name, value in out.items() if name != "image"}
    assert shapes == {
        "boxes": (0, 4),
        "labels": (0,),
        "masks": (0, *out["image"].shape[:2]),
        "keypoints": (0, 2),
        "valid": (0,),
    }
    batch = op.batch(image=[empty["image"]] * 2, boxes=[np.zeros((0, 4)), scene()["boxes"]], key=0)
    assert [boxes.shape for boxes in batch["boxes"]] == [(0, 4), (2, 4)]


@each_geometric
def test_predictions_map_back_to_the_original(op):
    out = op(**scene(), matrix=np.eye(3), key=2)
    np.testing.assert_allclose(
        F.points_to_original(out["keypoints"], out["matrix"]), scene()["keypoints"], atol=1e-3
    )


def test_boxes_of_a_batch_map_back_through_a_letterbox():
    boxes = np.float32([[[10, 20, 30, 40]], [[0, 0, 80, 60]]])
    letterbox = ops.Compose([ops.Resize(30), ops.PadToSize(40), ops.RandomHorizontalFlip()])
    out = letterbox.batch(image=np.zeros((2, 60, 80, 3)), boxes=boxes, matrix=np.eye(3), key=3)
    assert out["boxes"][1].tolist() == [[0, 5, 40, 35]]
    np.testing.assert_allclose(F.boxes_to_original(out["boxes"], out["matrix"]), boxes, atol=1e-4)


def test_a_mask_is_resized_by_pixel_centres():
    out = ops.Resize((1, 2))(image=np.zeros((1, 6)), mask=[[0, 1, 2, 3, 4, 5]])
    assert out["mask"].tolist() == [[1, 4]]


def test_flip_and_clip():
    out = ops.HorizontalFlip()(image=np.zeros((4, 10)), boxes=[[1, 0, 4, 2], [8, 0, 10.3, 2]])
    assert out["boxes"].tolist() == [[6, 0, 9, 2], [0, 0, 2, 2]]
    unflipped = ops.RandomHorizontalFlip(0.0)(image=np.zeros((4, 10)), boxes=[[8, 0, 10.3, 2]])
    assert unflipped["boxes"].tolist() == [[8, 0, 10, 2]]


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_box_that_only_touches_the_crop_is_not_valid(dtype):
    op, image = ops.RandomResizedCrop(47), np.zeros((HEIGHT, WIDTH), np.uint8)
    for key in range(40):
        top, left, height, width = op.draws(image, key=key)[0].values.values()
        right, bottom = left + width, top + height
        around = [
            [0, 0, left, HEIGHT],
            [right, 0, WIDTH, HEIGHT],
            [0, 0, WIDTH, top],
            [0, bottom, WIDTH, HEIGHT],
        ]
        boxes = np.array([*around, [0, 0, left + 0.1, HEIGHT]], dtype)
        assert op(image=image, boxes=boxes, key=key)["valid"].tolist() == [False] * 4 + [True]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("plain", [ops.Normalize([0], [2]), ops.RandomHorizontalFlip()], ids=repr)
def test_an_image_op_is_not_given_the_boxes_of_its_neighbour(plain, order):
    with pytest.raises(TypeError, match=r"would treat the boxes of .*ResizeWithBBox.* as a second image"):
        ops.Compose([ops.ResizeWithBBox(8), plain][::order])


@pytest.mark.parametrize("labels", [(7, 8), range(7, 9)])
def test_dropping_filters_tuples_as_it_does_lists(labels):
    boxes, names = ((0, 0, 0, 0), (1, 1, 2, 2)), ("lost", "kept")
    out = ops.DropInvalidBoxes()(boxes=boxes, labels=labels, names=names, file=b"ab", split="ab")
    assert (list(out["labels"]), out["names"], out["file"], out["split"]) == ([8], ["kept"], b"ab", "ab")


def test_dropping_filters_every_per_box_entry_alike():
    chain = ops.Compose([ops.Crop((0, 43), (60, 37)), ops.Rotate(10), ops.DropInvalidBoxes(keep=["size"])])
    out = chain(**scene(), labels=[7, 8], names=["red", "green"], size=np.array([60, 80]), path="a.jpg")
    assert (out["labels"].tolist(), out["names"], out["valid"].tolist()) == ([8], ["green"], [True])
    assert (out["boxes"].shape, out["keypoints"].shape) == ((1, 4), (1, 1, 2))
    np.testing.assert_array_equal(out["masks"], [out["mask"] == 300])
    assert (out["size"].tolist(), out["path"]) == ([60, 80], "a.jpg")


@pytest.mark.parametrize(
    "make",
    [
        lambda **fill: ops.Pad(2, **fill),
        lambda **fill: ops.PadToSize(90, **fill),
        lambda **fill: ops.RandomCrop(70, 9, **fill),
        lambda **fill: ops.Rotate(30, **fill),
        lambda **fill: ops.RandomRotation((20, 40), **fill),
        lambda **fill: ops.Affine(0, (0.5, 0), 1, 0, **fill),
        lambda **fill: ops.RandomAffine((20, 40), **fill),
        lambda **fill: ops.Perspective(FRAME, [(9, 9), *FRAME[1:]], **fill),
        lambda **fill: ops.RandomPerspective(prob=1, **fill),
        lambda **fill: ops.SlicePatches(7, 7, **fill),
    ],
)
def test_mask_fill_marks_what_the_image_fills(make):
    blank = np.zeros((HEIGHT, WIDTH), np.uint8)
    out = make(fill_value=200, mask_fill=-1)(
        image=blank, mask=blank.astype(np.int64), masks=[blank > 0], key=0
    )
    filled = np.asarray(out["mask"]) == -1
    assert filled.any()
    assert (filled != (np.asarray(out["image"]) > 100)).mean() < 0.005
    assert not np.any(out["masks"])


def test_colour_and_plain_functions_touch_the_image_alone():
    chain = ops.Compose([lambda image: 255 - image, ops.ToTensor(), ops.Normalize([0] * 3, [2] * 3, False)])
    given = scene()
    out = chain(**given)
    np.testing.assert_allclose(out["image"], (255 - given["image"]).transpose(2, 0, 1) / 510, atol=1e-6)
    assert all(out[name] is given[name] for name in ["mask", "masks", "boxes", "keypoints"])


def test_a_function_may_take_all_the_targets():
    chain = ops.Compose([ops.HorizontalFlip(), lambda **t: t | {"left": t["boxes"][:, 0]}])
    assert chain(**scene())["left"].tolist() == [38, 24]
    assert chain.batch(image=np.zeros((2, 4, 4)), boxes=np.ones((2, 1, 4)))["left"].tolist() == [[3], [3]]


def test_targets_follow_a_decoded_image_and_a_palette_mask_stays_one():
    mask = Image.fromarray((PHOTO[..., 0] > 128).astype(np.uint8) * 3).convert("P")
    chain = ops.Compose([ops.Decode(), ops.Resize((38, 58))])
    out = chain(image=encoded(PHOTO, "JPEG"), mask=mask, boxes=[[1, 2, 3, 4]])
    assert (out["boxes"].tolist(), out["mask"].mode) == ([[2, 4, 6, 8]], "P")
    np.testing.assert_array_equal(out["mask"], np.asarray(mask).repeat(2, 0).repeat(2, 1))


def test_five_crops_each_have_their_targets():
    out = ops.FiveCrop((30, 40))(**scene(), labels=[7, 8])
    assert [valid.tolist() for valid in out["valid"]] == [[1, 0], [1, 0], [0, 0], [0, 1], [1, 1]]
    assert_aligned({name: value[4] for name, value in out.items() if name != "labels"})


def test_choices_under_jit_let_text_ride_along():
    run = jax.jit(
        lambda key: ops.RandomApply([ops.HorizontalFlip()])(**scene(), path="a.jpg", key=key)["boxes"]
    )
    assert {float(run(jax.random.key(k))[0, 0]) for k in range(8)} == {28, 38}


@pytest.mark.parametrize(
    ("op", "changes", "error", "message"),
    [
        (ops.Pad(1), {"bboxes": []}, TypeError, "name it 'boxes'"),
        (ops.Pad(1), {"depth": np.zeros((60, 80))}, TypeError, "'depth' has the size of the image"),
        (ops.Pad(1), {"depth": Image.new("F", (80, 60))}, TypeError, "'depth' has the size of the image"),
        (ops.Pad(1), {"parts": np.zeros((2, 60, 80))}, TypeError, "'parts' has the size of the image"),
        (ops.Pad(1), {"views": [np.zeros((60, 80, 3))]}, TypeError, "'views' has the size of the image"),
        (ops.Invert(), {"mask": None}, TypeError, "mask is None; leave out"),
        (ops.Pad(1), {"mask": np.zeros((80, 60))}, ValueError, r"mask must have shape \(60, 80\)"),
        (ops.Pad(1), {"masks": np.zeros((60, 80))}, ValueError, r"masks must have shape \(N, 60, 80\)"),
        (ops.Pad(1), {"boxes": [[1, 2, 3, 4, 5]]}, ValueError, "boxes must have 4 values"),
        (ops.Pad(1), {"boxes": [1, 2, 3, 4]}, ValueError, r"boxes must have shape \(N, 4\)"),
        (ops.Pad(1), {"keypoints": [[1, 2, 1]]}, ValueError, "keypoints must have 2 values"),
        (ops.Pad(1), {"valid": [True]}, ValueError, "one flag for each box"),
        (ops.Pad(1, mask_fill=0.5), {}, ValueError, "mask_fill 0.5 cannot be stored in a mask of int32"),
        (ops.Compose([lambda image: image[5:]]), {}, ValueError, "changed the size of the image"),
        (ops.DropInvalidBoxes(), {"size": [1] * 9}, ValueError, r"keep=\['size'\]"),
        (ops.ResizeWithBBox(4), {}, TypeError, "by position"),
        (jax.jit(ops.DropInvalidBoxes()), {}, TypeError, "use the flags in `valid`"),
    ],
)
def test_what_would_fall_out_of_line_is_refused(op, changes, error, message):
    with pytest.raises(error, match=message):
        op(**scene() | changes)


@pytest.mark.parametrize("source", ["xyxy", "xywh", "cxcywh", "yolo"])
@pytest.mark.parametrize("target", ["XYXY", "xywh", "cxcywh", "yolo"])
def test_box_formats(source, target):
    same = {
        "xyxy": [10, 20, 40, 60],
        "xywh": [10, 20, 30, 40],
        "cxcywh": [25, 40, 30, 40],
        "yolo": [0.125, 0.4, 0.15, 0.4],
    }
    converted = F.convert_boxes([same[source]], source, target, image_size=(100, 200))
    np.testing.assert_allclose(converted, [same[target.lower()]], rtol=1e-6)


def test_draws_are_enough_to_repeat_the_result():
    chain = ops.Compose(
        [
            ops.RandomAffine(30, (-0.1, 0.1), (0.8, 1.2), 5),
            ops.RandomResizedCrop(9),
            ops.RandomHorizontalFlip(),
        ]
    )
    for key in range(4):
        affine, crop, flip = chain.draws(PHOTO, key=key)
        assert [affine.op, crop.op, flip.op] == ["RandomAffine", "RandomResizedCrop", "RandomHorizontalFlip"]
        repeated = F.resized_crop(F.affine(PHOTO, **affine.values), **crop.values, size=(9, 9))
        repeated = repeated[:, ::-1] if flip.values["applied"] else repeated
        np.testing.assert_allclose(repeated, chain(PHOTO, key=key), atol=1)
