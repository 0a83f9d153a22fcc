"""From ids back to text."""

import re
from collections.abc import Sequence

from ..._core.arrays import Array, as_array, to_host
from ..stages import transform
from .joining import as_ids
from .pieces import SPACE, SUFFIX, USUAL_FRAMING, check_scheme, ids_of
from .strings import OnSample, string_array
from .vocab import Vocab, check_vocab

__all__ = ["ids_to_text"]

_CLINGING = (".", "?", "!", ",", "n't", "'m", "'s", "'ve", "'re")
_BYTES = re.compile(r"(?:<0x[0-9A-F]{2}>)+")


@transform
def ids_to_text(
    ids: Array, vocab: Vocab, scheme: str = "wordpiece", *, skip_tokens: Sequence[str] | None = None
) -> Array:
    """The text of each vector of ids along the last axis, as NumPy strings. It waits for a device.

    What the tokenizer lost, such as case and the spaces around punctuation, does not come back.

    Args:
        scheme: "wordpiece", in which `##` continues a word, or "sentencepiece".
        skip_tokens: Those to leave out. None means `[PAD]`, `[CLS]`, `[SEP]`, `<pad>`, `<s>` and `</s>`.

    >>> vocab = F.Vocab.from_list(["[PAD]", "walk", "##ing", "home", "!"])
    >>> F.ids_to_text([1, 2, 3, 4, 0], vocab).item()
    'walking home!'
    """
    tokens = check_vocab(vocab)._tokens
    join = _join_words if check_scheme("scheme", scheme) == "wordpiece" else _join_pieces
    skipped = frozenset(ids_of("skip_tokens", skip_tokens, vocab, USUAL_FRAMING))

    def decode(given: Array) -> Array:
        x = to_host(as_array(given))
        if x.ndim == 0:
            raise ValueError("expected a vector of ids, got a scalar")
        rows = as_ids(x).reshape(-1, x.shape[-1]).tolist() if x.size else [[]] * x.sum(-1).size
        try:
            texts = [join([tokens[i] for i in row if i not in skipped]) for row in rows]
        except KeyError as absent:
            raise ValueError(f"no token of the vocabulary has the id {absent}") from None
        return string_array(texts, x.shape[:-1])

    return OnSample(decode)(ids)


def _join_words(tokens: list[str]) -> str:
    joining = (SUFFIX, *_CLINGING)
    later = (token.removeprefix(SUFFIX) if token.startswith(joining) else f" {token}" for token in tokens[1:])
    return "".join([*tokens[:1], *later])


def _join_pieces(tokens: list[str]) -> str:
    """A model with `byte_fallback` spells the characters that it lacks in pieces such as `<0xE6>`."""

    def spelled(run: re.Match[str]) -> str:
        return bytes.fromhex(run[0].replace("<0x", "").replace(">", "")).decode(errors="replace")

    return _BYTES.sub(spelled, "".join(tokens).replace(SPACE, " ").removeprefix(" "))
