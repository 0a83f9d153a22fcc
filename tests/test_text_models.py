"""Pairs, special tokens, decoding, masking and packing. As a script, it records Hugging Face's results."""

import itertools
import json
import runpy
from functools import cache
from pathlib import Path

import jax
import numpy as np
import pytest
from harness.texts import PIECES, SENTENCE_PIECES

import arrayprep as ap
from arrayprep import SPieceTokenizerOutType, functional as F, ops

RECORD = Path(__file__).parent / "recorded" / "tokenizers.json"
STRATEGIES = ["longest_first", "only_first", "only_second"]
SIZES = list(itertools.product([0, 1, 2, 3, 4, 5, 6, 12], repeat=2))
PAIRS = [("the " * a, "lamp " * b) for a, b in SIZES]
SPECIALS = ["<s>", "<pad>", "</s>", "<unk>"], ["<x1>", "<x10>"]
RENUMBERED = SENTENCE_PIECES.to_vocab(*SPECIALS)
TEXTS = ["ab <x1> b", "a<x10><x1>b  a", "</s> zz a", "", "<x1", "b <x1>"]
SENTENCES = ["the lamps, walking", "月 walks the", "the q"]


def record():
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

    bert = Tokenizer(models.WordPiece(PIECES.vocab()))
    bert.pre_tokenizer, bert.decoder = pre_tokenizers.BertPreTokenizer(), decoders.WordPiece()
    bert.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    bert.add_special_tokens(["[PAD]", "[CLS]", "[SEP]"])
    found = {"sentences": [bert.decode(bert.encode(text).ids) for text in SENTENCES]}

    def attempt(pair):
        try:
            encoding = bert.encode(*pair)
        except Exception:
            return None
        return " ".join(
            "".join(map(str, x)) for x in (encoding.ids, encoding.attention_mask, encoding.type_ids)
        )

    for strategy, length in itertools.product(STRATEGIES, (8, 9)):
        bert.enable_truncation(length, strategy=strategy)
        bert.enable_padding(length=length)
        found[f"{strategy} {length}"] = list(map(attempt, PAIRS))

    pieces = Tokenizer(models.Unigram([(token, -1.0) for token in RENUMBERED.vocab()], 3))
    pieces.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    pieces.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    pieces.decoder = decoders.Metaspace()
    pieces.add_special_tokens([*SPECIALS[0], *SPECIALS[1]])
    found["pieces"] = [pieces.encode(text, "b").ids for text in TEXTS]
    found["texts"] = [pieces.decode(ids[1:], skip_special_tokens=False) for ids in found["pieces"]]
    RECORD.write_text("{\n" + ",\n".join(f'"{k}": {json.dumps(v)}' for k, v in found.items()) + "\n}\n")


@cache
def recorded(name):
    return json.loads(RECORD.read_text())[name]


def digits(results):
    return " ".join("".join(map(str, x.tolist())) for x in results)


@pytest.mark.parametrize("length", [8, 9])
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_pairs_are_cut_as_by_hugging_face(strategy, length):
    tokenizer, padding = ops.BertTokenizer(PIECES), ops.ToPaddedIds(PIECES, length, truncation=strategy)
    fused, joining = (
        ops.Compose([tokenizer, padding]),
        ops.JoinIds(length, start=[2], middle=[3], end=[3], truncation=strategy),
    )
    wanted = recorded(f"{strategy} {length}")
    firsts, seconds = (
        np.int32([[token] * n + [0] * (12 - n) for n in sizes])
        for token, sizes in zip((4, 5), zip(*SIZES, strict=True), strict=True)
    )
    for pair, first, second, want in zip(PAIRS, firsts, seconds, wanted, strict=True):
        for op, inputs in [(fused, pair), (padding, tokenizer(*pair)), (joining, (first, second))]:
            if want is None:
                with pytest.raises(ValueError, match="must leave some"):
                    op(*inputs)
            else:
                assert digits(op(*inputs)) == want
    fit = [i for i, want in enumerate(wanted) if want]
    texts = [[PAIRS[i][side] for i in fit] for side in (0, 1)]
    for batch in (fused.batch(*texts), jax.jit(joining.batch)(firsts[fit], seconds[fit])):
        assert [*map(digits, zip(*map(np.asarray, batch), strict=True))] == [wanted[i] for i in fit]


