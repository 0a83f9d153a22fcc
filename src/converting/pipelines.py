"""`convert`: find out whose pipeline this is, translate it, and report what stands in the way."""

import json
import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .. import ops
from .._core import checks
from .._core.dtypes import DTypeLike, parse_dtype
from .._core.extras import require
from . import albumentations, huggingface, timm, torchvision
from .rules import Foreign
from .translation import Pixels, Translation

LIBRARIES = (torchvision.LIBRARY, timm.LIBRARY, albumentations.LIBRARY, huggingface.LIBRARY)

_READERS = {
    "torchvision": torchvision.describe,
    "torch": torchvision.describe,
    "timm": timm.describe,
    "albumentations": albumentations.describe,
    "transformers": huggingface.describe,
}


def convert(pipeline: Any, *, dtype: DTypeLike = "uint8", approximate: bool = False) -> ops.Compose:
    """Another library's image pipeline as ours, with the same distribution of results.

    The result takes (H, W, C) images and our named targets, and gives the layout and dtype that the original
    gives. Its `repr` is the code that builds it.

    Args:
        pipeline: A transform of torchvision, timm or Albumentations 2.0; a Hugging Face image processor;
            or, as a dict or a path, what `albumentations.save` wrote or a `preprocessor_config.json`.
        dtype: That of the images that it will get: "uint8", or "float32" for values from 0 to 1.
        approximate: Where our nearest op differs from theirs, take it and warn, rather than refuse.

    Raises:
        ValueError: Naming every transform and setting that cannot be translated faithfully.

    >>> ap.convert({"image_processor_type": "ViTImageProcessor", "size": 384})
    Compose([
        Resize(size=(384, 384), antialias=True),
        Normalize(mean=(127.5, 127.5, 127.5), std=(127.5, 127.5, 127.5)),
        HWC2CHW(add_channel=True),
    ])
    """
    pixels = Pixels(parse_dtype("dtype", dtype, frozenset({"uint8", "float32"})))
    checks.flag("approximate", approximate)
    try:
        source = _outermost(pipeline)
        if source.library in (torchvision.LIBRARY, timm.LIBRARY):
            pixels = torchvision.first_pixels(source, _describe, pixels)
        translation = Translation(_describe, pixels)
        result = translation.pipeline(source)
    except (OverflowError, RecursionError) as error:
        raise ValueError(f"cannot convert this pipeline: {error}") from None
    findings = translation.findings
    if any(not (approximate and finding.near) for finding in findings):
        lines = [f"\n  {finding.text}{' (*)' * finding.near}" for finding in findings]
        hint = "\n(*) approximate=True accepts this." * any(finding.near for finding in findings)
        raise ValueError(f"cannot convert this pipeline faithfully:{''.join(lines)}{hint}")
    if findings:
        lines = [f"\n  {finding.text}" for finding in findings]
        warnings.warn(f"this conversion is approximate:{''.join(lines)}", stacklevel=2)
    return result


def _outermost(pipeline: Any) -> Foreign:
    if isinstance(pipeline, str | os.PathLike):
        path = Path(pipeline)
        path = path / "preprocessor_config.json" if path.is_dir() else path
        return _from_settings(_read(path), path)
    if isinstance(pipeline, Mapping):
        return _from_settings(pipeline, None)
    if not callable(pipeline):
        advice = "; convert each of its parts" if isinstance(pipeline, list | tuple) else ""
        raise TypeError(f"pipeline must be a transform, a dict or a path, got {pipeline!r:.80}{advice}")
    return _describe(pipeline)


def _from_settings(settings: Mapping[str, Any], path: Path | None) -> Foreign:
    if "transform" in settings or albumentations.NAME in settings:
        return albumentations.describe_saved(settings)
    beside = path and path.with_name("config.json")
    model = _read(beside).get("model_type") if beside and beside.is_file() else None
    return huggingface.describe_settings(settings, model)


def _describe(item: Any) -> Foreign:
    """A subclass of theirs may do anything, so the class itself must be the library's."""
    if isinstance(item, Mapping):
        return albumentations.describe_entry(item)
    if reader := _READERS.get(type(item).__module__.partition(".")[0]):
        return reader(item)
    return Foreign(None, getattr(item, "__name__", type(item).__name__), {})


def _read(path: Path) -> Mapping[str, Any]:
    content = path.read_bytes()
    try:
        settings = json.loads(content)
    except ValueError as error:
        # Albumentations writes either format under any name.
        if path.suffix.lower() == ".json" and content.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{"):
            raise ValueError(f"{path} is not valid JSON: {error}") from None
        yaml = require("yaml", "yaml")
        try:
            settings = yaml.safe_load(content)
        except yaml.YAMLError as error:
            raise ValueError(f"{path} is neither JSON nor plain YAML: {error}") from None
    if not isinstance(settings, Mapping):
        raise ValueError(f"{path} holds neither a saved pipeline nor the settings of an image processor")
    return settings
