"""Run each compiled kernel once on the usual kinds of input, so that Numba keeps it on disk."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import numpy as np

from . import functional as F, ops, random
from ._core.enums import Border, Inter
from ._core.extras import require

_SIDE, _RATE = 48, 16000


def rehearse() -> None:
    from tqdm.auto import tqdm

    require("numba", "cpu")
    for op, *inputs in tqdm(list(_calls()), "Compiling", disable=None):
        op(*inputs, key=0)
        op.batch(*(np.stack([x] * 2) if isinstance(x, np.ndarray) else [x] * 2 for x in inputs), key=0)


def _calls() -> Iterator[tuple[Any, ...]]:
    photo = random.integers(0, (_SIDE, _SIDE, 3), 0, 256).astype(np.uint8)
    planes = np.moveaxis(F.hwc2chw(photo), 0, -1)
    for image in (photo, planes, photo / np.float32(255), photo[..., 0]):
        yield from ((op, image) for op in _for_any_image())
    for image in (photo, photo / np.float32(255)):
        yield from ((op, image) for op in _for_colour_images())
        yield ops.MixUpBatch(), np.stack([image] * 2), np.eye(2, dtype=np.float32)
    yield ops.Compose([ops.Decode(), ops.RandomCrop(8)]), F.encode_jpeg(photo).tobytes()
    yield from ((op, random.uniform(0, _RATE // 4, -1, 1)) for op in _for_sound())
    if find_spec("regex"):  # The `text` extra.
        vocab = F.Vocab.from_list(["[UNK]", "a"])
        yield ops.Compose([ops.BertTokenizer(vocab), ops.Lookup(vocab)]), "a b"


def _for_any_image() -> list[ops.Transform]:
    moves = [
        ops.RandomCrop(8),
        ops.RandomCrop(8, 4),
        ops.HorizontalFlip(),
        ops.RandomResizedCrop(8),
        ops.RandomResizedCrop(8, antialias=True),
        ops.Resize(8, Inter.NEAREST),
        ops.RandomRotation(30),
        ops.RandomRotation(30, Inter.BILINEAR),
    ]
    return [
        *moves,
        *(ops.Compose([move, ops.Rescale(1, 0), *last]) for move in moves for last in ([], [ops.HWC2CHW()])),
        ops.AdjustContrast(0.5),
        ops.AdjustGamma(0.5),
        ops.AdjustSharpness(2),
        ops.BoxBlur(),
        ops.BrightnessContrast(random.Uniform(0, 0.1)),
        ops.CutOut(8),
        ops.Downscale(0.4, Inter.AREA),
        ops.Equalize(),
        ops.GaussianBlur(5),
        ops.GaussianNoise(),
        ops.MedianBlur(3),
        ops.MultiplicativeNoise(),
        ops.SaltAndPepper(),
        *(
            ops.RandomRotation(30, resample, padding_mode=border)
            for resample in (Inter.NEAREST, Inter.BILINEAR, Inter.BICUBIC)
            for border in (Border.CONSTANT, Border.EDGE)
        ),
        ops.Sharpen(),
        ops.Transpose(),
    ]


def _for_colour_images() -> list[ops.Transform]:
    return [
        ops.ChannelShuffle(),
        ops.Grayscale(),
        ops.RandomColorAdjust(0.4, 0.4, 0.4, 0.1),
        ops.RandomErasing(1.0, value="random", is_hwc=True),
        ops.ShiftHsv(0.1),
    ]


def _for_sound() -> list[ops.Transform]:
    return [
        ops.AddNoise(),
        ops.Compose([ops.Spectrogram(), ops.GriffinLim(n_iter=1)]),
        ops.Compose([ops.MelSpectrogram(n_mels=40), ops.InverseMelScale(201, 40, max_iter=1)]),
        ops.Dither(),
        ops.KaldiFbank(),
        ops.LFilter([1, 0.1, 0.1, 0.1], [1, 0, 0, 0]),
        ops.LowpassBiquad(_RATE, 1000),
        ops.Phaser(_RATE),
        ops.PitchShift(_RATE, 2),
        ops.Resample(_RATE, 8000),
        ops.Standardize(),
        ops.Tempo(1.1),
        ops.Vol(0.5),
    ]
