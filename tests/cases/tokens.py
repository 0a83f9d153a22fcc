"""The ops that make a model's input of tokens. test_text_models.py holds them against Hugging Face's."""

import numpy as np
from harness.case import Case
from harness.texts import PIECES, SENTENCE_PIECES

from arrayprep import SPieceTokenizerOutType, ops

VOCAB = ops.Vocab.from_list(["[PAD]", "[MASK]", "<m>", "[SEP]", "a", "b", "##c", "##d"])
IDS = np.int32([4, 6, 7, 3, 5, 6, 4, 5, 7, 0])
PADDED = np.int32([[1, 2, 3], [4, 5, 0], [0, 0, 0], [6, 0, 0]])
JAX = ("jax", "jit")


def ints(*results):
    return tuple(map(np.int32, results))


CASES = [
    Case(
        ops.JoinIds(8, start=[11], middle=[12, 12], end=[13], pad_id=9, truncation="only_second"),
        np.int32([1, 2, 9]),
        np.int32([3, 4, 5]),
        gives=ints([11, 1, 2, 12, 12, 3, 4, 13], [1] * 8, [0, 0, 0, 0, 0, 1, 1, 1]),
        skip=["jax"],
        inert=["truncation"],
    ),
    Case(
        ops.JoinIds(5, end=[7]),
        np.int32([1, 0, 2, 0]),
        gives=ints([1, 0, 2, 7, 0], [1, 1, 1, 1, 0]),
        skip=JAX,
    ),
    Case(
        ops.MaskTokens(VOCAB, 0.7, whole_words="wordpiece", mask_share=0.4, random_share=0.2),
        IDS,
        skip=["jax"],
    ),
    Case(
        ops.MaskTokens(VOCAB, 1.0, mask_token="<m>", special_tokens=["a"], mask_share=1, random_share=0),
        np.int32([4, 3, 5, 6]),
        np.int32([1, 1, 1, 0]),
        gives=ints([4, 3, 2, 6], [1, 1, 1, 0], [-100, -100, 5, -100]),
        skip=JAX,
    ),
    Case(
        ops.PackIds(4, 4),
        PADDED,
        gives=ints(
            [[1, 2, 3, 6], [4, 5, 0, 0], [0] * 4, [0] * 4],
            [[1, 1, 1, 2], [1, 1, 0, 0], [0] * 4, [0] * 4],
            [[0, 1, 2, 0], [0, 1, 0, 0], [0] * 4, [0] * 4],
            [0, 4, -1, 3],
        ),
        skip=["jax"],
    ),
    Case(
        ops.PackIds(4, 2, split=True, pad_id=9),
        np.int32([[1, 2, 3], [7, 4, 5]]),
        np.int32([[1, 1, 1], [0, 1, 1]]),
        gives=ints(
            [[1, 2, 3, 4], [5, 9, 9, 9]], [[1, 1, 1, 2], [1, 0, 0, 0]], [[0, 1, 2, 0], [0] * 4], [0, 3]
        ),
        skip=JAX,
    ),
    Case(
        ops.ToPaddedIds(PIECES, 7, middle_tokens=[",", "[SEP]"], truncation="only_first"),
        np.array(["the", "lamp"]),
        np.array(["walk", "##s"]),
        gives=ints([2, 4, 11, 3, 6, 8, 3], [1] * 7, [0, 0, 0, 0, 1, 1, 1]),
        inert=["truncation"],
        host=True,
    ),
    Case(ops.IdsToText(PIECES), np.int32([2, 6, 7, 11, 4, 3, 0]), gives="walking, the", host=True),
    Case(
        ops.IdsToText(SENTENCE_PIECES.to_vocab(), "sentencepiece", skip_tokens=["b"]),
        np.int32([[5, 3, 4, 5, 3, 2]]),
        gives=["a a</s>"],
        host=True,
    ),
    Case(
        ops.SentencePieceTokenizer(SENTENCE_PIECES, SPieceTokenizerOutType.INT, special_tokens=["</s>"]),
        np.array("a</s>b"),
        gives=np.int32([5, 3, 2, 5, 4]),
        host=True,
    ),
]
