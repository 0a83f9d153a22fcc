"""A vocabulary: the id of each token."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..._core import checks
from ..._core.arrays import Array
from ..._core.files import PathLike, as_path
from ..primitives.text.trie import Trie
from .saved import saved_fields
from .strings import Text, flat_items, flat_strings
from .tries import build_trie
from .vocab_files import read_tokens

__all__ = ["Vocab"]


class Vocab:
    """An immutable table from tokens to ids, built by one of the `from_*` methods.

    Those that take `special_tokens` put them before the other tokens, or after them if `special_first` is
    False. Ids then count from 0. A token that occurs twice is an error.

    >>> vocab = F.Vocab.from_list(["home", "world"], special_tokens=["<pad>"])
    >>> vocab.tokens_to_ids(["world", "absent"]), vocab.ids_to_tokens(0), len(vocab)
    ([2, -1], '<pad>', 3)
    """

    def __init__(self) -> None:
        self._ids: dict[str, int] = {}

    @classmethod
    def from_list(
        cls, word_list: Sequence[str], special_tokens: Sequence[str] | None = None, special_first: bool = True
    ) -> Self:
        """Number the tokens in the order given."""
        return cls._numbered(_string_list("word_list", word_list), special_tokens, special_first)

    @classmethod
    def _numbered(
        cls, words: Sequence[str | None], special_tokens: Sequence[str] | None, special_first: bool
    ) -> Self:
        """None leaves a gap."""
        special = [] if special_tokens is None else _string_list("special_tokens", special_tokens)
        tokens = [*special, *words] if checks.flag("special_first", special_first) else [*words, *special]
        vocab = cls()
        vocab._ids = {token: i for i, token in enumerate(tokens) if token is not None}
        if len(vocab) < len(tokens) - tokens.count(None):
            token = next(t for t, count in Counter(tokens).items() if count > 1 and t is not None)
            where = "special_tokens" if token in special else "word_list"
            raise ValueError(f"{where} holds a duplicate: {token!r} is in the vocabulary more than once")
        return vocab

    @classmethod
    def from_dict(cls, word_dict: Mapping[str, int]) -> Self:
        """Take the ids as given. They may leave gaps, and several tokens may share one."""
        if not isinstance(word_dict, Mapping):
            raise TypeError(f"word_dict must be a dict from tokens to ids, got {word_dict!r:.80}")
        vocab = cls()
        for token in _string_list("word_dict", list(word_dict)):
            vocab._ids[token] = checks.integer(f"word_dict[{token!r}]", word_dict[token])
        return vocab

    @classmethod
    def from_file(
        cls,
        file_path: PathLike,
        delimiter: str = "",
        vocab_size: int | None = None,
        special_tokens: Sequence[str] | None = None,
        special_first: bool = True,
        *,
        header: bool | None = None,
        count_blank_lines: bool | None = None,
        encoding: str | None = None,
    ) -> Self:
        """Read one token from each line.

        Args:
            delimiter: If not '', a token is what stands before the first one in its line.
            vocab_size: How many tokens to read, not counting the special ones. By default, all.
            header: Whether to skip the first line. By default a line like `token,count` above a column
                of numbers is skipped, with any title above it.
            count_blank_lines: Whether a blank line between tokens uses up an id. By default it does not, and
                there is a warning. Those at the end never do.
            encoding: By default UTF-8, or UTF-16 if the file starts with its byte order mark.
        """
        limit = None if vocab_size in (None, -1) else checks.count("vocab_size", vocab_size)
        skip = None if header is None else checks.flag("header", header)
        count = None if count_blank_lines is None else checks.flag("count_blank_lines", count_blank_lines)
        path = as_path("file_path", file_path)
        tokens = read_tokens(path, checks.text("delimiter", delimiter), limit, skip, count, encoding)
        return cls._numbered(tokens, special_tokens, special_first)

    @classmethod
    def from_dataset(
        cls,
        dataset: Any,
        columns: str | Sequence[str] | None = None,
        freq_range: tuple[int | None, int | None] | None = None,
        top_k: int | None = None,
        special_tokens: Sequence[str] | None = None,
        special_first: bool = True,
    ) -> Self:
        """Number a dataset's tokens from the most frequent down, with ties in code point order.

        Args:
            columns: The columns that hold tokens; by default, all. They are not tokenized here.
            freq_range: The least and the most times that a token may occur. Either may be None.
            top_k: How many of the tokens within `freq_range` to keep.
        """
        least, most = _frequency_bounds(freq_range)
        limit = None if top_k is None else checks.count("top_k", top_k)
        cls.from_list([], special_tokens, special_first)  # A mistake in these should not cost a pass.
        counts = Counter(strings_in(dataset, "columns", columns))
        ranked = sorted((-count, token) for token, count in counts.items() if least <= count <= most)
        return cls.from_list([token for _, token in ranked[:limit]], special_tokens, special_first)

    def vocab(self) -> dict[str, int]:
        """A copy of the table."""
        return dict(self._ids)

    def tokens_to_ids(self, tokens: Text) -> Any:
        """The id of a token, or a list for a list or an array. An absent token gives -1."""
        items, shape = flat_strings(tokens, "tokens")
        return _nested([self._ids.get(token, -1) for token in items], shape)

    def ids_to_tokens(self, ids: Any) -> Any:
        """The token with an id, or a list for a list or an array. An absent id gives ''."""
        items, shape = flat_items(ids.tolist() if hasattr(ids, "tolist") else ids)
        return _nested([self._tokens.get(checks.integer("ids", i), "") for i in items], shape)

    def __len__(self) -> int:
        return len(self._ids)

    def __contains__(self, token: object) -> bool:
        return token in self._ids

    def __repr__(self) -> str:
        return f"<Vocab of {len(self):,} tokens>"

    def __getstate__(self) -> dict[str, Any]:
        return {"_ids": self._ids}

    @cached_property
    def _tokens(self) -> dict[int, str]:
        return {i: token for token, i in reversed(self._ids.items())}

    @cached_property
    def _search(self) -> tuple[Trie, Array]:
        """The tokens as a trie, whose values are their places in the array. Its last place is spare."""
        tokens = list(self._ids)
        return build_trie(tokens, np.arange(len(tokens)), -1), np.array([*tokens, ""], object)

    @cached_property
    def _highest_id(self) -> int:
        return max(self._ids.values(), default=0)

    def _saved(self) -> dict[str, Any]:
        return {"ids": self.vocab()}

    @classmethod
    def _restored(cls, state: dict[str, Any]) -> Self:
        return cls.from_dict(*saved_fields(cls, state, "ids"))


def check_vocab(value: Any) -> Vocab:
    if not isinstance(value, Vocab):
        raise TypeError(f"vocab must be a Vocab, such as Vocab.from_file(path) gives, got {value!r:.80}")
    return value


def strings_in(dataset: Any, argument: str, columns: str | Sequence[str] | None) -> Iterator[str]:
    """Every string in the named columns of a dataset, for one epoch."""
    if not hasattr(dataset, "create_dict_iterator"):
        raise TypeError(f"dataset must be a dataset, got {dataset!r:.80}")
    names = None if columns is None else checks.one_or_more(argument, columns, checks.text)
    for row in dataset.create_dict_iterator(num_epochs=1, output_numpy=True):
        for name in names or row:
            if name not in row:
                raise ValueError(f"{argument} names {name!r}, but the dataset's columns are {list(row)}")
            # A batch of rows that differ in length is a list of arrays.
            for part in row[name] if isinstance(row[name], list) else [row[name]]:
                yield from flat_strings(part, f"column {name!r}")[0]


def _string_list(name: str, value: Any) -> list[str]:
    if not checks.is_sequence(value):
        raise TypeError(f"{name} must be a list of strings, got {value!r:.80}")
    return [str(checks.text(f"each token in {name}", item)) for item in value]


def _frequency_bounds(freq_range: Any) -> tuple[float, float]:
    if freq_range is None:
        return 0, np.inf
    least, most = checks.sequence(
        "freq_range", freq_range, lambda name, n: n if n is None else checks.integer(name, n, 0, 2**63), (2,)
    )
    if least and most is not None and least > most:
        raise ValueError(f"freq_range must be (min, max) with min <= max, got {freq_range!r}")
    return least or 0, np.inf if most is None else most


def _nested(items: list[Any], shape: tuple[int, ...]) -> Any:
    return items if len(shape) == 1 else np.array(items, object).reshape(shape).tolist()
