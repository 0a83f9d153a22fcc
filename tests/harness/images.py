"""Images for the tests, cut from the bundled photos without any resampling."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

PHOTOS = Path(__file__).parents[2] / "examples" / "photos"
MEAN, STD = (123.675, 116.28, 103.53), (58.395, 57.12, 57.375)
ONE_LEVEL = 1.001 / min(STD)

# Stored, so that the inputs of the recorded results do not depend on a JPEG decoder.
PHOTO = np.array(Image.open(Path(__file__).parents[1] / "recorded" / "cat.png"))
GREY = PHOTO[..., 1].copy()
FLOATS = PHOTO / np.float32(255)
CLIP = np.stack([PHOTO, PHOTO[::-1]])


def encoded(image, kind, **options):
    file = io.BytesIO()
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(file, kind, **options)
    return file.getvalue()


def coordinates(height, width):
    """An image whose pixels hold their own (y, x)."""
    return np.stack(np.indices((height, width)), axis=-1).astype(np.float32)
