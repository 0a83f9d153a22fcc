"""The file around a pipeline's description."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from .._core import checks, limits
from .._core.files import PathLike, as_path, replacing
from .reading import read
from .writing import write

_FORMAT, _VERSION = "arrayprep pipeline", 1
_LINE_WIDTH = 100


def save(pipeline: Callable[..., Any] | Sequence[Callable[..., Any]], path: PathLike) -> None:
    """Write an op, or a list of them, as JSON, with its arrays and vocabularies. A failure leaves no file.

    Seeds are saved, but not how far an op has drawn: a loaded op starts again from its seed.

    >>> ap.save(ops.Compose([ops.PadEnd([3]), ops.TypeCast("float32")]), "steps.json")
    >>> ap.load("steps.json")([1, 2])
    array([1., 2., 0.], dtype=float32)
    """
    if not _is_pipeline(pipeline):
        raise TypeError(f"save takes an op or a list of ops, and then the path, got {pipeline!r:.80}")
    target = as_path("path", path)
    text = _laid_out({"format": _FORMAT, "version": _VERSION, "pipeline": write(pipeline)}, "")
    with replacing(target) as file:
        # Half a surrogate pair has no UTF-8, and its escape happens to be JSON's.
        file.write(f"{text}\n".encode("utf-8", "backslashreplace"))


def load(path: PathLike) -> Any:
    """Build the pipeline that `save` wrote. Any fault in the file is a `ValueError` that names it.

    It builds only this library's ops, through their usual checks, and what `saveable` has registered.
    """
    source = as_path("path", path)
    data = source.read_bytes()
    try:
        content = json.loads(data, object_pairs_hook=_without_repeats)
        if not isinstance(content, dict) or content.get("format") != _FORMAT or "pipeline" not in content:
            raise ValueError("it was not written by arrayprep.save")
        version = content.get("version")
        if not checks.is_integer(version) or version != _VERSION:
            raise ValueError(f"its version is {version!r:.20}, and this arrayprep reads version {_VERSION}")
        with limits.loading():
            pipeline = read(content["pipeline"])
        if not _is_pipeline(pipeline):
            raise ValueError(f"it holds no op, but {pipeline!r:.80}")
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise ValueError(f"cannot load {source}: it is not JSON: {error}") from None
    except RecursionError:
        raise ValueError(f"cannot load {source}: it is nested too deeply") from None
    except (TypeError, ValueError, ArithmeticError, AttributeError, LookupError) as error:
        raise ValueError(f"cannot load {source}: {error}") from error
    return pipeline


def _is_pipeline(value: Any) -> bool:
    steps = value if isinstance(value, list | tuple) else [value]
    return bool(steps) and all(callable(step) and not isinstance(step, type) for step in steps)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A reader would see the first of two equal keys, and the program the last."""
    entry: dict[str, Any] = {}
    for key, value in pairs:
        if key in entry:
            raise ValueError(f"the key {key!r:.80} occurs twice in one entry")
        entry[key] = value
    return entry


def _laid_out(value: Any, margin: str) -> str:
    """JSON in which whatever is short, or a list of numbers, stays on one line."""
    line = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, list | dict) or len(margin + line) <= _LINE_WIDTH:
        return line
    deeper = margin + "  "
    if isinstance(value, dict):
        entries = [f"{_laid_out(key, '')}: {_laid_out(item, deeper)}" for key, item in value.items()]
    elif all(isinstance(item, int | float) for item in value):
        return line
    else:
        entries = [_laid_out(item, deeper) for item in value]
    return f"{line[0]}\n{deeper}" + f",\n{deeper}".join(entries) + f"\n{margin}{line[-1]}"
