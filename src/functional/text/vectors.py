"""Pretrained word vectors."""

import itertools
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..._core import checks, limits
from ..._core.arrays import Array, Shape
from ..._core.files import PathLike, as_path
from ..._core.keys import KeyLike
from ..stages import transform
from .saved import saved_fields
from .strings import OnElements, Text
from .vector_files import read_vectors
from .vocab import Vocab

__all__ = ["CharNGram", "FastText", "GloVe", "Vectors", "to_vectors"]


class Vectors:
    """An immutable table from tokens to float32 vectors, read by `from_file`, for `to_vectors`.

    >>> _ = Path("vectors.txt").write_text("a 1 2\\nx y 3 4")
    >>> F.Vectors.from_file("vectors.txt")
    <Vectors of 2 tokens by 2 dimensions>
    """

    def __init__(self) -> None:
        self._rows: dict[str, int] = {}
        self._matrix: NDArray[np.float32] = np.empty((0, 0), np.float32)

    @classmethod
    def _holding(cls, rows: dict[str, int], matrix: NDArray[np.float32]) -> Self:
        vectors = cls()
        vectors._rows, vectors._matrix = rows, matrix
        return vectors

    @classmethod
    def from_file(
        cls, file_path: PathLike, max_vectors: int | None = None, *, encoding: str | None = None
    ) -> Self:
        """Read lines of a token and its numbers, separated by spaces. A header line is skipped.

        The first line fixes the dimension, so later tokens may hold spaces. Of a repeated token the first
        line counts.

        Args:
            max_vectors: How many lines to read. None and 0 mean all.
            encoding: By default UTF-8, or UTF-16 if the file starts with its byte order mark.
        """
        limit = None if max_vectors is None else checks.integer("max_vectors", max_vectors) or None
        return cls._holding(*read_vectors(as_path("file_path", file_path), limit, encoding))

    @property
    def dim(self) -> int:
        """The length of each vector."""
        return int(self._matrix.shape[1])

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self):,} tokens by {self.dim} dimensions>"

    def _find(self, tokens: list[str]) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
        """A row for each token, and which rows mean nothing because their token is absent."""
        rows = np.fromiter(map(self._rows.get, tokens, itertools.repeat(-1)), np.intp, len(tokens))
        return self._matrix.take(rows, axis=0), (rows < 0).nonzero()[0]

    def _saved(self) -> dict[str, Any]:
        return {"tokens": list(self._rows), "matrix": self._matrix}

    @classmethod
    def _restored(cls, state: dict[str, Any]) -> Self:
        tokens, matrix = saved_fields(cls, state, "tokens", "matrix")
        rows = Vocab.from_list(tokens).vocab()
        if not (isinstance(matrix, np.ndarray) and matrix.dtype == np.float32 and matrix.ndim == 2):
            raise TypeError(f"the saved matrix must be a float32 array of rank 2, got {matrix!r:.80}")
        if len(matrix) != len(rows) or matrix.size == 0:
            raise ValueError(f"the saved matrix, of shape {matrix.shape}, does not fit {len(rows)} tokens")
        return cls._holding(rows, matrix)


class GloVe(Vectors):
    """`Vectors` from a GloVe file (Pennington, Socher and Manning, 2014).

    >>> _ = Path("glove.txt").write_text("the 0.1 0.2 0.3")
    >>> F.GloVe.from_file("glove.txt").dim
    3
    """


class FastText(Vectors):
    """`Vectors` from a fastText `.vec` file (Bojanowski and others, 2017).

    >>> _ = Path("wiki.vec").write_text("1 2\\nthe 0.1 0.2 \\n")
    >>> len(F.FastText.from_file("wiki.vec"))
    1
    """


class CharNGram(Vectors):
    """`Vectors` of character n-grams (Hashimoto and others, 2017).

    A token's vector is the mean of those of its 2-, 3- and 4-grams that the file holds.

    >>> _ = Path("grams.txt").write_text("2gram-#BEGIN#a 1 1\\n3gram-at#END# 3 0")
    >>> F.to_vectors("at", F.CharNGram.from_file("grams.txt"))
    array([2. , 0.5], dtype=float32)
    """

    def _find(self, tokens: list[str]) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
        places = {token: i for i, token in enumerate(dict.fromkeys(tokens))}
        means, is_absent = np.empty((len(places), self.dim), np.float32), np.zeros(len(places), bool)
        for token, i in places.items():
            if rows := [row for row in map(self._rows.get, _gram_names(token)) if row is not None]:
                limits.check_output((len(rows), self.dim), 4)
                means[i] = np.add.reduce(self._matrix.take(rows, axis=0)) / len(rows)
            else:
                is_absent[i] = True
        order = np.array([places[token] for token in tokens], np.intp)
        return means[order], is_absent[order].nonzero()[0]


def _gram_names(token: str) -> list[str]:
    symbols = ["#BEGIN#", *token, "#END#"]
    return [f"{n}gram-{''.join(symbols[i : i + n])}" for n in (2, 3, 4) for i in range(len(symbols) - n + 1)]


@transform
def to_vectors(
    tokens: Text,
    vectors: Vectors,
    unk_init: Sequence[float] | None = None,
    lower_case_backup: bool = False,
    *,
    key: KeyLike = None,
) -> Array:
    """The vector of each token, as float32 in the shape of `tokens` plus one axis.

    Args:
        unk_init: The vector of an absent token. By default, zeros.
        lower_case_backup: Try an absent token again in lower case.

    >>> _ = Path("vectors.txt").write_text("a 1 2\\nb 3 4")
    >>> F.to_vectors(["B", "c"], F.Vectors.from_file("vectors.txt"), lower_case_backup=True)
    array([[3., 4.],
           [0., 0.]], dtype=float32)
    """
    if not isinstance(vectors, Vectors):
        raise TypeError(f"vectors must be Vectors, such as GloVe.from_file(path) gives, got {vectors!r:.80}")
    if not vectors:
        raise ValueError("vectors is empty; read some with from_file")
    dim, retry = vectors.dim, checks.flag("lower_case_backup", lower_case_backup)
    unknown = np.zeros(dim, np.float32)
    if unk_init is not None:
        most = float(np.finfo(np.float32).max)
        values = checks.sequence("unk_init", unk_init, lambda name, x: checks.number(name, x, -most, most))
        if len(values) != dim:
            raise ValueError(f"unk_init must hold {dim} numbers, as the vectors do, got {len(values)}")
        unknown[:] = values

    def embed(tokens: list[str], shape: Shape) -> Array:
        limits.check_output((*shape, dim), 4)
        found, absent = vectors._find(tokens)
        if retry and len(absent):
            found[absent], still_absent = vectors._find([tokens[i].lower() for i in absent.tolist()])
            absent = absent[still_absent]
        found[absent] = unknown
        return found.reshape(*shape, dim)

    return OnElements(embed)(tokens, key=key)
