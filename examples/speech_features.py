"""From a folder of speech to augmented, normalised features with their lengths, as LibriSpeech recipes make.

    pip install '.[cpu,audio,jax]'
    python examples/speech_features.py [FOLDER]

Files are decoded and padded on the host. All the rest is one jitted function, which compiles once. Without a
folder, a few synthetic files stand in, of mixed formats, rates and channels.
"""

import argparse
import tempfile
from pathlib import Path

import jax
import numpy as np

import arrayprep as ap
from arrayprep import functional as F, ops
from arrayprep.random import OneOf, Uniform

RATE = 16000
SUFFIXES = {".flac", ".wav", ".ogg", ".mp3"}

features = ops.Compose(
    [
        ops.Speed(OneOf([0.9, 1.0, 1.1])),
        ops.AddNoise(Uniform(10, 40)),
        ops.KaldiFbank(RATE, num_mel_bins=80, time_last=True),
        ops.Standardize(axis=-1),
        ops.SpecAugment(),
    ]
)


def clips_in(folder, batch_size, seconds):
    """Batches of `audio` and `lengths`. A longer clip is cut to `seconds`."""
    paths = sorted(str(path) for path in Path(folder).rglob("*") if path.suffix.lower() in SUFFIXES)
    return (
        ap.dataset.NumpySlicesDataset({"audio": paths}, shuffle=False)
        .map(ops.DecodeAudio(RATE))
        .padded_batch(batch_size, True, pad_info={"audio": ([round(seconds * RATE)], 0)}, lengths="audio")
    )


def write_stand_ins(folder):
    kinds = [("flac", 16000, 1, 1.9), ("wav", 8000, 1, 0.5), ("ogg", 44100, 2, 1.2), ("flac", 22050, 2, 0.01)]
    for i, (suffix, rate, channels, seconds) in enumerate(kinds):
        time = np.arange(int(rate * seconds)) / rate
        buzz = ((110 + 30 * i) * (time + np.sin(19 * time) / 400)) % 1 - 0.5
        F.write_audio(Path(folder, f"{i}.{suffix}"), np.tile(buzz * np.sin(7 * time), (channels, 1)), rate)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", nargs="?", help="such as LibriSpeech/dev-clean")
    parser.add_argument("--batch-size", type=int, default=4)
    parser.add_argument("--seconds", type=float, help="the padded length: 35, or 2 for the stand-ins")
    given = parser.parse_args()

    step = jax.jit(features.batch)
    with tempfile.TemporaryDirectory() as scratch:
        if given.folder is None:
            write_stand_ins(scratch)
        data = clips_in(
            given.folder or scratch, given.batch_size, given.seconds or (35 if given.folder else 2)
        )
        for number, (audio, lengths) in enumerate(data):
            out = step(audio=audio, lengths=lengths, key=ap.random.fold_in(0, number))
            frames = out["lengths"].tolist()
            print(f"{lengths.tolist()} samples -> {out['audio'].shape}, of which {frames} frames")


if __name__ == "__main__":
    main()
