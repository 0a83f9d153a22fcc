"""Images with annotations in the COCO format."""

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core import checks
from ..._core.files import PathLike, as_path
from ...functional import convert_boxes
from ...functional.stages.targets import has_area
from .. import arguments
from ..rows import Row
from ..samples import Samples
from .base import Indices, Source
from .coco_file import FIELDS, MASKS, Annotations
from .image_files import ImageFiles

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
        masks: Add `masks`, (N, H, W) uint8, from the polygons and run lengths.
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
        sampler: Indices | None = None,
        num_shards: int | None = None,
        shard_id: int | None = None,
        *,
        extra_metadata: bool = False,
        targets: bool = False,
        masks: bool = False,
        seed: int | None = None,
    ) -> None:
        root = arguments.folder("dataset_dir", dataset_dir)
        tasks = _TARGET_FIELDS if checks.flag("targets", targets) else FIELDS
        if checks.text("task", task) not in tasks:
            raise ValueError(f"task must be one of {', '.join(tasks)} with targets={targets}, got {task!r}")
        if checks.flag("masks", masks) and task in ("Panoptic", "Captioning"):
            raise ValueError(f"masks needs polygons or run lengths, which the task {task} does not have")
        path = as_path("annotation_file", annotation_file).expanduser()
        if not path.is_file():
            raise ValueError(f"annotation_file {path} is not a file")
        annotations = Annotations(path, root, (*tasks[task], *[MASKS] * masks), panoptic=task == "Panoptic")
        images = ImageFiles(root, annotations.file_names, decode)
        samples = _Samples(images, annotations, targets, checks.flag("extra_metadata", extra_metadata))
        order = num_samples, shuffle, sampler, num_shards, shard_id
        classes = {
            name: list(ids[: 1 + (task == "Panoptic")]) for name, ids in annotations.categories.items()
        }
        columns = ("image", *samples.columns_of(None, (0, 0)))
        self._open(samples, columns, order, num_parallel_workers, seed, classes, targets)


class _Samples(Samples):
    def __init__(self, images: ImageFiles, annotations: Annotations, targets: bool, named: bool) -> None:
        self._images, self._annotations, self._targets, self._named = images, annotations, targets, named

    def __len__(self) -> int:
        return len(self._images)

    def read(self, index: int) -> Row:
        size = self._annotations.size_of(index)
        if not self._annotations.has_masks:
            return self._images.read(index, size), *self.columns_of(index, (0, 0)).values()
        image = self._images.read(index, size, "each of its masks")
        return image, *self.columns_of(index, size or self._images.stored_size(index)).values()

    def describe(self, index: int) -> str:
        return self._images.path(index)

    def files(self, index: int) -> list[str]:
        return [self._images.path(index)]

    def columns_of(self, index: int | None, size: tuple[int, int]) -> dict[str, NDArray[Any]]:
        """For None, those of an image without objects."""
        columns = self._annotations.of_image(index, size)
        if "caption" in columns:
            columns = {"captions": columns["caption"]}
        if self._targets:
            columns = _as_targets(columns)
        if self._named:
            columns["_meta-filename"] = np.array(os.path.splitext(self._images.names[index or 0])[0])
        return columns


def _as_targets(fields: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    boxes = convert_boxes(fields.pop("bbox"), "xywh", "xyxy")
    targets = {"boxes": boxes, "labels": fields.pop("category_id")[:, 0].astype(np.int64)}
    if MASKS in fields:
        targets[MASKS] = fields.pop(MASKS)
    if (flat := fields.pop("keypoints", None)) is not None:
        points = flat.reshape(len(flat), flat.shape[1] // 3, 3)
        targets |= {"keypoints": points[..., :2].copy(), "visibility": points[..., 2].astype(np.int32)}
    targets |= {name: column[:, 0].astype(np.int32) for name, column in fields.items()}
    return targets | {"valid": has_area(boxes)}
