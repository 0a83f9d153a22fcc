"""Hold a converted pipeline against its original: the pixels of one draw, and the statistics of many."""

import dataclasses
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

import arrayprep as ap

PHOTO = np.array(Image.open(Path(__file__).parents[2] / "examples/photos/everyday/coffee.jpg"))
# Odd sides show rounding, and unequal ones show a swap of the axes.
MEDIUM = np.array(Image.fromarray(PHOTO).resize((151, 112)))
SMALL = np.array(Image.fromarray(PHOTO).resize((61, 44)))
PUBLIC = {
    name: getattr(module, name) for module in (ap, ap.ops, ap.random, ap.targets) for name in module.__all__
}
DRAWS = 500
# Two samples of `DRAWS` from one distribution have cumulative shares this far apart once in 70,000 times.
FARTHEST = 0.154


def objects_in(image):
    height, width = image.shape[:2]
    shares = [[0.05, 0.1, 0.3, 0.5], [0.4, 0.3, 0.7, 0.9], [0.8, 0.05, 0.98, 0.2], [0.5, 0.5, 0.56, 0.62]]
    boxes = np.float32(shares) * np.float32([width, height, width, height])
    mask = np.zeros((height, width), np.uint8)
    for label, (left, top, right, bottom) in enumerate(boxes.astype(int), 1):
        mask[top:bottom, left:right] = label
    return {"image": image, "mask": mask, "boxes": boxes, "labels": np.arange(len(boxes))}


def fields_of(value):
    """All that a pipeline holds, without going through its `repr`."""
    if dataclasses.is_dataclass(value):
        return type(value), [fields_of(getattr(value, field.name)) for field in dataclasses.fields(value)]
    if isinstance(value, dict):
        return {name: fields_of(item) for name, item in value.items()}
    return list(map(fields_of, value)) if isinstance(value, list | tuple) else value


def convert(original, **options):
    """`ap.convert`, with a check that the result can be rebuilt from its `repr` and from a file."""
    ours = ap.convert(original, **options)
    with tempfile.TemporaryDirectory() as folder:
        ap.save(ours, Path(folder, "ours.json"))
        assert repr(ap.load(Path(folder, "ours.json"))) == repr(ours)
    assert fields_of(eval(repr(ours), {"__builtins__": {}}, PUBLIC)) == fields_of(ours)
    return ours


def assert_same(ours, theirs, *, within=1, share=1, level=1):
    """`share` of the values must lie `within` some levels, and masks must agree on as many pixels."""
    for name, expected in theirs.items():
        found = np.asarray(ours[name])
        assert found.shape == expected.shape, name
        errors = np.abs(found.astype(float) - expected)
        if name == "image":
            assert found.dtype == expected.dtype
            assert np.quantile(errors / level, share) <= within + 1e-2
        else:
            assert not errors.size or np.quantile(errors, share if name == "mask" else 1) <= 0.01, name


def features(result, level, channels_first):
    """Numbers that tell draws apart. Those of pixels are in levels of 255, and the others in pixels."""
    image = np.asarray(result["image"], float) / level
    image = np.moveaxis(image, 0, -1) if channels_first else np.atleast_3d(image)
    found = {"height": image.shape[0] * 10, "width": image.shape[1] * 10}
    for i, plane in enumerate(np.moveaxis(image, -1, 0)):
        found |= {f"mean {i}": plane.mean(), f"spread {i}": plane.std()}
    found["colour"] = np.ptp(image, axis=-1).mean()
    found["edges down"], found["edges across"] = (
        np.abs(np.diff(image, axis=axis)).mean() * 3 for axis in (0, 1)
    )
    for i, band in enumerate(np.array_split(image, 3)):
        found |= {f"cell {i} {j}": cell.mean() for j, cell in enumerate(np.array_split(band, 3, axis=1))}
    if "mask" in result:
        found |= {f"label {label}": 100 * np.mean(result["mask"] == label) for label in (0, 1, 2, 255)}
    if "boxes" in result:
        boxes = dict(zip(np.asarray(result["labels"]).tolist(), np.asarray(result["boxes"]), strict=True))
        for label in range(4):
            found |= {f"box {label} {i}": 3 * x for i, x in enumerate(boxes.get(label, [-9] * 4))}
    return found


def differing(ours, theirs, *, level=1, channels_first=False, slack=1):
    """The features whose distributions differ by a Kolmogorov-Smirnov test, given `slack` for rounding."""
    samples = [[features(draw(i), level, channels_first) for i in range(DRAWS)] for draw in (ours, theirs)]
    assert samples[0][0].keys() == samples[1][0].keys()
    gaps = {}
    for name in samples[0][0]:
        a, b = (np.sort([row[name] for row in rows]) for rows in samples)
        lead = max(
            (np.searchsorted(x, x, "right") - np.searchsorted(y, x + slack, "right")).max()
            for x, y in [(a, b), (b, a)]
        )
        if lead > FARTHEST * DRAWS:
            gaps[name] = round(lead / DRAWS, 2)
    return gaps


class Check:
    """One of their pipelines, and how closely ours must follow it."""

    def __init__(self, original, **options):
        self.original, self.options = original, options

    def __repr__(self):
        return " ".join(repr(self.original).split()).partition(" at 0x")[0][:120]


def checks(*items):
    return [item if isinstance(item, Check) else Check(item) for item in items]


def rules_used(originals):
    """The names of the transforms in some pipelines."""
    names = set()
    for original in originals:
        names.add(type(original).__name__)
        for holder in ("transforms", "ops", "policy"):
            members = getattr(original, holder, None)
            if isinstance(members, list):
                names |= rules_used(x for m in members for x in (m if isinstance(m, list) else [m]))
    return names
