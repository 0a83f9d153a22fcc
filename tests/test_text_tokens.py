"""Tokenizers and cleaning: the forms of input, offsets, patterns, and text built to be slow."""

import random
import unicodedata

import numpy as np
import pytest
from harness.texts import PIECES, SENTENCE_PIECES

from arrayprep import NormalizeForm, SPieceTokenizerOutType, functional as F, ops

AWKWARD = [
    *"ab S,[]\t\0月ßΣİé\xad\u200d\u0301\u0323\u0345\ufb01\uff21\uff76\uff9e\u1100\u1161\u11a8한🙂",
    "[CLS]",
    "walk",
    "ing",
]
FORMS = {
    "list": list,
    "fixed": np.array,
    "object": lambda x: np.array(x, object),
    "StringDType": lambda x: np.array(x, "T"),
}


def awkward_texts(count):
    draw = random.Random(0)
    return ["".join(draw.choices(AWKWARD, k=draw.randrange(12))) for _ in range(count)]


def sources(text, starts, ends):
    return [text.encode()[start:end].decode() for start, end in zip(starts, ends, strict=True)]


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_of_strings_works_and_none_is_cut(form):
    assert F.case_fold(form(["ß", "A"])).tolist() == ["ss", "a"]
    assert F.add_token(form(["a"]), "longer").tolist() == ["longer", "a"]
    assert F.truncate(form(["a", "b"]), 1).tolist() == ["a"]
    assert F.lookup(form(["lamp"]), PIECES).tolist() == [5]
    assert [row.tolist() for row in ops.WhitespaceTokenizer().batch(form(["a b", "c"]))] == [
        ["a", "b"],
        ["c"],
    ]


def test_an_empty_list_takes_an_id_or_a_string():
    assert [row.tolist() for row in ops.AddToken(101).batch([[7], []])] == [[101, 7], [101]]
    assert F.add_token([], "a").tolist() == ["a"]


def test_trailing_zeros_survive():
    assert F.truncate(["a\0", "b"], 1).tolist() == ["a\0"]
    assert F.unicode_char_tokenizer("a\0").tolist() == ["a", "\0"]
    assert F.to_str(F.to_bytes(["ab"], "utf-16-le"), "utf-16-le").tolist() == ["ab"]


def test_offsets_point_into_the_text_as_given():
    text = "e\u0301te\u0301 ok"
    tokens, starts, ends = F.basic_tokenizer(text, lower_case=True, with_offsets=True)
    assert tokens.tolist() == ["ete", "ok"]
    assert sources(text, starts, ends) == ["e\u0301te\u0301", "ok"]
    assert F.char_offsets(text, starts).tolist() == [0, 6]
    with pytest.raises(ValueError, match="offset 2 is not at the edge"):
        F.char_offsets(text, [2])


@pytest.mark.parametrize(
    "options",
    [{"lower_case": True}, {"lower_case": True, "original_rules": True}]
    + [{"normalization_form": form} for form in NormalizeForm],
    ids=str,
)
def test_the_source_of_a_word_yields_that_word(options):
    plain, located = ops.BasicTokenizer(**options), ops.BasicTokenizer(**options, with_offsets=True)
    for text in awkward_texts(400):
        tokens, starts, ends = located(text)
        assert tokens.tolist() == plain(text).tolist()
        for token, source in zip(tokens, sources(text, starts, ends), strict=True):
            assert token in plain(source).tolist(), ascii(text)


@pytest.mark.parametrize(
    "op",
    [
        ops.WhitespaceTokenizer(True),
        ops.UnicodeCharTokenizer(True),
        ops.UnicodeScriptTokenizer(with_offsets=True),
        ops.RegexTokenizer(r"\b|,", ",", True),
        ops.RegexTokenizer(r"(a)|,", "a", True),
        ops.JiebaTokenizer(with_offsets=True),
    ],
    ids=repr,
)
def test_unchanged_tokens_are_slices_of_the_text(op):
    for text in awkward_texts(100):
        tokens, starts, ends = op(text)
        assert sources(text, starts, ends) == tokens.tolist()


@pytest.mark.parametrize(
    "options",
    [{"lower_case": True}, {"keep_whitespace": True}, {"original_rules": True}, {"unknown_token": ""}],
    ids=str,
)
@pytest.mark.parametrize("last", [ops.Lookup(PIECES, "the", "int16"), ops.ToPaddedIds(PIECES, 6)], ids=repr)
def test_a_tokenizer_composed_with_a_lookup_equals_the_two_steps(options, last):
    texts, tokenizer = awkward_texts(200), ops.BertTokenizer(PIECES, **options)
    both = ops.Compose([tokenizer, last])
    batch = both.batch(texts)
    for i, text in enumerate(texts):
        expected = last(tokenizer(text))
        from_batch = tuple(column[i] for column in batch) if isinstance(batch, tuple) else batch[i]
        np.testing.assert_array_equal(both(text), expected, strict=True)
        np.testing.assert_array_equal(from_batch, expected, strict=True)


