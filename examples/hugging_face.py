"""Use a Hugging Face `Dataset` as a source, and then read its Parquet file without that library."""

import tempfile
from pathlib import Path

import datasets
import numpy as np

from arrayprep import dataset, functional as F, ops

PHOTOS = sorted(Path(__file__).with_name("photos").glob("*/*.jpg"))
TRAIN = [ops.Decode(), ops.RandomResizedCrop(64), ops.ToTensor()]


def made_up(folder):
    """It stands in for `datasets.load_dataset(...)`."""
    F.write_audio(folder / "tone.wav", np.sin(np.arange(800) / 5) / 2, 8000)
    columns = {
        "image": [{"bytes": path.read_bytes(), "path": path.name} for path in PHOTOS],
        "label": [path.parent.name for path in PHOTOS],
        "audio": [{"bytes": (folder / "tone.wav").read_bytes(), "path": "tone.wav"}] * len(PHOTOS),
    }
    rows = datasets.Dataset.from_dict(columns).class_encode_column("label")
    return rows.cast_column("image", datasets.Image()).cast_column("audio", datasets.Audio())


def show(source):
    for images, labels in source.map(TRAIN).batch(5):
        print(images.shape, sorted(labels.tolist()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = made_up(folder)

        # Left as bytes, a JPEG is decoded by our threads, and only as far as its crop needs.
        encoded = rows.select_columns(["image", "label"]).cast_column("image", datasets.Image(decode=False))
        source = dataset.GeneratorDataset(encoded, ["image", "label"], shuffle=True)
        show(source.map(lambda image: np.frombuffer(image["bytes"], np.uint8)))

        rows.to_parquet(folder / "train.parquet")
        table = dataset.TableDataset(folder / "train.parquet")
        show(table.project(["image", "label"]))
        [[clip, rate]] = table.project("audio").map(F.read_audio, "audio", ["clip", "rate"]).take(1)
        print(table.get_class_indexing(), clip.shape, rate)
