"""From tokens to ids."""

import itertools
from collections.abc import Callable, Sequence

import numpy as np

from ..._core.arrays import Array
from ..._core.dtypes import FLOATS, INTEGERS, DTypeLike, parse_dtype
from ..._core.keys import KeyLike
from ..stages import ArrayStage, Sample, Stage, transform
from ..stages.base import Values
from .joining import Template
from .pieces import id_of, ids_of
from .strings import OnElements, Text, string_vector
from .vocab import Vocab, check_vocab

__all__ = ["lookup", "to_padded_ids"]

HOST_NUMBERS = frozenset({*INTEGERS, *FLOATS}) - {"bfloat16"}


class FromIds(Stage):
    """A stage that first finds each token's id. A tokenizer that knows the ids can skip to `finish`."""

    def __init__(self, whole: Stage, find: Callable[[list[str]], Array], finish: Callable[..., Values]):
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

    def fitting_ids(tokens: list[str]) -> Array:
        ids = find(tokens)
        if not all_fit and ids.max(initial=0) > highest:
            raise ValueError(
                f"the id of {tokens[ids.argmax()]!r}, {ids.max()}, does not fit data_type {name}"
            )
        return ids.astype(dtype, copy=False)

    whole = OnElements(lambda tokens, shape: fitting_ids(tokens).reshape(shape))
    return FromIds(
        whole, fitting_ids, lambda *found: tuple([x if len(x) else fitting_ids([""]) for x in found])
    )(tokens)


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
    middle_tokens: Sequence[str] | None = None,
    truncation: str = "longest_first",
    key: KeyLike = None,
) -> tuple[Array, ...]:
    """A vector of tokens as `length` ids and their attention mask, which is 0 for padding. Both are int32.

    Tokens that do not fit are cut from the end, but `end_token` stays. `['']`, which tokenizers give for
    empty text, counts as no tokens. A tuple of two vectors is a pair, and also gives type ids, which are 1
    for the second.

    Args:
        start_token: Comes first, unless it is None.
        end_token: Comes last before the padding, unless it is None.
        unknown_token: Stands for tokens that `vocab` lacks. With None they are an error.
        middle_tokens: Come between the two of a pair. None means `end_token`.
        truncation: Which of a pair to cut, as in Hugging Face's tokenizers: "longest_first", "only_first" or
            "only_second".

    >>> vocab = F.Vocab.from_list(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "home"])
    >>> F.to_padded_ids(["home"], vocab, 4)
    (array([2, 4, 3, 0], dtype=int32), array([1, 1, 1, 0], dtype=int32))
    """
    find = _id_finder(vocab, unknown_token)
    start = () if start_token is None else (id_of("start_token", start_token, vocab),)
    end = () if end_token is None else (id_of("end_token", end_token, vocab),)
    middle = end if middle_tokens is None else ids_of("middle_tokens", middle_tokens, vocab)
    template = Template(
        start, middle, end, id_of("pad_token", pad_token, vocab), length, truncation
    ).checked()

    stage = FromIds(_Padding(find, template), find, template.on_host)
    is_pair = type(tokens) is tuple and len(tokens) == 2 and not isinstance(tokens[0], str)
    result: tuple[Array, ...] = stage(*(tokens if is_pair else [tokens]), key=key)
    return result


class _Padding(ArrayStage):
    vectorised = False

    def __init__(self, find: Callable[[list[str]], Array], template: Template) -> None:
        self._find, self._template = find, template

    def apply(self, inputs: Values, key: None, batch_axes: int) -> Values:
        vectors = [[] if tokens == [""] else tokens for tokens in map(string_vector, inputs)]
        counts = (
            self._template.kept(*map(len, vectors))
            if len(vectors) == 2
            else itertools.repeat(self._template.room(len(vectors)))
        )
        return self._template.on_host(
            *(self._find(x[:count]) for x, count in zip(vectors, counts, strict=False))
        )


def _id_finder(vocab: Vocab, unknown_token: str | None) -> Callable[[list[str]], Array]:
    ids = check_vocab(vocab)._ids
    if unknown_token is not None:
        unknown = itertools.repeat(id_of("unknown_token", unknown_token, vocab))
        return lambda tokens: np.fromiter(map(ids.get, tokens, unknown), np.int32, len(tokens))

    def find_all(tokens: list[str]) -> Array:
        try:
            return np.fromiter(map(ids.__getitem__, tokens), np.int32, len(tokens))
        except KeyError as absent:
            raise ValueError(
                f"the token {absent!s:.80} is not in the vocabulary; pass unknown_token= to stand for it"
            ) from None

    return find_all
