"""An image that seems to have its channels at the wrong end gets a warning."""

import numpy as np
import pytest

from arrayprep import ImageBatchFormat, ops

LAST, FIRST = np.ones((20, 30, 3), np.uint8), np.ones((3, 20, 30), np.uint8)
READ_CHANNELS_LAST = [
    ops.RandomHorizontalFlip(),
    ops.Resize(8),
    ops.Rotate(10),
    ops.Erase(1, 1, 4, 4),
    ops.CutOut(4),
    ops.RandomErasing(is_hwc=True),
    ops.GaussianBlur(3),
    ops.RandomSharpness(),
    ops.AutoContrast(),
    ops.Equalize(),
]


@pytest.mark.parametrize("op", READ_CHANNELS_LAST, ids=repr)
def test_channels_that_come_first_are_doubted(op):
    with pytest.warns(UserWarning, match=r"looks like \(C, H, W\)"):
        op(FIRST, key=0)
    with pytest.warns(UserWarning, match="before ToTensor"):
        ops.Compose([ops.ToTensor(), op]).batch(LAST[None], key=0)


@pytest.mark.parametrize("op", [ops.RandomErasing(), ops.CutOut(4, is_hwc=False)], ids=repr)
def test_channels_that_come_last_are_doubted(op):
    with pytest.warns(UserWarning, match="is_hwc=True"):
        op(LAST, key=0)


def test_the_format_of_a_batch_is_doubted():
    with pytest.warns(UserWarning, match="NHWC"):
        ops.CutMixBatch(ImageBatchFormat.NCHW)(LAST[None], np.eye(1), key=0)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "shape", [(3, 500), (3, 500, 3), (1, 500, 8), (3, 3, 200), (20, 30, 200), (3, 20, 30, 3)]
)
def test_thin_images_clips_and_many_channels_are_not(shape):
    assert ops.Erase(0, 0, 1, 1)(np.ones(shape, np.uint8)).shape == shape
