"""`convert` on files and settings, which needs no other library. tests/peers has the test of each rule."""

import json
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from harness.converted import MEDIUM, convert
from PIL import Image

import arrayprep as ap
from arrayprep import ops


def entry(name, p=1.0, **settings):
    return {"__class_fullname__": name, "p": p, **settings}


def saved(*transforms, **settings):
    return {"__version__": "2.0.8", "transform": entry("Compose", transforms=list(transforms), **settings)}


CROP = entry("Crop", x_min=10, y_min=0, x_max=60, y_max=40)
NORMALIZE = entry("Normalize", mean=0.5, std=[0.5, 0.25, 0.5], max_pixel_value=200, normalization="standard")
PIPELINE = saved(CROP, entry("HorizontalFlip"), NORMALIZE, entry("ToTensorV2", transpose_mask=False))
ERASING = entry("Erasing", scale=[0.1, 0.2], ratio=[1, 2], fill=0)


def test_a_saved_pipeline_runs_without_its_library():
    expected = (MEDIUM[:40, 59:9:-1] - 100.0) / [100, 50, 100]
    result = convert(PIPELINE)(MEDIUM)
    assert result.dtype == np.float32
    assert np.allclose(result, expected.transpose(2, 0, 1), atol=1e-6)


@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_as_people_save_it(dump, encoding, tmp_path):
    (tmp_path / "train.json").write_text("\n" + dump(PIPELINE), encoding, newline="\r\n")
    assert repr(ap.convert(tmp_path / "train.json")) == repr(ap.convert(PIPELINE))


def test_the_rules_for_dropping_boxes_carry_over():
    ours = convert(saved(CROP, bbox_params={"format": "coco", "min_visibility": 0.5, "min_width": 3}))
    boxes = [[0, 0, 30, 9], [0, 0, 15, 9], [20, 0, 22, 9], [70, 0, 80, 9]]
    out = ours(image=MEDIUM, boxes=boxes, labels=[1, 2, 3, 4])
    assert (out["boxes"].tolist(), out["labels"].tolist()) == ([[0, 0, 20, 9]], [1])


def test_the_chosen_member_of_one_of_always_runs():
    members = [entry("HorizontalFlip", 0.1), entry("VerticalFlip", 0.3)]
    [sometimes] = convert(saved(entry("OneOf", 0.7, transforms=members))).transforms
    by_hand = ops.RandomChoice([ops.HorizontalFlip(), ops.VerticalFlip()], weights=[0.1, 0.3])
    assert repr(sometimes) == repr(ops.RandomApply([by_hand], 0.7))


def test_floats_get_their_own_white():
    assert convert(saved(entry("InvertImg")), dtype="float32")(np.float32([[0.25]])) == 0.75


def test_all_that_is_refused_is_named_at_once():
    steps = [
        entry("RandomFog"),
        entry("OneOf", transforms=[CROP | {"pad_if_needed": True, "jitter": 2}, entry("Crop", x_min=1)]),
        entry("Blur", blur_limit="wide"),
        NORMALIZE | {"p": 0.5},
        entry("RandomGamma", gamma_limit=[80, 120]),
        ERASING,
        entry("VerticalFlip", 7),
    ]
    with pytest.raises(ValueError, match="cannot convert") as caught:
        ap.convert(saved(*steps))
    assert str(caught.value).splitlines()[1:] == [
        "  [0] RandomFog: has no counterpart",
        "  [1] OneOf > [0] Crop: pad_if_needed=True converts only as False",
        "  [1] OneOf > [0] Crop: jitter=2 is an unknown setting",
        "  [1] OneOf > [1] Crop: lacks y_min, x_max, y_max",
        "  [2] Blur: a range must be a list or tuple, got 'wide'",
        "  [3] Normalize: changes the dtype, range or layout for only some samples",
        "  [4] RandomGamma: needs values from black to white, which an earlier step has rescaled",
        "  [5] Erasing: narrows its ranges to what fits, where ours draws again (*)",
        "  [6] VerticalFlip: p must be from 0 to 1, got 7",
        "(*) approximate=True accepts this.",
    ]


def test_it_approximates_only_when_asked_and_says_so():
    with pytest.warns(UserWarning, match=r"approximate:\n  \[0\] Erasing"):
        ours = convert(saved(ERASING), approximate=True)
    assert 0.09 < (ours(np.ones((50, 50, 3), np.uint8)) == 0).mean() < 0.21
    with pytest.raises(ValueError, match="RandomFog"):
        ap.convert(saved(ERASING, entry("RandomFog")), approximate=True)


