"""A few samples, in each format that a source reads. Sample `n` is an image full of `n`."""

import io
import json
import struct
import tarfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from harness.images import encoded

COUNT = 23
LENGTHS = [1 + n * 7 % 12 for n in range(COUNT)]
LABELS = [int(n >= 18) for n in range(COUNT)]


def picture(n, shape=(6, 8, 3)):
    return encoded(np.full(shape, n, np.uint8), "PNG")


def write(path, contents):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return path


def write_tar(path, members, mode="w", **options):
    with tarfile.open(path, mode, **options) as archive:
        for name, contents in members:
            member = tarfile.TarInfo(name)
            member.size = len(contents)
            archive.addfile(member, io.BytesIO(contents))
    return path


def json_lines(entries):
    return "".join(json.dumps(entry) + "\n" for entry in entries)


def idx(values):
    return struct.pack(f">4B{values.ndim}I", 0, 0, 8, values.ndim, *values.shape) + values.tobytes()


def write_all(root, shown=int):
    """`shown` gives the number that a sample holds."""
    every = range(COUNT)
    names = [f"images/{LABELS[n]}/{n:02}.png" for n in every]
    for n, name in enumerate(names):
        write(root / name, picture(shown(n)))
        write(root / name.replace("images", "masks"), picture(n, (6, 8)))
        write(root / name.replace("images", "labels").replace("png", "txt"), "1 .5 .5 .5 .5\n" * (n % 3))
    rows = [{"image": names[n], "label": LABELS[n]} for n in every]
    for ending, delimiter in ("csv", ","), ("tsv", "\t"):
        lines = [("image", "label"), *zip(names, map(str, LABELS), strict=True)]
        write(root / f"table.{ending}", "\n".join(map(delimiter.join, lines)))
    write(root / "table.jsonl", json_lines(rows))
    write(root / "lines.txt", "\n".join(str(shown(n)) for n in every))
    for number, part in enumerate([every[:3], every[3:19], every[19:]]):
        embedded = [{"image": {"bytes": picture(shown(n)), "path": None}, "label": LABELS[n]} for n in part]
        pq.write_table(pa.Table.from_pylist(embedded), root / f"{number}.parquet", row_group_size=3)
        members = [[(f"{n}.png", picture(shown(n))), (f"{n}.cls", b"%d" % LABELS[n])] for n in part]
        write_tar(root / f"{number}.tar", [member for pair in members for member in pair])
    shape = {"bbox": [1, 1, 4, 3], "category_id": 1, "segmentation": [[1, 1, 5, 1, 5, 4]]}
    coco = {
        "images": [{"id": n, "file_name": names[n], "height": 6, "width": 8} for n in every],
        "annotations": [{"image_id": n} | shape for n in every for _ in range(n % 3)],
    }
    write(root / "coco.json", json.dumps(coco))
    listed = [
        {"source": row["image"], "usage": "train", "annotation": [{"name": str(row["label"])}]}
        for row in rows
    ]
    write(root / "list.manifest", json_lines(listed))
    write(root / "data_batch_1.bin", b"".join(bytes([LABELS[n]] + [n] * 3072) for n in every))
    write(root / "train.bin", b"".join(bytes([0, LABELS[n]] + [n] * 3072) for n in every))
    write(root / "train-images-idx3-ubyte", idx(np.uint8(every).repeat(784).reshape(-1, 28, 28)))
    write(root / "train-labels-idx1-ubyte", idx(np.uint8(LABELS)))
    return root
