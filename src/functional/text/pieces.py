"""What the spelling of a token says: whether it is special, and whether it starts a word."""

from collections.abc import Sequence
from typing import Any

from ..._core import checks
from .vocab import Vocab

SPACE = "\u2581"  # SentencePiece's sign for one.
SUFFIX = "##"
USUAL_FRAMING = ("[PAD]", "[CLS]", "[SEP]", "<pad>", "<s>", "</s>")
USUAL_SPECIALS = (*USUAL_FRAMING, "[UNK]", "[MASK]", "<unk>", "<mask>")


def check_scheme(name: str, value: Any) -> str:
    return checks.option(name, checks.text(name, value), ("wordpiece", "sentencepiece"))


def continues_word(token: str, scheme: str) -> bool:
    return token.startswith(SUFFIX) if scheme == "wordpiece" else not token.startswith(SPACE)


def id_of(name: str, token: Any, vocab: Vocab) -> int:
    if checks.text(name, token) not in vocab:
        raise ValueError(f"{name} must be a token of the vocabulary, got {token!r}")
    return vocab._ids[token]


def ids_of(
    name: str, tokens: Sequence[str] | None, vocab: Vocab, usual: Sequence[str] = ()
) -> tuple[int, ...]:
    """None stands for those of the `usual` tokens that the vocabulary has."""
    if tokens is None:
        tokens = [token for token in usual if token in vocab]
    if checks.is_sequence(tokens) and len(tokens) == 0:
        return ()
    return checks.sequence(name, tokens, lambda place, token: id_of(place, token, vocab))