def test_nothing_that_a_file_names_is_imported(tmp_path, monkeypatch):
    (tmp_path / "named_in_a_file.py").write_text("class HorizontalFlip: pass")
    (tmp_path / "tag.yaml").write_text("transform: !!python/object/apply:named_in_a_file.HorizontalFlip []")
    monkeypatch.syspath_prepend(tmp_path)
    remote = {
        "image_processor_type": "ViTImageProcessor",
        "auto_map": {"x": "named_in_a_file.HorizontalFlip"},
    }
    for given in (saved(entry("named_in_a_file.HorizontalFlip")), tmp_path / "tag.yaml", remote):
        with pytest.raises(ValueError, match="named_in_a_f"):
            ap.convert(given)
    assert "named_in_a_file" not in sys.modules


def repeated(depth, width):
    inner = entry("NoOp")
    for _ in range(depth):
        inner = entry("Sequential", transforms=[inner] * width)
    return saved(inner)


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        (PIPELINE | {"__version__": "1.3.1"}, ValueError, "reads Albumentations 2.0"),
        ({"transform": []}, ValueError, "must hold a saved transform"),
        ({"hidden_size": 768}, ValueError, "image_processor_type"),
        (saved(3), ValueError, r"\[0\] int: is not from a known library"),
        (
            saved(entry("Normalize", mean=0, std=1, max_pixel_value=1, normalization=3)),
            ValueError,
            "normalization=3",
        ),
        (repeated(9, 9), ValueError, "more than 10000 transforms"),
        (repeated(70, 1), ValueError, "nested more than 64"),
        ([ops.HorizontalFlip()], TypeError, "convert each"),
        (abs, ValueError, "abs: is not from a known library"),
        ("no/such/file.json", FileNotFoundError, "file.json"),
    ],
    ids=range(10),
)
def test_bad_input_is_named(given, error, message):
    with pytest.raises(error, match=message):
        ap.convert(given)


def test_an_old_processor_is_known_by_its_model(tmp_path):
    (tmp_path / "preprocessor_config.json").write_text('{"size": 56, "do_normalize": false}')
    expected = np.array(Image.fromarray(MEDIUM).resize((56, 56), Image.Resampling.BILINEAR))
    assert np.allclose(convert(tmp_path)(MEDIUM) * 255, expected.transpose(2, 0, 1), atol=1.01)
    (tmp_path / "config.json").write_text('{"model_type": "beit"}')
    with pytest.raises(ValueError, match="beit"):
        ap.convert(tmp_path)


@pytest.fixture(scope="module")
def recipes():
    example = runpy.run_path(Path(__file__).parents[1] / "examples" / "vision_recipes.py")
    samples = example["samples"]()
    return lambda name: [example[name](**samples[name], key=key) for key in range(4)]


@pytest.mark.parametrize(
    ("name", "size"),
    [("rt_detr", (640, 640)), ("yolo", (640, 640)), ("mask_rcnn", (1024, 1024)), ("detr", None)],
)
def test_a_detection_recipe_keeps_its_boxes_inside_and_labelled(recipes, name, size):
    results = recipes(name)
    assert any(len(out["boxes"]) for out in results)
    for out in results:
        _, height, width = out["image"].shape
        assert (height, width) == size if size else 480 <= min(height, width) <= 800
        assert len(out["boxes"]) == len(out["labels"]) == len(out.get("masks", out["boxes"]))
        assert ((out["boxes"] >= 0) & (out["boxes"] <= [width, height] * 2)).all()


@pytest.mark.parametrize(("name", "side"), [("ade20k", 512), ("timm", 224), ("kaggle", 384)])
def test_a_recipe_gives_a_network_its_input(recipes, name, side):
    for out in recipes(name):
        assert (out["image"].shape, out["image"].dtype) == ((3, side, side), np.float32)
        assert set(np.unique(out.get("mask", 0))) <= {0, 1, 2, 255}


def test_the_pose_recipe_keeps_left_on_the_left(recipes):
    for out in recipes("pose"):
        left_eye, right_eye = out["keypoints"][1:3]
        assert left_eye[0] > right_eye[0]


def test_the_dino_recipe_gives_ten_views(recipes):
    assert [view.shape[-1] for view in recipes("dino")[0]["image"]] == [224] * 2 + [96] * 8


def test_the_example_saves_a_preview_of_each_recipe(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.argv", ["vision_recipes.py", str(tmp_path)])
    runpy.run_path(Path(__file__).parents[1] / "examples" / "vision_recipes.py", run_name="__main__")
    assert len(list(tmp_path.glob("*.jpg"))) == 9
