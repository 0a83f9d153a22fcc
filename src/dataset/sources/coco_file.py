"""Read a COCO annotation file into flat arrays. The format is that of Lin et al. (2014), cocodataset.org."""

import json
from array import array
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .outlines import blank_masks, draw_polygon, draw_runs, on_fine_grid
from .packed import Packed, Strings

# The fields that are read from each annotation. Those without a default are required.
FIELDS = {
    "Detection": ("bbox", "category_id", "iscrowd"),
    "Stuff": ("segmentation", "iscrowd"),
    "Keypoint": ("keypoints", "num_keypoints"),
    "Panoptic": ("bbox", "category_id", "iscrowd", "area"),
    "Captioning": ("caption",),
}
MASKS = "masks"  # A further field, drawn from each segmentation.
_TAKEN = object()
_LARGEST_FLOAT32 = 3.4e38
_MOST_BITS_IN_COUNT = 40


class Annotations:
    """Each annotation is folded into arrays as soon as it is parsed, so they never all exist as objects.

    Attributes:
        file_names: Of the images, in the file's order.
        categories: The id and `isthing` for each name. Of two with one name, it holds the later.
    """

    def __init__(self, path: Path, root: Path, fields: Sequence[str], panoptic: bool) -> None:
        self._path, self._panoptic, self._names = path, panoptic, fields
        self.has_masks = MASKS in fields
        self._sign = "segments_info" if panoptic else fields[0]
        content = self._read()
        try:
            self.file_names = Strings(_file_name(image, root) for image in content["images"])
            self._sizes = np.array([_size(image) for image in content["images"]], np.int32)
            positions = {_id(image["id"]): i for i, image in enumerate(content["images"])}
            categories = [
                (c["name"], _whole(c["id"]), c.get("isthing", 0)) for c in content.get("categories") or ()
            ]
            self.categories = {name: (number, is_thing) for name, number, is_thing in categories}
        except (KeyError, TypeError, AttributeError, ValueError, OverflowError) as error:
            raise self._error(
                "each image needs id and file_name (or coco_url), and each category id and name: "
                f"{error!r:.200}"
            ) from None
        if len(positions) < len(self.file_names):
            raise self._error("two images have the same id")
        for image_id in self._slots:
            if image_id not in positions:
                raise self._error(f"an annotation has the image_id {image_id}, which is not among the images")
        self._check_categories({number for _, number, _ in categories})
        images = np.array([positions[i] for i in self._slots], np.int32)[np.asarray(self._owners)]
        del self._slots, self._owners
        self._order = np.argsort(images, kind="stable").astype(np.int32)
        self._starts = np.searchsorted(images[self._order], np.arange(len(positions) + 1))

    def of_image(self, index: int | None, size: tuple[int, int]) -> dict[str, NDArray[Any]]:
        """Each field, with a row for each of the image's annotations. `size` is that of its masks."""
        records = (
            self._order[:0] if index is None else self._order[self._starts[index] : self._starts[index + 1]]
        )
        return {
            name: field.draw(records, size) if name == MASKS else field.take(records)
            for name, field in self._fields.items()
        }

    def size_of(self, index: int) -> tuple[int, int] | None:
        height, width = self._sizes[index].tolist()
        return (height, width) if height > 0 < width else None

    def _read(self) -> dict[str, Any]:
        content = self._parse(self._take)
        listed = content.get("annotations")
        if listed is None and self._taken:
            raise self._error('its annotations are not under "annotations"')
        if not isinstance(listed, list | None):
            raise self._error(f'"annotations" must be a list, got {listed!r:.80}')
        listed = listed or []
        if listed.count(_TAKEN) < self._taken:
            # The parser does not say where an entry lies, and another list, say of predictions, looked alike.
            content = self._parse(None)
            listed = [self._take(e) if isinstance(e, dict) else e for e in content.get("annotations") or ()]
        for entry in listed:
            if entry is not _TAKEN:
                raise self._error(
                    f"an annotation lacks image_id or {self._sign}; is the task right? {entry!r:.200}"
                )
        return content

    def _parse(self, hook: Callable[[dict[str, Any]], Any] | None) -> dict[str, Any]:
        self._fields = {name: _KINDS.get(name, _Integers)() for name in self._names}
        self._slots: dict[str, int] = {}  # A number for each image_id, since the images may come later.
        self._owners, self._taken = array("q"), 0
        try:
            content = json.loads(self._path.read_bytes(), object_hook=hook)
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
            raise self._error(f"it is not JSON: {error}") from None
        if not isinstance(content, dict) or not content.get("images"):
            raise self._error('it has no list of "images"')
        return content

    def _take(self, entry: dict[str, Any]) -> Any:
        if self._sign not in entry or "image_id" not in entry:
            return entry
        slot = self._slots.setdefault(_id(entry["image_id"]), len(self._slots))
        name = self._sign
        try:
            for record in entry[name] if self._panoptic else (entry,):
                self._owners.append(slot)
                for column, field in self._fields.items():
                    name = "segmentation" if column == MASKS else column
                    field.append(record[name] if name in record else _default(name, record))
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            problem = "is missing" if error.args == (name,) else f"is malformed ({error})"
            raise self._error(f"{name} {problem} in the annotation {entry!r:.200}") from None
        self._taken += 1
        return _TAKEN

    def _check_categories(self, listed: set[int]) -> None:
        if listed and "category_id" in self._fields:
            used = np.unique(np.asarray(self._fields["category_id"].values)).tolist()
            if unknown := set(used) - listed:
                raise self._error(f"an annotation has the category_id {min(unknown)}, which is not listed")

    def _error(self, problem: str) -> ValueError:
        return ValueError(f"annotation_file {self._path}: {problem}")