def test_a_pair_that_cannot_be_cut_is_named():
    encode = ops.Compose([ops.BertTokenizer(PIECES), ops.ToPaddedIds(PIECES, 5, truncation="only_second")])
    with pytest.raises(ValueError, match="sample 1 of the batch"):
        encode.batch(["the", "the the the"], ["lamp", "lamp"])


def test_sentence_pieces_keep_special_tokens_and_get_the_models_ids():
    framing = {"start_token": "<s>", "end_token": "</s>", "pad_token": "<pad>", "unknown_token": "<unk>"}
    special = [*SPECIALS[0], *SPECIALS[1]]
    encode = ops.Compose(
        [
            ops.SentencePieceTokenizer(
                SENTENCE_PIECES, SPieceTokenizerOutType.STRING, special_tokens=special
            ),
            ops.ToPaddedIds(RENUMBERED, 20, middle_tokens=["</s>"] * 2, **framing),
        ]
    )
    ids, mask, _ = encode.batch(TEXTS, ["b"] * len(TEXTS))
    assert [row[used == 1].tolist() for row, used in zip(ids, mask, strict=True)] == recorded("pieces")
    texts = F.ids_to_text(ids, RENUMBERED, "sentencepiece", skip_tokens=["<s>", "<pad>"])
    assert texts.tolist() == recorded("texts")


def test_word_pieces_become_text():
    ids, _ = ops.Compose([ops.BertTokenizer(PIECES), ops.ToPaddedIds(PIECES, 9)]).batch(SENTENCES)
    assert ops.IdsToText(PIECES).batch(jax.numpy.asarray(ids)).tolist() == recorded("sentences")


def test_pieces_for_bytes_become_text():
    vocab = ops.Vocab.from_list(["▁a", *(f"<0x{byte:02X}>" for byte in "月".encode())])
    assert F.ids_to_text([0, 1, 2, 3, 0, 1], vocab, "sentencepiece") == "a月 a\ufffd"


WORDS = ops.Vocab.from_list(
    [f"{'##' * (i % 2)}w{i}" for i in range(996)], ["[PAD]", "[MASK]", "[CLS]", "[SEP]"]
)
IDS = np.random.default_rng(0).integers(4, 1000, (400, 100))
IDS[:, 0], IDS[:, 50], IDS[:, 90:] = 2, 3, 0
ORDINARY = IDS >= 4


def test_masking_is_80_10_10_of_15_percent():
    ids, labels = ops.MaskTokens(WORDS).batch(IDS, key=0)
    chosen = labels != -100
    assert (labels[chosen] == IDS[chosen]).all()
    assert (ids[~chosen] == IDS[~chosen]).all()
    assert not chosen[~ORDINARY].any()
    assert chosen[ORDINARY].mean() == pytest.approx(0.15, abs=0.006)
    hidden, kept = ids[chosen] == 1, ids[chosen] == IDS[chosen]
    assert (hidden.mean(), kept.mean()) == pytest.approx((0.8, 0.1), abs=0.015)
    swapped = ids[chosen][~hidden & ~kept]
    assert swapped.min() >= 4
    assert swapped.mean() == pytest.approx(502, abs=40)


@pytest.mark.parametrize("scheme", ["wordpiece", "sentencepiece"])
def test_words_are_chosen_whole(scheme):
    tokens = [t if scheme == "wordpiece" or t[0] != "w" else f"▁{t}" for t in WORDS.vocab()]
    chosen = ops.MaskTokens(ops.Vocab.from_list(tokens), whole_words=scheme).batch(IDS, key=0)[1] != -100
    neighbours, continues = ORDINARY[:, 1:] & ORDINARY[:, :-1], IDS[:, 1:] % 2 == 1
    agree = chosen[:, 1:] == chosen[:, :-1]
    assert agree[neighbours & continues].all()
    assert agree[neighbours & ~continues].mean() == pytest.approx(0.15**2 + 0.85**2, abs=0.015)
    assert chosen[ORDINARY].mean() == pytest.approx(0.15, abs=0.01)


def test_padding_changes_no_draw():
    short, long = (F.mask_tokens(IDS[0, :n], WORDS, key=1)[0] for n in (90, 100))
    assert (short == long[:90]).all()


