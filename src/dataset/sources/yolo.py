"""Images with a text file each, whose lines are objects in fractions of the image's size."""

import math
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core import checks
from ..._core.files import PathLike
from ..._core.lines import bad_line, read_lines
from ...functional.stages.targets import has_area
from .. import arguments
from ..rows import Row
from ..samples import Samples
from .base import Indices, Source
from .image_files import ImageFiles
from .listing import image_endings
from .outlines import blank_masks, draw_polygon, on_fine_grid
from .packed import Strings
from .pairing import by_stem, check_partners, chosen

_CLASSES = "classes"
_OVERHANG = 0.5  # Objects may reach so far beyond the image. Anything further is in pixels, or no coordinate.


class YoloDataset(Source):
    """Rows of the named targets `image` (the file's bytes), `boxes` (x1, y1, x2, y2), `labels` and `valid`.

    A line is a class and then a box (its centre, width and height), a polygon, or a box and keypoints. They
    become pixels, and a polygon gives the box around it. An image without a label file has no objects; a
    label file without an image is an error. Photos are turned by their EXIF orientation. The other arguments
    are those of `ImageFolderDataset`.

    Args:
        images: The folder of the images.
        labels: The folder of the label files. By default, `images` with its last "images" changed to "labels"
            if that exists, and otherwise `images` itself. A `classes.txt` there names the classes.
        masks: Add `masks`, (N, H, W) uint8, from the polygons.
        keypoints: How many each line has, and whether each takes 2 numbers or, with a visibility, 3, such as
            `(17, 3)`. It adds `keypoints`, (N, K, 2), and `visibility`, (N, K).
        stems: The images to read, in order, as paths below `images` without their endings.
    """

    def __init__(
        self,
        images: PathLike,
        labels: PathLike | None = None,
        *,
        masks: bool = False,
        keypoints: Sequence[int] | None = None,
        stems: Iterable[str] | None = None,
        decode: bool = False,
        num_samples: int | None = None,
        num_parallel_workers: int | None = None,
        shuffle: bool | None = None,
        sampler: Indices | None = None,
        num_shards: int | None = None,
        shard_id: int | None = None,
        seed: int | None = None,
    ) -> None:
        root = arguments.folder("images", images)
        label_root = _label_folder(root) if labels is None else arguments.folder("labels", labels)
        pose = None if keypoints is None else checks.sequence("keypoints", keypoints, checks.count, (2,))
        if pose and (pose[1] not in (2, 3) or masks):
            raise ValueError(
                f"keypoints must be (count, 2) or (count, 3), and without masks, got {keypoints}"
            )
        photos, texts = by_stem(root, image_endings()), by_stem(label_root, (".txt",))
        if not photos:
            raise ValueError(f"images {root} holds no image")
        classes = (
            {} if _CLASSES in photos or _CLASSES not in texts else _classes(label_root / texts[_CLASSES])
        )
        texts = {
            stem: name for stem, name in texts.items() if stem in photos or stem.split("/")[-1] != _CLASSES
        }
        if not texts and labels is None and label_root == root:
            raise ValueError(
                f"there is no label file in {root}, nor a folder for them beside it; pass labels="
            )
        names = list(photos) if stems is None else chosen(stems, photos, root)
        if stems is None:
            check_partners(texts, texts, label_root, photos, f"image in {root}")
        samples = _Samples(
            ImageFiles(root, Strings(photos[name] for name in names), decode),
            str(label_root),
            Strings(texts.get(name, f"{name}.txt") for name in names),
            checks.flag("masks", masks),
            pose,
        )
        extra = ("masks",) if masks else ("keypoints", "visibility") if pose else ()
        order = num_samples, shuffle, sampler, num_shards, shard_id
        columns = ("image", "boxes", "labels", *extra, "valid")
        self._open(samples, columns, order, num_parallel_workers, seed, classes, targets=True)