class _Integers:
    def __init__(self) -> None:
        self.values = array("I")

    def append(self, value: Any) -> None:
        self.values.append(_whole(value))

    def take(self, records: NDArray[np.int32]) -> NDArray[Any]:
        return np.frombuffer(self.values, np.uint32)[records, None]


class _Areas(_Integers):
    def append(self, value: Any) -> None:
        self.values.append(int(value))


class _Boxes:
    def __init__(self) -> None:
        self._values = array("f")

    def append(self, box: Any) -> None:
        numbers = list(map(float, box)) if isinstance(box, list) else []  # Converters from CSV leave strings.
        if len(numbers) != 4 or not sum(map(abs, numbers)) < _LARGEST_FLOAT32:
            raise ValueError("it needs a finite x, y, width and height")
        self._values.extend(numbers)

    def take(self, records: NDArray[np.int32]) -> NDArray[Any]:
        return np.frombuffer(self._values, np.float32).reshape(-1, 4)[records]


class _Keypoints:
    """Categories may differ in their number of points. Missing ones are zeros, as unlabelled ones are."""

    def __init__(self) -> None:
        self._points, self._width = Packed("f"), 0

    def append(self, points: Any) -> None:
        if len(points) % 3:
            raise ValueError("it needs x, y and visibility for each point")
        self._points.append(points)
        self._width = max(self._width, len(points))

    def take(self, records: NDArray[np.int32]) -> NDArray[Any]:
        return _padded([self._points[i] for i in records.tolist()], self._width, 0)


class _Outlines:
    """A row for each polygon, or one that holds the run lengths of a mask."""

    def __init__(self) -> None:
        self._rows, self._ends = Packed("f"), array("q", [0])

    def append(self, segmentation: Any) -> None:
        if isinstance(segmentation, dict):
            counts = segmentation["counts"]
            segmentation = [_run_lengths(counts) if isinstance(counts, str) else counts]
        for row in segmentation:
            self._rows.append(row)
        self._ends.append(len(self._rows))

    def take(self, records: NDArray[np.int32]) -> NDArray[Any]:
        rows = [self._rows[row] for i in records.tolist() for row in range(self._ends[i], self._ends[i + 1])]
        return _padded(rows, max(map(len, rows), default=0), -1)


