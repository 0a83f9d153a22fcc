"""Each rule for Hugging Face's image processors, against transformers."""

import numpy as np
import pytest
import transformers as hf
from harness.converted import MEDIUM, assert_same, convert
from PIL import Image

import arrayprep as ap
from arrayprep.converting.huggingface import LIBRARY

STATISTICS = {"image_mean": [0.4, 0.5, 0.3], "image_std": [0.2, 0.3, 0.5]}
LEVEL = 1 / 255 / 0.2
SETTINGS = [
    *((name, {}) for name in LIBRARY.rules),
    ("ViTImageProcessor", {"size": {"height": 50, "width": 70}, "resample": 3, **STATISTICS}),
    ("ViTImageProcessor", {"size": 50, "resample": 1, "rescale_factor": 1 / 300}),
    ("ViTImageProcessor", {"do_resize": False, "do_rescale": False, "do_normalize": False}),
    (
        "ViTImageProcessor",
        {"do_resize": False, "do_center_crop": True, "crop_size": {"height": 41, "width": 44}},
    ),
    ("ViTImageProcessor", {"size": 40, "do_pad": True, "pad_size": {"height": 50, "width": 64}}),
    ("DeiTImageProcessor", {"size": 71, "crop_size": 50}),
    ("CLIPImageProcessor", {"size": 71, "crop_size": 50, "do_normalize": False}),
    ("BitImageProcessor", {"size": {"shortest_edge": 256}, "resample": 2, **STATISTICS}),
    ("SiglipImageProcessor", {"size": {"height": 384, "width": 384}, "resample": 2}),
    ("ConvNextImageProcessor", {"size": 61, "crop_pct": 0.8, **STATISTICS}),
    ("DetrImageProcessor", {"size": {"shortest_edge": 90, "longest_edge": 111}}),
    ("DetrImageProcessor", {"size": 90, "max_size": 111}),
    (
        "DetrImageProcessor",
        {"size": {"max_height": 70, "max_width": 80}, "pad_size": {"height": 80, "width": 80}},
    ),
    ("RTDetrImageProcessor", {"size": {"height": 64, "width": 96}, "do_normalize": True}),
    ("SamImageProcessor", {"size": {"longest_edge": 100}, "pad_size": {"height": 128, "width": 100}}),
]


def pixel_values(processor, image):
    return {"image": processor(Image.fromarray(image), return_tensors="np")["pixel_values"][0]}


@pytest.mark.parametrize("backend", ["", "Pil"])
@pytest.mark.parametrize(("name", "settings"), SETTINGS, ids=str)
def test_a_processor_its_settings_and_its_file_give_its_pixels(name, settings, backend, tmp_path):
    processor = getattr(hf, name + backend)(**settings)
    ours = convert(processor)
    for image in (MEDIUM, np.ascontiguousarray(MEDIUM.transpose(1, 0, 2))):
        level = LEVEL if processor.do_normalize else 1 / 255 if processor.do_rescale else 1
        # torch's own resize of bytes strays from Pillow's by a level.
        assert_same(
            ours(image=image), pixel_values(processor, image), level=level, within=1 if backend else 2
        )
    processor.save_pretrained(tmp_path)
    assert repr(ap.convert(tmp_path)) == repr(ours)
    assert repr(ap.convert({"image_processor_type": name, **settings})) == repr(ours)


def test_a_crop_pads_a_small_image():
    processor = hf.CLIPImageProcessor(size=40, crop_size=45)
    assert_same(convert(processor)(image=MEDIUM), pixel_values(processor, MEDIUM), level=LEVEL, within=2)


def test_grey_becomes_rgb():
    processor, grey = hf.CLIPImageProcessorPil(), MEDIUM[..., 0]
    assert_same(convert(processor)(image=grey), pixel_values(processor, grey), level=LEVEL)


@pytest.mark.parametrize(
    "processor",
    [
        hf.DetrImageProcessorPil(size={"shortest_edge": 80, "longest_edge": 133}),
        hf.SamImageProcessorPil(size={"longest_edge": 64}, do_pad=False),
    ],
    ids=["DETR", "SAM"],
)
def test_sizes_round_alike(processor):
    ours = convert(processor)
    for size in np.random.default_rng(0).integers(20, 200, (200, 2)):
        image = np.zeros((*size, 3), np.uint8)
        assert ours(image).shape == pixel_values(processor, image)["image"].shape


def test_all_that_is_refused_is_named_at_once():
    with pytest.raises(ValueError, match=r"(?s)do_flip=True.*resample=4"):
        ap.convert(hf.ViTImageProcessor(resample=4, do_flip=True))
    with pytest.raises(ValueError, match="BeitImageProcessor: has no counterpart"):
        ap.convert(hf.BeitImageProcessor())