def packed_by_hand(sequences, length, split):
    rows = []
    for sequence in filter(len, sequences):
        rest = list(sequence)
        while rest:
            roomy = [row for row in rows if sum(map(len, row)) + (1 if split else len(rest)) <= length]
            row = roomy[0] if roomy else rows.append([]) or rows[-1]
            room = length - sum(map(len, row))
            row.append(rest[:room])
            rest = rest[room:]
    entries = [[(i, n + 1, p) for n, part in enumerate(row) for p, i in enumerate(part)] for row in rows]
    return np.array([row + [(0, 0, 0)] * (length - len(row)) for row in entries]).transpose(2, 0, 1)


@pytest.mark.parametrize("split", [False, True])
def test_packing_loses_nothing(split):
    rng = np.random.default_rng(1)
    sequences = [rng.integers(1, 99, n) for n in rng.integers(0, 40 if split else 17, 50)]
    want = packed_by_hand(sequences, 16, split)
    padded = np.stack([np.pad(x, (0, 40 - len(x))) for x in sequences])
    traced = jax.jit(ops.PackIds(16, want.shape[1], split=split))(padded)
    for *got, places in (F.pack_ids(sequences, 16, split=split), F.pack_ids(padded, 16, split=split), traced):
        np.testing.assert_array_equal(got, want)
        for sequence, place in zip(sequences, places.tolist(), strict=True):
            assert want[0].ravel()[place:][: len(sequence)].tolist() == sequence.tolist()


def test_packing_keeps_what_the_mask_does():
    given = np.int32([[1, 2, 3, 4], [5, 6, 7, 8]]), np.int32([[1, 0, 1, 0], [0, 1, 0, 1]])
    for pack in (ops.PackIds(5), jax.jit(ops.PackIds(5, 1))):
        assert pack(*given)[0].tolist() == [[1, 3, 6, 8, 0]]


def test_under_jit_places_tell_what_was_left_out():
    ids, *_, places = jax.jit(ops.PackIds(3, 1))(np.int32([[1, 2], [3, 4], [5, 0]]))
    assert (ids.tolist(), places.tolist()) == ([[1, 2, 5]], [0, -1, 2])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: F.pack_ids([[1, 2, 3]], 2), ValueError, "3 ids does not fit a length of 2"),
        (lambda: F.pack_ids([[1, 2], [3]], 2, 1), ValueError, "1 sequence.* do not fit 1 rows"),
        (lambda: jax.jit(ops.PackIds(4))(IDS), TypeError, "give the number of rows"),
        (lambda: F.mask_tokens(np.array([1000]), WORDS, key=0), ValueError, "has the id 1000"),
        (lambda: F.mask_tokens(np.array([1.0]), WORDS, key=0), TypeError, "integers"),
        (lambda: F.join_ids(np.array([2**40]), 4), ValueError, "fit int32"),
        (lambda: ops.MaskTokens(PIECES), ValueError, "mask_token must be a token"),
        (lambda: ops.MaskTokens(WORDS, random_share=0.3), ValueError, "add up"),
        (lambda: F.ids_to_text([-100], PIECES), ValueError, "has the id -100"),
        (lambda: ops.ToPaddedIds(PIECES, 2)(["the"], ["the"]), ValueError, "length, for a pair,"),
        (
            lambda: ops.SentencePieceTokenizer(
                SENTENCE_PIECES, SPieceTokenizerOutType.INT, special_tokens=["<x>"]
            ),
            ValueError,
            "the model has no id",
        ),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_the_masked_lm_example_builds_its_batch():
    example = runpy.run_path(Path(__file__).parents[1] / "examples" / "masked_lm.py")
    vocab = ops.Vocab.from_list([*PIECES.vocab(), "[MASK]"])
    batch = example["masked_batch"](
        vocab, ["The lamps, " * 9, "walking"], ["the", "walks " * 50], ap.random.key(0)
    )
    assert {name: x.shape for name, x in batch.items()} == dict.fromkeys(
        ["input_ids", "attention_mask", "token_type_ids", "labels"], (2, example["LENGTH"])
    )
    chosen = batch["labels"] != -100
    assert chosen.any()
    assert batch["attention_mask"][chosen].all()
    assert set(batch["labels"][chosen]) <= set(range(4, 12))


if __name__ == "__main__":
    record()