class _Masks:
    """For each object, its polygons; or one row of the height, the width and the run lengths."""

    def __init__(self) -> None:
        self._rows, self._ends, self._has_runs = Packed("i"), array("q", [0]), bytearray()

    def append(self, segmentation: Any) -> None:
        if has_runs := isinstance(segmentation, dict):
            counts, (height, width) = segmentation["counts"], segmentation["size"]
            runs = _run_lengths(counts) if isinstance(counts, str) else counts
            self._rows.append(map(_whole, [height, width, *runs]))
        else:
            for polygon in map(on_fine_grid, segmentation):
                if polygon.ndim != 1 or len(polygon) % 2:
                    raise ValueError("it needs a list of polygons, each with an x and a y for each corner")
                self._rows.append(array("i", polygon.tobytes()))
        self._ends.append(len(self._rows))
        self._has_runs.append(has_runs)

    def draw(self, records: NDArray[np.int32], size: tuple[int, int]) -> NDArray[np.uint8]:
        masks = blank_masks(len(records), size)
        for mask, record in zip(masks, records.tolist(), strict=True):
            for row in (np.asarray(self._rows[i]) for i in range(self._ends[record], self._ends[record + 1])):
                if not self._has_runs[record]:
                    draw_polygon(mask, row.reshape(-1, 2))
                elif (stated := tuple(row[:2].tolist())) == size:
                    draw_runs(mask, row[2:])
                else:
                    raise ValueError(f"a mask has the size {stated}, but the image {size}")
        return masks


class _Captions:
    def __init__(self) -> None:
        self._captions = Strings()

    def append(self, caption: Any) -> None:
        if not isinstance(caption, str):
            raise TypeError("it must be a string")
        self._captions.append(caption)

    def take(self, records: NDArray[np.int32]) -> NDArray[Any]:
        return np.array([self._captions[i] for i in records.tolist()], str)[:, None]


_KINDS: dict[str, Any] = {
    "area": _Areas,
    "bbox": _Boxes,
    "keypoints": _Keypoints,
    "segmentation": _Outlines,
    "caption": _Captions,
    MASKS: _Masks,
}


def _file_name(image: dict[str, Any], root: Path) -> str:
    if "file_name" in image or "coco_url" not in image:
        return str(image["file_name"].replace("\\", "/"))
    # LVIS gives only an address, which ends in one of COCO's folders and the file.
    folder, name = f"/{image['coco_url']}".split("/")[-2:]
    return f"{folder}/{name}" if folder and (root / folder).is_dir() else name


def _size(image: dict[str, Any]) -> NDArray[np.int32]:
    try:
        return np.array([int(float(image["height"])), int(float(image["width"]))], np.int32)
    except (KeyError, TypeError, ValueError, OverflowError):  # Nothing depends on it but a check.
        return np.zeros(2, np.int32)


def _id(value: Any) -> str:
    """Tools write the same id as 7, "7" and, after a trip through a table, 7.0."""
    return str(int(value) if type(value) is float and value.is_integer() else value)


def _whole(value: Any) -> int:
    if type(value) is float and not value.is_integer():
        raise ValueError(f"{value} is not a whole number")
    return int(value)


def _default(name: str, record: dict[str, Any]) -> Any:
    """For the fields that labelling tools often leave out."""
    if name == "num_keypoints":
        return sum(visibility > 0 for visibility in record["keypoints"][2::3])
    return {"iscrowd": 0}[name]


def _padded(rows: list[Any], width: int, value: float) -> NDArray[np.float32]:
    table = np.full((len(rows), width), value, np.float32)
    for target, row in zip(table, rows, strict=True):
        target[: len(row)] = row
    return table


def _run_lengths(text: str) -> list[int]:
    """From the fourth on, a compressed count is the difference from the one two places before it."""
    counts: list[int] = []
    for number in _signed_numbers(text):
        counts.append(number + counts[-2] if len(counts) > 2 else number)
    return counts


def _signed_numbers(text: str) -> Iterator[int]:
    """Each character, counted from "0", holds five bits, lowest first, and a sixth that says more follow."""
    number = bits = 0
    for character in text.encode("ascii"):
        more, digit = divmod(character - ord("0"), 32)
        if more not in (0, 1) or bits > _MOST_BITS_IN_COUNT:
            raise ValueError("its counts are not compressed run lengths")
        number, bits = number | digit << bits, bits + 5
        if not more:
            yield number - (1 << bits) if digit >= 16 else number
            number = bits = 0
    if bits:
        raise ValueError("its counts are cut short")