def test_the_original_rules_count_characters_and_keep_sigma():
    vocab = F.Vocab.from_list(["é", "##é"])
    assert F.bert_tokenizer("é" * 100, vocab).tolist() == ["[UNK]"]
    assert len(F.bert_tokenizer("é" * 100, vocab, original_rules=True)) == 100
    tokens = F.basic_tokenizer("\u0394\u03a3 \u03c2 [unused1]", True, original_rules=True)
    assert tokens.tolist() == ["\u03b4\u03c3", "\u03c2", "[", "unused1", "]"]


def test_long_runs_of_marks_normalise_like_short_ones():
    text = "a" + "\u0301\u0323\uff9e\u0f73\u093e\u0344" * 400 + "b"
    for form in ("NFC", "NFKC", "NFD", "NFKD"):
        assert F.normalize_utf8(text, NormalizeForm[form]).item() == unicodedata.normalize(form, text)


def test_long_text_is_rewritten_like_its_words():
    forms = [ops.NormalizeUTF8(form) for form in NormalizeForm]
    for word in awkward_texts(150):
        for op in [ops.CaseFold(), *forms]:
            assert op(f"{word} " * 1024).item() == f"{op(word).item()} " * 1024, ascii(word)


def test_wikipedia_markup_goes_and_unclosed_markup_stays_as_words():
    page = "[[Image:x.png|thumb|20px|A lamp]] [[Category:Towers|T]] [[fr:Phare]] [http://a.b c]&nbsp;{{d [[e"
    assert F.filter_wikipedia_xml(page).item() == "a lamp towers c d e"


@pytest.mark.parametrize(
    ("run", "error", "message"),
    [
        (lambda: F.whitespace_tokenizer(["a", "b"]), ValueError, "batch"),
        (lambda: F.whitespace_tokenizer(b"a"), TypeError, "to_str"),
        (lambda: F.case_fold(["a", 1]), TypeError, "only strings, got 1"),
        (lambda: F.case_fold("a\udce9"), ValueError, "surrogate"),
        (lambda: F.basic_tokenizer("a\udce9"), ValueError, "lone surrogate"),
        (
            lambda: F.sentence_piece_tokenizer("a\udce9", SENTENCE_PIECES, SPieceTokenizerOutType.INT),
            ValueError,
            "lone surrogate",
        ),
        (lambda: F.truncate([1, "a"], 1), TypeError, "only strings, got 1"),
        (
            lambda: F.add_token(np.array([None], np.dtypes.StringDType(na_object=None)), "a"),
            TypeError,
            "got None",
        ),
        (lambda: F.regex_replace("a", "a", "$1"), ValueError, r"replace holds \$1"),
        (lambda: F.regex_replace("a", "((a{999}){999}){999}", ""), ValueError, "counted repeats"),
        (lambda: F.python_tokenizer(["a", "b c"], str.split), ValueError, "from 1 to 2 tokens"),
        (lambda: F.python_tokenizer("a", str.upper), TypeError, "must return a list"),
        (lambda: F.lookup("zebra", PIECES), ValueError, "'zebra' is not in the vocabulary"),
        (lambda: F.lookup("a", F.Vocab.from_dict({"a": 2049}), None, "float16"), ValueError, "does not fit"),
        (lambda: ops.ToPaddedIds(PIECES, 1), ValueError, "length must be from 2"),
        (lambda: ops.ToPaddedIds(PIECES, 8, pad_token="<pad>"), ValueError, "pad_token must be a token"),
        (lambda: F.add_token(np.uint8([1]), 300), ValueError, "uint8"),
        (lambda: F.add_token(np.array([1]), "a"), TypeError, "goes with strings"),
        (lambda: F.ngram(["a"], 2**30, ("", 2**30), ("", 2**30)), ValueError, "max_output_bytes"),
        (lambda: F.to_number(["1", "1,5"], "float32"), ValueError, "'1,5' cannot be read"),
        (lambda: F.to_number("1_000", "int32"), ValueError, "'1_000' cannot be read"),
        (lambda: F.to_number("128", "int8"), ValueError, "out of the range of int8"),
        (lambda: F.to_number("1e39", "float32"), ValueError, "out of the range of float32"),
    ],
)
def test_errors_name_the_cause(run, error, message):
    with pytest.raises(error, match=message):
        run()
