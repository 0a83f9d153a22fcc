"""Where in a tar file the members of each sample lie."""

import posixpath
import tarfile
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._core.files import replacing
from ..caching.fingerprints import file_stamp, fingerprint

HEADER_BYTES = tarfile.BLOCKSIZE

_FORMAT = 1
_COMPRESSED = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")


class Index(NamedTuple):
    """
    Attributes:
        keys: Each sample's path without its ending, as UTF-8.
        members: For each sample and ending: the offset of the data, or 0; its size; and its header's CRC-32.
    """

    keys: NDArray[np.bytes_]
    endings: NDArray[np.str_]
    members: NDArray[np.int64]

    def key(self, position: int) -> str:
        return str(self.keys[position], "utf-8", "replace")

    def holding_any(self, endings: set[str]) -> "Index":
        kept = self.members[:, np.isin(self.endings, list(endings)), 0].any(axis=1)
        return Index(self.keys[kept], self.endings, self.members[kept])


def index_of(path: Path, folder: Path | None) -> Index:
    if folder is None:
        return _scanned(path)
    saved = folder / f"{path.name:.100}.v{_FORMAT}-{fingerprint((str(path), file_stamp(path)))}.npz"
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile), saved.open("rb") as file:
        arrays = np.load(file)
        return Index(*(arrays[name] for name in Index._fields))
    index = _scanned(path)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(saved, durable=False) as draft:
            np.savez(draft, **index._asdict())
    except OSError as error:
        warnings.warn(f"cannot keep an index in index_folder {folder}: {error.strerror}", stacklevel=3)
    return index


def _scanned(path: Path) -> Index:
    keys: dict[str, int] = {}
    endings: dict[str, int] = {}
    found: dict[tuple[int, int], tuple[int, int, int]] = {}
    with path.open("rb") as file:
        try:
            for name, member in _files(file):
                folder, base = posixpath.split(name)
                stem, _, ending = base.partition(".")
                if not (stem and ending) or any(part.startswith((".", "__")) for part in name.split("/")):
                    continue
                sample = keys.setdefault(posixpath.join(folder, stem), len(keys))
                if (place := (sample, endings.setdefault(ending.lower(), len(endings)))) in found:
                    raise ValueError(f"it holds {name} twice")
                found[place] = member
        except (tarfile.TarError, ValueError) as error:
            file.seek(0)
            if file.read(8).startswith(_COMPRESSED):
                raise ValueError(
                    f"{path} is compressed, so it cannot be read in place; unpack it to a .tar"
                ) from None
            raise ValueError(f"{path} cannot be read as a tar shard: {error}") from None
    members = np.zeros((len(keys), len(endings), 3), np.int64)
    if found:
        members[tuple(np.transpose(list(found)))] = list(found.values())
    names = [key.encode("utf-8", "surrogateescape") for key in keys]
    return Index(np.array(names, np.bytes_), np.array(list(endings), str), members)


def _files(file: BinaryIO) -> Iterator[tuple[str, tuple[int, int, int]]]:
    """The name of each file, and its entry in `Index.members`."""
    seen: dict[str, Any] = {}
    with tarfile.open(fileobj=file, mode="r:") as archive:
        for member in archive:
            name = posixpath.normpath(member.name)
            if member.isfile() and not member.issparse():
                file.seek(member.offset_data - HEADER_BYTES)
                seen[name] = member.offset_data, member.size, zlib.crc32(file.read(HEADER_BYTES))
            elif member.islnk() and (target := posixpath.normpath(member.linkname)) in seen:
                seen[name] = seen[target]
            elif member.isdir():
                continue
            else:
                raise ValueError(f"{name} is a link or a special file; pack the file itself, as with tar -h")
            yield name, seen[name]
        # tarfile takes a damaged or missing header for the end.
        file.seek(archive.offset)
        if file.read(HEADER_BYTES) != bytes(HEADER_BYTES):
            raise ValueError(f"it is damaged or cut short at byte {archive.offset}")
