"""Reading, encoding and writing a 500 by 375 photo. Arguments select rows by part of their title."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import chain
import cv2
import numpy as np
import torch
from mindspore.dataset import vision
from PIL import Image
from timing import OURS, compare
from torchvision import io
from torchvision.transforms import v2

from arrayprep import ops

PHOTO = cv2.resize(cv2.imread(chain.PHOTOS[0], cv2.IMREAD_COLOR_RGB), (500, 375))
TENSOR = torch.from_numpy(PHOTO).permute(2, 0, 1).contiguous()


def alike(name, *arguments, torchvision=None):
    """Our function of that name, MindSpore's, and torchvision's if it has one."""
    row = {
        OURS: partial(getattr(ops.vision, name), *arguments),
        "MindSpore": partial(getattr(vision, name), *arguments),
    }
    return row | ({"torchvision": torchvision} if torchvision else {})


def rows(folder):
    """Titles, contenders, and the calls that make up a round."""
    picture, out = Image.fromarray(PHOTO), str(folder / "out")
    for ending in ("jpg", "png", "bmp", "tiff"):
        picture.save(path := str(folder / f"photo.{ending}"))
        data, known = np.fromfile(path, np.uint8), ending in ("jpg", "png")
        yield (
            f"read_image, {ending}",
            alike("read_image", path, torchvision=known and partial(io.decode_image, path)),
            3,
        )
        decoders = {OURS: partial(ops.Decode(), data), "MindSpore": partial(vision.Decode(), data)}
        if known:
            decoders["torchvision"] = partial(io.decode_image, torch.from_numpy(data))
        yield f"Decode, {ending}", decoders, 3
    for ending in ("webp", "gif"):
        picture.save(path := str(folder / f"photo.{ending}"))
        yield (
            f"read_image, {ending}",
            {OURS: partial(ops.vision.read_image, path), "torchvision": partial(io.decode_image, path)},
            2,
        )
    path = str(folder / "photo.jpg")
    data = np.fromfile(path, np.uint8)
    yield "read_file", alike("read_file", path, torchvision=partial(io.read_file, path)), 50
    writers = alike("write_file", out, data, torchvision=partial(io.write_file, out, torch.from_numpy(data)))
    yield "write_file", writers, 5
    yield "write_file, durable=False", writers | {OURS: partial(writers[OURS], durable=False)}, 5
    for kind, calls in (("jpeg", 3), ("png", 1)):
        encode, write = f"encode_{kind}", f"write_{kind}"
        yield encode, alike(encode, PHOTO, torchvision=partial(getattr(io, encode), TENSOR)), calls
        yield write, alike(write, out, PHOTO, torchvision=partial(getattr(io, write), TENSOR, out)), calls
    for name, theirs in (
        ("get_image_size", v2.functional.get_size),
        ("get_image_num_channels", v2.functional.get_num_channels),
    ):
        yield name, alike(name, PHOTO, torchvision=partial(theirs, TENSOR)), 500
    yield (
        "ToNumpy",
        {OURS: partial(ops.ToNumpy(), picture), "MindSpore": partial(vision.ToNumpy(), picture)},
        10,
    )
    yield (
        "ToPIL",
        {
            OURS: partial(ops.ToPIL(), PHOTO),
            "MindSpore": partial(vision.ToPIL(), PHOTO),
            "torchvision": partial(v2.ToPILImage(), TENSOR),
        },
        10,
    )


def repeat(function, calls):
    for _ in range(calls):
        function()


def main():
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        for title, row, calls in rows(Path(folder)):
            if any(word in title for word in sys.argv[1:] or [""]):
                contenders = {name: partial(repeat, function, calls) for name, function in row.items()}
                compare(title, contenders, items=calls, target=0.9, rounds=11)


if __name__ == "__main__":
    main()
