"""arrayprep on CuPy, torch and JAX beside torchvision, Kornia and torchaudio on CUDA. gpu.py runs this."""

import statistics
import sys
from functools import partial
from importlib import import_module
from pathlib import Path

import chain
import jax
import kornia.augmentation as kornia
import numpy as np
import torch
import torchaudio
from timing import take_turns
from torchvision.transforms import v2

from arrayprep import functional as F, ops

REHEARSAL = "--rehearse" in sys.argv
IMAGES, CLIPS, ROUNDS, CALLS = (2, 2, 1, 1) if REHEARSAL else (1024, 256, 7, 10)
SIDE, RATE, SECONDS = 320, 16000, 1 if REHEARSAL else 10
OURS, ON_TENSORS = "arrayprep on CuPy", "arrayprep on tensors, channels first"

sys.path.append(str(Path(__file__).parents[1] / "tests"))
cupy = import_module("harness.cuda_on_host" if REHEARSAL else "cupy")
DEVICE = "cpu" if REHEARSAL else "cuda"


def race(title, unit, items, contenders, calls=CALLS):
    """Print and return each contender's rate. A turn queues some calls, and then waits for the device."""

    def turn(run):
        for _ in range(calls):
            result = run()
        jax.block_until_ready(result)
        if not REHEARSAL:
            torch.cuda.synchronize()  # The whole device, with CuPy's work.

    seconds = take_turns({name: lambda run=run: turn(run) for name, run in contenders.items()}, ROUNDS)
    rates = {name: items * calls / statistics.median(times) for name, times in seconds.items()}
    print(f"\n{title}")
    for name, rate in rates.items():
        print(f"  {name:<52}{rate:12,.0f} {unit}/s{rates[OURS] / rate:9.2f}x")
    return rates


def judge(what, value, target):
    verdict = "not judged in a rehearsal" if REHEARSAL else "met" if value >= target else "MISSED"
    print(f"  => {what}: {value:,.2f}; the target on an H100 is {target:,}: {verdict}")


