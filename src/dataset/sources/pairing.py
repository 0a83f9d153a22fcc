"""Match each image with the file of its annotations, by their paths without the endings."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..._core import checks
from .listing import files_below

_MOST_NAMED = 3


def by_stem(folder: Path, endings: tuple[str, ...], suffix: str = "", unless: str = "") -> dict[str, str]:
    """The files whose stems end in `suffix`, but not in `unless`, by their stems without it."""
    found: dict[str, str] = {}
    for name in sorted(files_below(folder, endings)):
        stem = os.path.splitext(name)[0].replace(os.sep, "/")
        if not stem.endswith(suffix) or (unless and stem.endswith(unless)):
            continue
        if (other := found.setdefault(stem.removesuffix(suffix), name)) != name:
            raise ValueError(f"{folder / other} and {name} have the same stem, so neither can be paired")
    return found


def chosen(stems: Iterable[str], images: dict[str, str], folder: Path) -> list[str]:
    given = stems if isinstance(stems, str) or not isinstance(stems, Iterable) else list(stems)
    names = checks.sequence("stems", given, checks.text)
    if missing := [stem for stem in names if stem not in images]:
        raise ValueError(f"stems names {_some(missing)}, but {folder} has no such image")
    return list(names)


def check_partners(
    stems: Iterable[str], own: dict[str, str], folder: Path, partners: dict[str, str], lack: str
) -> None:
    if lonely := [str(folder / own[stem]) for stem in stems if stem not in partners]:
        raise ValueError(
            f"there is no {lack} for {_some(lonely)}. To read only some of the files, pass stems="
        )


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