class _Samples(Samples):
    def __init__(
        self, images: ImageFiles, root: str, names: Strings, masks: bool, pose: tuple[int, ...] | None
    ) -> None:
        self._images, self._root, self._names, self._masks, self._pose = images, root, names, masks, pose

    def __len__(self) -> int:
        return len(self._images)

    def read(self, index: int) -> Row:
        image, (height, width) = self._images.read_upright(index)
        objects, scale = self._objects(Path(self.files(index)[1])), np.array([width, height])
        corners = np.reshape([self._corners(numbers[1:]) for numbers in objects], (-1, 2, 2))
        boxes = (corners * scale).reshape(-1, 4).astype(np.float32)
        row = [image, boxes, np.array([numbers[0] for numbers in objects], np.int64)]
        if self._masks:
            row.append(masks := blank_masks(len(objects), (height, width)))
            for mask, numbers in zip(masks, objects, strict=True):
                draw_polygon(mask, on_fine_grid(np.reshape(numbers[1:], (-1, 2)) * scale))
        if self._pose:
            points = np.reshape([numbers[5:] for numbers in objects], (-1, *self._pose))
            seen = points[..., 2] if self._pose[1] == 3 else 2 * (points.any(-1) & (points >= 0).all(-1))
            row += [(points[..., :2] * scale).astype(np.float32), seen.astype(np.int32)]
        return *row, has_area(boxes)

    def describe(self, index: int) -> str:
        return self._images.path(index)

    def files(self, index: int) -> list[str]:
        return [self._images.path(index), os.path.join(self._root, self._names[index])]

    def _objects(self, path: Path) -> list[list[float]]:
        try:
            lines = [(number, line) for number, line in read_lines(path) if line.strip()]
        except FileNotFoundError:
            return []
        objects = []
        for number, line in lines:
            try:
                objects.append(list(map(float, line.split())))
            except ValueError:
                raise bad_line(
                    path, number, "it must hold numbers with decimal points, between spaces", line
                ) from None
            if problem := self._problem(objects[-1]):
                raise bad_line(path, number, problem, line)
        return objects

    def _problem(self, numbers: list[float]) -> str | None:
        label, *places = numbers
        if not (label.is_integer() and 0 <= label <= checks.INT32_MAX):
            return "the class must be a whole number from 0 up"
        is_polygon = not self._pose and len(places) >= 6 and len(places) % 2 == 0
        if self._pose:
            if len(places) != (wanted := 4 + math.prod(self._pose)):
                return f"keypoints={self._pose} needs {wanted} numbers after the class, not {len(places)}"
            points = np.reshape(places[4:], self._pose)
            if self._pose[1] == 3 and not np.isin(points[:, 2], (0, 1, 2)).all():
                return "a visibility must be 0, 1 or 2"
            places = (
                places[:4] + points[(points != -1).all(1), :2].ravel().tolist()
            )  # -1 marks a missing one.
        elif self._masks and not is_polygon:
            return "masks needs a polygon of three or more points after the class"
        elif len(places) != 4 and not is_polygon:
            return "after the class must come 4 numbers or a polygon; for poses, pass keypoints="
        if not all(-_OVERHANG <= place <= 1 + _OVERHANG for place in places):
            hint = "; for poses, pass keypoints=" if is_polygon else ""
            return f"coordinates must be fractions of the image's size{hint}"
        return "a box cannot have a negative side" if not is_polygon and min(places[2:4]) < 0 else None

    def _corners(self, places: list[float]) -> list[NDArray[Any]]:
        points = np.reshape(places[:4] if self._pose else places, (-1, 2))
        if len(points) > 2:
            return [points.min(0), points.max(0)]
        return [points[0] - points[1] / 2, points[0] + points[1] / 2]


def _label_folder(images: Path) -> Path:
    parts = list(images.parts)
    if places := [i for i, part in enumerate(parts) if part == "images"]:
        parts[places[-1]] = "labels"
    return Path(*parts) if Path(*parts).is_dir() else images


def _classes(path: Path) -> dict[str, int]:
    names = [line.strip() for _, line in read_lines(path) if line.strip()]
    return {name: label for label, name in enumerate(names)}
