"""Find the files of a source."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..._core import checks
from ..._core.files import PathLike, as_path

Patterns = PathLike | Sequence[PathLike]

IMAGE_EXTENSIONS = (
    ".jpg",
    ".jpeg",
    ".jpe",
    ".jfif",
    ".png",
    ".webp",
    ".avif",
    ".bmp",
    ".gif",
    ".tif",
    ".tiff",
    ".ppm",
    ".pgm",
    ".pbm",
)
# Photos that `Decode` cannot read. They are listed, to fail loudly rather than go missing.
_OTHER_PHOTO_EXTENSIONS = (".heic", ".heif", ".jxl")
# As classes, these would shift the labels of the real ones.
_SYSTEM_FOLDERS = (
    "__MACOSX",
    "__pycache__",
    "@eaDir",
    "#recycle",
    "$RECYCLE.BIN",
    "System Volume Information",
    "lost+found",
)


def image_endings(extensions: Sequence[str] | None = None) -> tuple[str, ...]:
    if extensions is None:
        return IMAGE_EXTENSIONS + _OTHER_PHOTO_EXTENSIONS
    return tuple(
        f".{e.lower().lstrip('.')}" for e in checks.one_or_more("extensions", extensions, checks.text)
    )


def files_below(
    folder: Path, endings: tuple[str, ...], name: str = "", ancestors: tuple[Path, ...] = ()
) -> Iterator[str]:
    """The files at any depth, in no order, as paths in which `name` stands for the folder."""
    real = folder.resolve()
    if real in ancestors:  # A link that leads back up.
        return
    prefix = name and name + os.sep
    for entry in visible(folder):
        if entry.is_dir():
            yield from files_below(Path(entry.path), endings, prefix + entry.name, (*ancestors, real))
        elif entry.name.lower().endswith(endings):
            yield prefix + entry.name


def visible(folder: Path) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return [e for e in entries if not e.name.startswith(".") and e.name not in _SYSTEM_FOLDERS]


def matching(argument: str, patterns: Patterns) -> list[Path]:
    """The files of one or more paths or patterns, sorted. Each pattern must match one."""
    found = checks.one_or_more(argument, patterns, _matches)
    return sorted((path for matches in found for path in matches), key=str)


def _matches(argument: str, pattern: PathLike) -> list[Path]:
    path = as_path(argument, pattern).expanduser()
    matches = [path] if path.is_file() else map(Path, glob.glob(str(path), recursive=True))
    if files := [match.absolute() for match in matches if match.is_file()]:
        return files
    if (span := re.search(r"\{(\d+)\.\.(\d+)\}", str(path))) and int(span[1]) <= int(span[2]):
        before, after = str(path)[: span.start()], str(path)[span.end() :]
        numbers = (str(number).zfill(len(span[1])) for number in range(int(span[1]), int(span[2]) + 1))
        return [file for number in numbers for file in _matches(argument, before + number + after)]
    hint = "; it is a folder, so add a pattern for the files in it" if path.is_dir() else ""
    raise ValueError(f"{argument} {path} matches no file{hint}")