def imagenet(images):
    ours, theirs = ops.Compose(chain.ours(), seed=0), chain.torchvision()
    batch, tensors, on_jax = cupy.asarray(images), as_tensors(images), jax.numpy.asarray(images)
    assorted = [batch[i, i % 32 :, i % 17 :] for i in range(IMAGES)]
    planar = ops.Compose(chain.ours(), channels_first=True, seed=0)
    jitted, key = jax.jit(ours.batch), jax.random.key(0)
    result = ours.batch(batch, key=0).get()
    np.testing.assert_allclose(result[-2:], ours.batch(images, key=0)[-2:], atol=1.01 / min(chain.STD))
    # A copy reads and writes each byte, so half as many move as much as whole images and the result.
    source = torch.empty((images.nbytes + result.nbytes) // 2, dtype=torch.uint8, device=DEVICE)
    target, by_sample = torch.empty_like(source), "torchvision, a draw for each image"
    rates = race(
        f"The ImageNet chain, {IMAGES:,} images of {SIDE} by {SIDE}",
        "images",
        IMAGES,
        {
            OURS: lambda: ours.batch(batch),
            ON_TENSORS: lambda: planar.batch(tensors),
            "arrayprep on CuPy, a list of different sizes": lambda: ours.batch(assorted),
            "arrayprep under jax.jit": lambda: jitted(on_jax, key=key),
            by_sample: lambda: torch.stack([theirs(image) for image in tensors]),
            "torchvision, one draw for the whole batch": lambda: theirs(tensors),
            "floor: read the images and write the result": lambda: target.copy_(source),
        },
    )
    judge("images per second", rates[OURS], 1_000_000)
    judge("images per second on tensors", rates[ON_TENSORS], 1_000_000)
    judge("times torchvision with a draw for each image", rates[OURS] / rates[by_sample], 10)


def recipes(images):
    """Kornia takes floats from 0 to 1 of one size, so making those is part of its work."""
    batch, tensors = cupy.asarray(images), as_tensors(images)
    assorted = [(slice(i % 32, None), slice(i % 17, None)) for i in range(len(images))]
    arrays, photos = (
        [batch[i, *box] for i, box in enumerate(assorted)],
        [x[:, *box] for x, box in zip(tensors, assorted, strict=True)],
    )
    size, (mean, std) = (
        (chain.SIZE, chain.SIZE),
        (torch.tensor(x, device=DEVICE) / 255 for x in (chain.MEAN, chain.STD)),
    )
    crop, flip, normalize = (
        kornia.RandomResizedCrop(size),
        kornia.RandomHorizontalFlip(),
        kornia.Normalize(mean, std),
    )
    colors = [
        kornia.ColorJitter(0.4, 0.4, 0.4, 0.1, p=0.8),
        kornia.RandomGrayscale(p=0.2),
        kornia.RandomGaussianBlur(23, (0.1, 2.0), p=0.5),
    ]
    imagenet, ending = torch.nn.Sequential(crop, flip, normalize), torch.nn.Sequential(flip, normalize)
    contrastive, policy = torch.nn.Sequential(crop, flip, *colors, normalize), kornia.auto.RandAugment(2, 9)
    for title, steps, inputs, theirs in [
        ("The ImageNet chain", chain.ours(), (batch, tensors), lambda: imagenet(tensors / 255)),
        (
            "The same, a list of sizes",
            chain.ours(),
            (arrays, photos),
            lambda: ending(torch.cat([crop(x / 255) for x in photos])),
        ),
        (
            "Crop, flip, jitter, grey, blur, normalise",
            chain.contrastive(),
            (batch, tensors),
            lambda: contrastive(tensors / 255),
        ),
        (
            "RandAugment, for which Kornia draws the operations once",
            [ops.RandAugment()],
            (batch, tensors),
            lambda: policy(tensors / 255),
        ),
    ]:
        plain, planar = (ops.Compose(steps, channels_first=flag, seed=0) for flag in (False, True))
        contenders = {
            OURS: partial(plain.batch, inputs[0]),
            ON_TENSORS: partial(planar.batch, inputs[1]),
            "Kornia": theirs,
        }
        with torch.no_grad():
            rates = race(f"{title}, {len(images)} images", "images", len(images), contenders, calls=2)
        judge("times Kornia, on tensors", rates[ON_TENSORS] / rates["Kornia"], 5)


def other_image_ops(images):
    batch, tensors = cupy.asarray(images), as_tensors(images)
    for ours, theirs in [
        (ops.RandomRotation(30, ops.Inter.BILINEAR), v2.RandomRotation(30, v2.InterpolationMode.BILINEAR)),
        (ops.RandomColorAdjust(0.4, 0.4, 0.4, 0.1), v2.ColorJitter(0.4, 0.4, 0.4, 0.1)),
        (ops.GaussianBlur(9, 2.0), v2.GaussianBlur(9, 2.0)),
        (ops.Equalize(), v2.RandomEqualize(1)),
    ]:
        contenders = {
            OURS: lambda ours=ours: ours.batch(batch),
            "torchvision, one draw for the whole batch": lambda theirs=theirs: theirs(tensors),
        }
        race(f"{type(ours).__name__}, {len(images)} images", "images", len(images), contenders)


def audio(clips):
    batch, tensors = cupy.asarray(clips), torch.from_numpy(clips).to(DEVICE)
    transforms = torchaudio.transforms
    for ours, theirs in [
        (
            ops.MelSpectrogram(RATE, hop_length=160, n_mels=80),
            transforms.MelSpectrogram(RATE, hop_length=160, n_mels=80).to(DEVICE),
        ),
        (ops.Resample(RATE, 22050), transforms.Resample(RATE, 22050).to(DEVICE)),
    ]:
        expected = theirs(tensors).cpu().numpy()
        np.testing.assert_allclose(ours.batch(batch).get(), expected, atol=5e-3 * np.abs(expected).max())
        contenders = {
            OURS: lambda ours=ours: ours.batch(batch),
            "torchaudio": lambda theirs=theirs: theirs(tensors),
        }
        rates = race(f"{type(ours).__name__}, {CLIPS} clips of {SECONDS} s", "clips", CLIPS, contenders)
        if isinstance(ours, ops.MelSpectrogram):
            judge("times torchaudio", rates[OURS] / rates["torchaudio"], 1)


def as_tensors(images):
    return torch.from_numpy(images).to(DEVICE).permute(0, 3, 1, 2).contiguous()


def main():
    print(f"torch {torch.__version__}; JAX {jax.__version__} on {jax.default_backend()}")
    print("The last column is the speed of arrayprep on CuPy over that of the row.")
    photos = [F.resize(F.decode(path.read_bytes()), (SIDE, SIDE)) for path in chain.PHOTOS]
    images = np.stack([photos[i % len(photos)] for i in range(IMAGES)])
    imagenet(images)
    recipes(images[:256])
    audio(np.random.default_rng(0).uniform(-1, 1, (CLIPS, RATE * SECONDS)).astype(np.float32))
    other_image_ops(images[:256])


if __name__ == "__main__":
    main()
