"""Images with annotations in the COCO format."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core import checks
from .._core.files import PathLike, as_path
from ..functional import convert_boxes
from ..functional.stages.targets import has_area
from . import arguments
from .base import Settings, Source
from .coco_file import FIELDS, Annotations
from .image_files import ImageFiles
from .rows import Row
from .sampling import Indexed, Sampler
from .seeds import seed_key

_TARGET_FIELDS = {
    "Detection": FIELDS["Detection"],
    "Panoptic": FIELDS["Panoptic"],
    "Keypoint": ("keypoints", *FIELDS["Detection"]),
}


class CocoDataset(Source):
    """A row for each image in a COCO file, with or without objects: `image`, then the task's columns.

    | `task` | Columns, for N annotations |
    |---|---|
    | Detection | `bbox` (N, 4) as x, y, width, height; `category_id` and `iscrowd` (N, 1) |
    | Panoptic | Those, and `area` (N, 1), for N segments |
    | Stuff | `segmentation`, a row for each polygon or mask's run lengths, padded with -1; `iscrowd` (N, 1) |
    | Keypoint | `keypoints` (N, 3K) as x, y, visibility; `num_keypoints` (N, 1) |
    | Captioning | `captions` (N, 1) |

    The other arguments are those of `ImageFolderDataset`.

    Args:
        dataset_dir: The folder to which the file names are relative.
        annotation_file: The JSON file.
        extra_metadata: Add the column `_meta-filename`, the file's name without its ending.
        targets: Give the columns as ops take them by name: `boxes` as x1, y1, x2, y2, and `labels`,
            `iscrowd`, `area` and `valid` as vectors. Keypoint adds `keypoints` (N, K, 2) and `visibility`.
    """

    def __init__(
        self,
        dataset_dir: PathLike,
        annotation_file: PathLike,
        task: str = "Detection",
        num_samples: int | None = None,
        num_parallel_workers: int | None = None,
        shuffle: bool | None = None,
        decode: bool = False,
        sampler: Iterable[int] | None = None,
        num_shards: int | None = None,
        shard_id: int | None = None,
        *,
        extra_metadata: bool = False,
        targets: bool = False,
        seed: int | None = None,
    ) -> None:
        root, key = arguments.folder("dataset_dir", dataset_dir), seed_key(seed)
        tasks = _TARGET_FIELDS if checks.flag("targets", targets) else FIELDS
        if checks.text("task", task) not in tasks:
            raise ValueError(f"task must be one of {', '.join(tasks)} with targets={targets}, got {task!r}")
        path = as_path("annotation_file", annotation_file).expanduser()
        if not path.is_file():
            raise ValueError(f"annotation_file {path} is not a file")
        annotations = Annotations(path, root, tasks[task], panoptic=task == "Panoptic")
        images = ImageFiles(root, annotations.file_names, decode)
        samples = _Samples(images, annotations, targets, checks.flag("extra_metadata", extra_metadata))
        order = Sampler(len(samples), num_samples, shuffle, sampler, num_shards, shard_id, key)
        classes = {
            name: list(ids[: 1 + (task == "Panoptic")]) for name, ids in annotations.categories.items()
        }
        settings = Settings(key, arguments.worker_count(num_parallel_workers), classes, targets=targets)
        super().__init__(Indexed(samples, ("image", *samples.columns_of(0)), order), settings)


class _Samples:
    def __init__(self, images: ImageFiles, annotations: Annotations, targets: bool, named: bool) -> None:
        self._images, self._annotations, self._targets, self._named = images, annotations, targets, named

    def __len__(self) -> int:
        return len(self._images)

    def read(self, index: int) -> Row:
        return self._images.read(index, self._annotations.size_of(index)), *self.columns_of(index).values()

    def describe(self, index: int) -> str:
        return self._images.path(index)

    def columns_of(self, index: int) -> dict[str, NDArray[Any]]:
        columns = self._annotations.of_image(index)
        if "caption" in columns:
            columns = {"captions": columns["caption"]}
        if self._targets:
            columns = _as_targets(columns)
        if self._named:
            columns["_meta-filename"] = np.array(os.path.splitext(self._images.names[index])[0])
        return columns


def _as_targets(fields: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    boxes = convert_boxes(fields.pop("bbox"), "xywh", "xyxy")
    targets = {"boxes": boxes, "labels": fields.pop("category_id")[:, 0].astype(np.int64)}
    if (flat := fields.pop("keypoints", None)) is not None:
        points = flat.reshape(len(flat), flat.shape[1] // 3, 3)
        targets |= {"keypoints": points[..., :2].copy(), "visibility": points[..., 2].astype(np.int32)}
    targets |= {name: column[:, 0].astype(np.int32) for name, column in fields.items()}
    return targets | {"valid": has_area(boxes)}
