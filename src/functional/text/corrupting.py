"""Hide tokens for a masked language model (Devlin and others, 2019)."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core import checks, draws, limits, varying
from ..._core.arrays import Array, as_array, beside, is_readable, namespace, to_host
from ..._core.draws import Drawn
from ..._core.dtypes import cast
from ..._core.keys import Key, KeyLike, random_words
from ..._core.varying import Varying
from ..primitives.audio.constants import Constant
from ..stages import transform
from ..stages.action import Action
from ..stages.base import Values, ValueStage
from .joining import as_ids
from .pieces import USUAL_SPECIALS, check_scheme, continues_word, id_of, ids_of
from .vocab import Vocab, check_vocab

__all__ = ["mask_tokens"]

_IGNORED = -100
_SPECIAL, _STARTS_WORD, _CONTINUES_WORD = range(3)


@transform
def mask_tokens(
    ids: Array | tuple[Array, ...],
    vocab: Vocab,
    prob: Varying = 0.15,
    *,
    mask_token: str = "[MASK]",
    special_tokens: Sequence[str] = (),
    whole_words: str | None = None,
    mask_share: float = 0.8,
    random_share: float = 0.1,
    key: KeyLike,
) -> tuple[Array, ...]:
    """Choose tokens to predict, and give `(ids, labels)`, both int32. The label of any other token is -100.

    Args:
        ids: Or a tuple that goes on with the attention mask and more, as `to_padded_ids` and `pack_ids` give.
            Nothing is then chosen where its second entry is 0, and the others come back before the labels.
        prob: The chance that each token, or each word, is chosen.
        special_tokens: These are never chosen, nor put in at random. Nor are `[PAD]`, `[CLS]`, `[SEP]`,
            `[UNK]`, `<pad>`, `<s>`, `</s>` and `<unk>`.
        whole_words: Choose all the pieces of a word together: "wordpiece" or "sentencepiece".
        mask_share: Of the chosen tokens, these become `mask_token`.
        random_share: These become any other token. The rest stay.

    >>> vocab = F.Vocab.from_list(["[PAD]", "[MASK]", "walk", "home"])
    >>> ids, labels = F.mask_tokens(np.array([2, 3, 0]), vocab, 1.0, mask_share=1, random_share=0, key=0)
    >>> ids.tolist(), labels.tolist()
    ([1, 1, 0], [2, 3, -100])
    """
    hidden = id_of("mask_token", mask_token, check_vocab(vocab))
    scheme = None if whole_words is None else check_scheme("whole_words", whole_words)
    usual = [vocab._ids[token] for token in USUAL_SPECIALS if token in vocab]
    roles = _roles(vocab, [hidden, *usual, *ids_of("special_tokens", special_tokens, vocab)], scheme)
    ordinary = Constant(np.flatnonzero(roles.values))
    masked, swapped = (
        checks.probability("mask_share", mask_share),
        checks.probability("random_share", random_share),
    )
    if masked + swapped > 1 + 1e-9:
        raise ValueError(f"mask_share and random_share must add up to at most 1, got {masked} and {swapped}")
    if not ordinary.values.size:
        raise ValueError("vocab must hold a token that is not special")

    def draw(blank: Array, key: Key, prob: Drawn) -> dict[str, Drawn]:
        """Counted along the flattened ids, so that more padding after a vector changes nothing."""
        first, second = random_words(blank, key, 2 * math.prod(blank.shape))
        drawn = {
            "_chosen": draws.happens(first[..., ::2], prob if draws.is_number(prob) else prob[..., None]),
            "_masked": draws.happens(second[..., ::2], masked),
            "_changed": draws.happens(second[..., ::2], masked + swapped),
            "_random": draws.below(first[..., 1::2], ordinary.values.size),
        }
        return {name: x.reshape((*first.shape[:-1], *blank.shape)) for name, x in drawn.items()}

    def apply(
        x: Array, attended: Array, _chosen: Array, _masked: Array, _changed: Array, _random: Array
    ) -> Values:
        xp, size = namespace(x), roles.values.size
        if is_readable(x) and (wrong := to_host(x)[to_host((x < 0) | (x >= size))]).size:
            raise ValueError(f"no token of the vocabulary has the id {wrong[0]}")

        def entries(table: Constant, indices: Array) -> Array:
            return xp.reshape(xp.take(table.like(x), xp.reshape(indices, (-1,))), x.shape)

        role = xp.where(
            attended & (x >= 0) & (x < size), entries(roles, draws.clip(x, 0, size - 1)), _SPECIAL
        )
        if scheme and 0 not in x.shape:
            before = xp.concat([0 * role[..., :1], role[..., :-1]], axis=-1)
            starts = (role != _CONTINUES_WORD) | (before == _SPECIAL)
            words = xp.cumulative_sum(xp.astype(starts, x.dtype), axis=-1) - 1
            _chosen = xp.take_along_axis(_chosen, cast(words, "int64"), axis=-1)
        chosen = _chosen & (role != _SPECIAL)
        others = xp.where(_masked, hidden, entries(ordinary, _random))
        return xp.where(chosen & _changed, others, x), xp.where(chosen, x, _IGNORED)

    stage = _Masking(Action(apply, draw, {"prob": varying.probability("prob", prob)}))
    result: tuple[Array, ...] = stage(*(ids if type(ids) is tuple else [ids]), key=key)
    return result


def _roles(vocab: Vocab, special: list[int], scheme: str | None) -> Constant:
    """The role of each id. One that no token has is special."""
    limits.check_table("the table of this vocabulary's ids", (vocab._highest_id + 1,), 4)
    roles = np.full(vocab._highest_id + 1, _SPECIAL, np.int32)
    roles[list(vocab._tokens)] = [
        _CONTINUES_WORD if scheme and continues_word(token, scheme) else _STARTS_WORD
        for token in vocab._tokens.values()
    ]
    roles[special] = _SPECIAL
    return Constant(roles)


class _Masking(ValueStage):
    def apply(self, inputs: Values, key: Any, batch_axes: int) -> Values:
        ids, *others = map(as_array, inputs)
        if ids.ndim == batch_axes or (others and others[0].shape != ids.shape):
            shapes = [tuple(x.shape[batch_axes:]) for x in [ids, *others[:1]]]
            raise ValueError(
                f"expected a sequence of ids, and perhaps a mask of the same shape, got {shapes}"
            )
        x, values = self._inputs(as_ids(ids), key, batch_axes, True, None)
        attended = namespace(x).astype(beside(others[0], x), namespace(x).bool) if others else True
        masked, labels = self.action.apply(x, values | {"attended": attended})
        return masked, *others, labels
