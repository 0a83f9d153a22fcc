"""From tokens to ids."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core import checks, limits
from ..._core.arrays import Array
from ..._core.dtypes import FLOATS, INTEGERS, DTypeLike, parse_dtype
from ..._core.keys import KeyLike
from ..stages import Sample, Stage, transform
from ..stages.base import Values
from .strings import OnElements, OnSample, Text, string_vector
from .vocab import Vocab, check_vocab

__all__ = ["lookup", "to_padded_ids"]

HOST_NUMBERS = frozenset({*INTEGERS, *FLOATS}) - {"bfloat16"}


class FromIds(Stage):
    """A stage that first finds each token's id. A tokenizer that knows the ids can skip to `finish`."""

    def __init__(self, whole: Stage, find: Callable[[list[str]], Array], finish: Callable[[Array], Values]):
        self._whole, self.find, self.finish = whole, find, finish

    def run(self, sample: Sample, key: None) -> Sample:
        return self._whole.run(sample, key)


@transform
def lookup(
    tokens: Text, vocab: Vocab, unknown_token: str | None = None, data_type: DTypeLike = "int32"
) -> Array:
    """The id of each token, in a NumPy array of the same shape.

    Args:
        unknown_token: The token in `vocab` whose id stands for absent ones. Without it they are an error.
        data_type: It must hold every id that is looked up exactly.

    >>> F.lookup(["b", "z"], F.Vocab.from_list(["<unk>", "a", "b"]), "<unk>")
    array([2, 0], dtype=int32)
    """
    find = _id_finder(vocab, unknown_token)
    name = parse_dtype("data_type", data_type, HOST_NUMBERS | {"bool"})
    highest = 1 if name == "bool" else INTEGERS[name][1] if name in INTEGERS else 2 << np.finfo(name).nmant
    all_fit, dtype = vocab._highest_id <= highest, np.dtype(name)

    def ids_of(tokens: list[str]) -> Array:
        ids = find(tokens)
        if not all_fit and ids.max(initial=0) > highest:
            raise ValueError(
                f"the id of {tokens[ids.argmax()]!r}, {ids.max()}, does not fit data_type {name}"
            )
        return ids.astype(dtype, copy=False)

    whole = OnElements(lambda tokens, shape: ids_of(tokens).reshape(shape))
    return FromIds(whole, ids_of, lambda ids: (ids if len(ids) else ids_of([""]),))(tokens)


@transform
def to_padded_ids(
    tokens: Text,
    vocab: Vocab,
    length: int,
    *,
    start_token: str | None = "[CLS]",
    end_token: str | None = "[SEP]",
    pad_token: str = "[PAD]",
    unknown_token: str | None = "[UNK]",
    key: KeyLike = None,
) -> tuple[Array, Array]:
    """A vector of tokens as `length` ids and their attention mask, which is 0 for padding. Both are int32.

    Tokens that do not fit are cut from the end, but `end_token` stays. `['']`, which tokenizers give for
    empty text, counts as no tokens.

    Args:
        start_token: Comes first, unless it is None.
        end_token: Comes last before the padding, unless it is None.
        unknown_token: Stands for tokens that `vocab` lacks. With None they are an error.

    >>> vocab = F.Vocab.from_list(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "home"])
    >>> F.to_padded_ids(["home"], vocab, 4)
    (array([2, 4, 3, 0], dtype=int32), array([1, 1, 1, 0], dtype=int32))
    """
    find = _id_finder(vocab, unknown_token)
    padding = _id_of("pad_token", pad_token, vocab)
    before = [] if start_token is None else [_id_of("start_token", start_token, vocab)]
    after = [] if end_token is None else [_id_of("end_token", end_token, vocab)]
    room = checks.integer("length", length, max(len(before + after), 1)) - len(before + after)

    def pad(found: Array) -> Values:
        limits.check_output((2, length), 4)
        ids, mask = np.full(length, padding, np.int32), np.zeros(length, np.int32)
        end = len(before) + min(len(found), room)
        ids[: len(before)], ids[len(before) : end], ids[end : end + len(after)] = before, found[:room], after
        mask[: end + len(after)] = 1
        return ids, mask

    def look_up_and_pad(x: Text) -> Values:
        tokens = string_vector(x)
        return pad(find([] if tokens == [""] else tokens[:room]))

    result: tuple[Array, Array] = FromIds(OnSample(look_up_and_pad), find, pad)(tokens, key=key)
    return result


def _id_finder(vocab: Vocab, unknown_token: str | None) -> Callable[[list[str]], Array]:
    ids = check_vocab(vocab)._ids
    if unknown_token is not None:
        unknown = itertools.repeat(_id_of("unknown_token", unknown_token, vocab))
        return lambda tokens: np.fromiter(map(ids.get, tokens, unknown), np.int32, len(tokens))

    def find_all(tokens: list[str]) -> Array:
        try:
            return np.fromiter(map(ids.__getitem__, tokens), np.int32, len(tokens))
        except KeyError as absent:
            raise ValueError(
                f"the token {absent!s:.80} is not in the vocabulary; pass unknown_token= to stand for it"
            ) from None

    return find_all


def _id_of(name: str, token: Any, vocab: Vocab) -> int:
    if checks.text(name, token) not in vocab:
        raise ValueError(f"{name} must be a token of the vocabulary, got {token!r}")
    return vocab._ids[token]
