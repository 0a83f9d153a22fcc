"""Vocabularies, vectors and models: their files as people save them, and their saved state."""

import copy
import pickle
import random
import warnings

import numpy as np
import pytest
from harness.backends import kernels_that_ran
from harness.texts import PIECES, SENTENCE_PIECES, VECTORS

import arrayprep as ap
from arrayprep import JiebaMode, SentencePieceModel, SPieceTokenizerOutType, functional as F, ops
from arrayprep.functional.text import vector_files

SAVED_AS = {
    "clean": lambda text: text.encode(),
    "notepad": lambda text: (text + "\n\n\n").replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
}
# It favours words of two characters that start with 甲 or 丙.
MARKOV = """# B E M S
-1 -99 -99 -1
-99 0 -99 -99
-1 -99 -99 -1
-99 -9 -9 -99
-1 -99 -99 -1
甲:-1,丙:-1
乙:-1
乙:-9
甲:-9,丙:-9"""


@pytest.fixture
def write(tmp_path):
    def write(content, name="file.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.fixture(params=SAVED_AS.values(), ids=SAVED_AS)
def save(request, write):
    return lambda text, name="file.txt": write(request.param(text), name)


def test_a_vocabulary_reads_like_the_clean_file(save):
    vocab = F.Vocab.from_file(
        save("a\n\u2028\nNew York\n \n月"), special_tokens=["<unk>"], special_first=False
    )
    assert vocab.vocab() == {"a": 0, "\u2028": 1, "New York": 2, " ": 3, "月": 4, "<unk>": 5}


@pytest.mark.parametrize(
    "header",
    ["", "token,count\n", "sep=,\nWord,n\n", '"token","count"\n', "Words of 2020,\n,\ntoken,count\n"],
)
def test_a_vocabulary_with_counts(save, header):
    path = save(header + 'a b,9\n",",8\n",7\nc,1')
    assert F.Vocab.from_file(path, ",", 3).vocab() == {"a b": 0, ",": 1, '"': 2}


def test_blank_lines_between_tokens_are_skipped_or_counted(save):
    path = save("a\n\n\nb")
    with pytest.warns(UserWarning, match="line 2: a blank line is skipped"):
        assert F.Vocab.from_file(path).vocab() == {"a": 0, "b": 1}
    assert F.Vocab.from_file(path, count_blank_lines=False).vocab() == {"a": 0, "b": 1}
    counted = F.Vocab.from_file(path, "", None, ["?"], False, count_blank_lines=True)
    assert counted.vocab() == {"a": 0, "b": 3, "?": 4}


def test_a_spreadsheets_empty_rows_are_blank_lines(write):
    assert F.Vocab.from_file(write("\nword,count\na,1\nb,2\n,\n,"), ",").vocab() == {"a": 0, "b": 1}


def test_a_missing_count_does_not_hide_the_header(write):
    path = write("token,count\na,n/a\nb,2\nc,1\n  ")
    assert F.Vocab.from_file(path, ",").vocab() == {"a": 0, "b": 1, "c": 2}


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_a_quoted_token_may_hold_line_breaks(save, delimiter):
    path = save('token,count\n"a\nb",9\n"\n",8\n"c,""\n\nd",7\n"e,6\nf",5\n"g\nh,4'.replace(",", delimiter))
    tokens = ["a\nb", "\n", f'c{delimiter}"\n\nd', '"e', 'f"', '"g', "h"]
    assert F.Vocab.from_file(path, delimiter).vocab() == {token: i for i, token in enumerate(tokens)}


def test_a_word_that_can_never_match_is_pointed_out(write):
    for add in (lambda op: op.add_word("New York"), lambda op: op.add_dict(write("New York 5 ns"))):
        with pytest.warns(UserWarning, match="'New York', will never be found"):
            add(ops.JiebaTokenizer())


def test_a_header_can_be_declared_or_denied(write):
    assert F.Vocab.from_file(write("word\na"), header=True).vocab() == {"a": 0}
    assert F.Vocab.from_file(write("word,n\nb,1"), ",", header=False).vocab() == {"word": 0, "b": 1}
    assert F.Vocab.from_file(write("a,NaN\nb,1"), ",").vocab() == {"a": 0, "b": 1}


@pytest.mark.parametrize("header", ["", "4 2\n", "word x y\n"])
def test_vectors_read_like_the_clean_file(save, header):
    path = save(header + "a 1 2 \nx y 3 4\na 9 9\n\u00a0\t5  6")
    found = F.to_vectors(["x y", "a", "\u00a0", "x"], F.GloVe.from_file(path))
    assert found.tolist() == [[3, 4], [1, 2], [5, 6], [0, 0]]
    assert len(F.FastText.from_file(path, 2)) == 2


def test_a_header_of_sizes_settles_the_dimension_and_shows_a_cut_file(write):
    path = write("3 2\nWindows 7 1 2\nb 3 4")
    with pytest.warns(UserWarning, match="promises 3 vectors, but there are 2"):
        assert F.to_vectors("Windows 7", F.Vectors.from_file(path)).tolist() == [1, 2]
    assert len(F.Vectors.from_file(path, 2)) == 2


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_the_matrix_and_the_progress_bar_are_sized_by_the_lines(write, end):
    assert vector_files._line_count(write(end.join(["a\t1\t2"] * 5))) == 5


def test_vectors_span_blocks(write):
    matrix = np.arange(300 * 1000, dtype=np.float32).reshape(300, 1000)
    lines = [" ".join([f"w{i % 290}", *map(str, row)]) for i, row in enumerate(matrix.tolist())]
    vectors = F.Vectors.from_file(write("\n".join(lines)))
    np.testing.assert_array_equal(F.to_vectors([f"w{i}" for i in range(290)], vectors), matrix[:290])


@pytest.fixture
def files_count_as_large(monkeypatch):
    monkeypatch.setattr(vector_files, "_NUMBERS_WORTH_A_KERNEL", 0)


def many_numbers(*last):
    """700 rows of 100, in every short notation."""
    rng = random.Random(0)
    styles = ["{:.5g}", "{:+.3f}", "{:.8e}", "{:.14E}", "{:.0f}", "{:#.0f}", "{:012.4f}"]
    numbers = [rng.choice(styles).format(rng.gauss(0, 10.0 ** rng.randint(-2, 6))) for _ in range(70_000)]
    numbers[-len(last) :] = last
    return numbers, "\n".join(" ".join([f"w{i}", *numbers[100 * i : 100 * i + 100]]) for i in range(700))


@pytest.mark.parametrize(
    ("last", "is_short"),
    [
        (["-0", "-0.0e3", ".5", "-.5e+1", "5.", "999999999999999", "1e22", "1e-22", "16777217"], True),
        (["0.1234567890123456789"], False),
        (["123456789012345678901234567890"], False),
        (["1e23"], False),
        (["1e-45"], False),
        (["1e-99999999999999999999"], False),
    ],
)
@pytest.mark.usefixtures("files_count_as_large")
def test_a_large_files_numbers_equal_pythons_to_the_bit(write, last, is_short):
    numbers, text = many_numbers(*last)
    with kernels_that_ran("numpy") as ran:
        vectors = F.Vectors.from_file(write(text))
    assert ("parse_decimals" in ran) == is_short
    found = F.to_vectors([f"w{i}" for i in range(700)], vectors)
    assert found.tobytes() == np.array([float(number) for number in numbers], np.float32).tobytes()


@pytest.mark.parametrize(
    "junk", ["-", ".", "-.", "1e", "1e+", "e5", "1.2.3", "--1", "1-", "1,5", "1é", "nan"]
)
@pytest.mark.usefixtures("files_count_as_large")
def test_a_large_files_bad_number_is_named(write, junk):
    with pytest.raises(ValueError, match="line 700: the vector is not all finite"):
        F.Vectors.from_file(write(many_numbers(junk, "1")[1]))


def test_a_small_file_needs_no_kernel(write):
    with kernels_that_ran("numpy") as ran:
        assert len(F.Vectors.from_file(write(many_numbers("1")[1]))) == 700
    assert not ran


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (F.Vocab.from_file, b"a\ncaf\xe9", "line 2: the text is not utf-8"),
        (F.Vocab.from_file, "a\nb\na", "line 3: .*duplicate of line 1"),
        (lambda path: F.Vocab.from_file(path, encoding="utf-16"), "ab\nc", "line 1: the text is not utf-16"),
        (F.Vectors.from_file, "a 1,5 2,5\nb 3 4", "line 1: expected a token and its numbers"),
        (lambda path: ops.JiebaTokenizer(mp_path=path), "甲乙 n\n乙 4", "line 1: expected a word, a count"),
        (lambda path: F.Vocab.from_file(path, ","), "a;1\nb;2", "line 1: the delimiter seems to be ';'"),
        (
            lambda path: F.Vocab.from_file(path, ","),
            "id,token\n0,a\n1,b",
            "line 1: the tokens must be in the first",
        ),
        (F.Vocab.from_file, "\n", "holds no tokens"),
        (lambda path: F.Vocab.from_file(path, ","), "token,count\n", "holds no tokens"),
        (F.Vectors.from_file, "a 1 2\nb 3", "line 2: expected a token and 2 numbers"),
        (F.Vectors.from_file, "a 1 2\nb 3 4 5\nc 6 7 8", "line 1: expected a token and 3 numbers"),
        (F.Vectors.from_file, "a 1 2\n\nb 3 4,5", "line 3: the vector is not all finite"),
        (F.Vectors.from_file, "a 1 2\nb 3 1e99", "line 2: the vector is not all finite"),
        (F.Vectors.from_file, "", "holds no vectors"),
        (lambda path: ops.JiebaTokenizer(mp_path=path), "甲 1 n\n乙 n", "line 2: expected a word, a count"),
        (ops.JiebaTokenizer, MARKOV.replace("-99 0", "0"), "line 3: expected four"),
        (ops.JiebaTokenizer, "0 0 0 0", "must have 9 lines"),
        (F.SentencePieceVocab.load_model, "no model", "not a SentencePiece model"),
        (lambda p: F.SentencePieceVocab.from_file([p], 9, 1, SentencePieceModel.BPE), b"a\n\xe9a", "line 2"),
    ],
)
def test_a_bad_file_is_named(write, read, content, message):
    with pytest.raises(ValueError, match=f"file.txt.*{message}"):
        read(write(content))


def test_vocabulary_queries_and_duplicates():
    vocab = F.Vocab.from_dict({"a": 7, "b": 0})
    assert (vocab.tokens_to_ids("a"), vocab.tokens_to_ids(["z"])) == (7, [-1])
    assert vocab.ids_to_tokens(np.array([[0, 1]])) == [["b", ""]]
    with pytest.raises(ValueError, match="duplicate: 'a'"):
        F.Vocab.from_list(["a"], ["a"])


def test_vocabularies_from_a_dataset():
    data = ap.dataset.NumpySlicesDataset({"text": np.array([list("cbab"), list("cdcb"), list("eeee")])})
    assert F.Vocab.from_dataset(data).vocab() == {"e": 0, "b": 1, "c": 2, "a": 3, "d": 4}
    assert F.Vocab.from_dataset(data, ["text"], (None, 3), 1, ["?"]).vocab() == {"?": 0, "b": 1}
    assert len(F.SentencePieceVocab.from_dataset(data, ["text"], 9, 1.0, SentencePieceModel.CHAR, {})) == 9
    with pytest.raises(ValueError, match="columns names 'txet'"):
        F.Vocab.from_dataset(data, "txet")


@pytest.mark.parametrize("header", ["", "word count tag\n"])
def test_jiebas_modes_on_its_files(save, header):
    paths = save(MARKOV, "hmm"), save(header + "甲乙丙 5 n\nNew York 2 ns\n丁 9", "mp")
    found = {
        mode.name: "|".join(F.jieba_tokenizer("甲乙丙丙乙丁 a1 2.5", *paths, mode)) for mode in JiebaMode
    }
    assert found["MP"] == "甲乙丙|丙|乙|丁| |a|1| |2|.|5"
    assert found["MIX"] == "甲乙丙|丙乙|丁| |a1| |2.5"
    assert found["HMM"] == "甲乙|丙|丙乙|丁| |a1| |2.5"


def test_added_words_reach_a_container_but_no_other_tokenizer(save):
    op = ops.JiebaTokenizer(mode=JiebaMode.MP)
    chain = ops.Compose([op])
    assert chain("南京市长江大桥").tolist() == ["南京市", "长江大桥"]
    with pytest.warns(UserWarning, match="line 3: skipped 1"):
        op.add_dict(save("江大桥 20000000\n杭研\none two three"))
    assert chain("南京市长江大桥杭研").tolist() == ["南京市", "长", "江大桥", "杭研"]
    assert ops.JiebaTokenizer(mode=JiebaMode.MP)("杭研").tolist() == ["杭", "研"]


@pytest.mark.parametrize(
    "line", ["杭研", "杭研 nz", "杭研 50 nz", "杭研\t50", "杭研,50,nz", "杭研;50", "杭研,,\n,,"]
)
def test_every_form_of_a_users_word(write, line):
    assert ops.JiebaTokenizer(mode=JiebaMode.MP).add_dict(write(line))("杭研").tolist() == ["杭研"]


def test_jiebas_files_in_another_encoding(write):
    paths = write(MARKOV.encode("gbk"), "hmm"), write("丁丁 5\n戊 1".encode("gbk"), "mp")
    assert ops.JiebaTokenizer(*paths, encoding="gbk")("丁丁丙乙").tolist() == ["丁丁", "丙乙"]


def test_a_copy_learns_words_by_itself():
    op = ops.JiebaTokenizer(mode=JiebaMode.MP)
    assert copy.copy(op).add_word("杭研")("杭研").tolist() == ["杭研"]
    assert op("杭研").tolist() == ["杭", "研"]


def test_sentences_too_long_to_train_on_are_reported(write):
    path = write("ab\n" + "c" * 4193)
    with pytest.warns(UserWarning, match="left out 1 sentence"):
        assert len(F.SentencePieceVocab.from_file([path], 9, 1.0, SentencePieceModel.CHAR)) == 6
    params = {"max_sentence_length": "5000"}
    assert len(F.SentencePieceVocab.from_file([path], 9, 1.0, SentencePieceModel.CHAR, params)) == 7


def test_empty_models_are_refused():
    with pytest.raises(ValueError, match="mode is empty"):
        ops.SentencePieceTokenizer(F.SentencePieceVocab(), SPieceTokenizerOutType.INT)
    with pytest.raises(ValueError, match="vectors is empty"):
        ops.ToVectors(F.GloVe())


READERS = {
    "labels": (F.read_ranges, "label,start,end\nfrog,1.5,2\ngoat,3,4"),
    "labels by position": (F.read_ranges, "1.5\t2\tfrog\n3\t4\ta goat"),
    "vocabulary": (lambda path: F.Vocab.from_file(path, ","), 'word,count\na,3\n",",2\nb,1'),
    "vectors": (F.Vectors.from_file, "3 2\na 1 2\nx y 3 4\nb -1e-3 .5"),
    "dictionary": (lambda path: ops.JiebaTokenizer(mp_path=path), "甲乙 5 n\n丙 2\n丁 1 v"),
    "user words": (lambda path: ops.JiebaTokenizer().add_dict(path), "甲乙 5 n\n丙\n丁 v"),
    "model": (ops.JiebaTokenizer, MARKOV),
}
DAMAGE = [
    *(bytes([byte]) for byte in b' \t\n\r\0,;:"#-.0e\xff'),
    *(text.encode() for text in ["", "\ufeff", "\u2028", "²", "\u0663", "nan", "1e999", "9" * 5000, "sep=,"]),
]


@pytest.mark.parametrize(("read", "clean"), READERS.values(), ids=READERS)
def test_a_damaged_file_is_read_or_named(tmp_path, read, clean):
    draw, unnamed = random.Random(0), []
    for i in range(150):
        content = bytearray(clean.encode())
        for _ in range(draw.randint(1, 4)):
            start = draw.randrange(len(content) + 1)
            content[start : start + draw.choice([0, 0, 1, 3, 9])] = draw.choice(DAMAGE)
        (path := tmp_path / f"{i}.txt").write_bytes(content)
        try:
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                read(path)
        except ValueError as error:
            if str(path) not in str(error):
                unnamed.append((bytes(content), error))
    assert not unnamed


def test_copies_of_ops_need_no_file(write, tmp_path):
    jieba = ops.JiebaTokenizer(write(MARKOV, "hmm"), write("丁丁 5\n戊 1", "mp")).add_word("乙丁")
    F.SentencePieceVocab.save_model(SENTENCE_PIECES, tmp_path, "model")
    pieces = ops.SentencePieceTokenizer(tmp_path / "model", SPieceTokenizerOutType.INT)
    for path in tmp_path.iterdir():
        path.unlink()
    for twin in (pickle.loads(pickle.dumps(jieba)), ops.JiebaTokenizer._restored(jieba._saved())):
        assert twin("丁丁丙乙。乙丁").tolist() == ["丁丁", "丙乙", "。", "乙丁"]
    assert pickle.loads(pickle.dumps(pieces))("a").tolist() == [5, 3]


@pytest.mark.parametrize("value", [PIECES, VECTORS, SENTENCE_PIECES, ops.JiebaTokenizer()], ids=repr)
def test_saved_state_comes_back_and_is_checked(value):
    state = value._saved()
    np.testing.assert_equal(type(value)._restored(state)._saved(), state)
    for broken in [{}, state | {"extra": 1}, *(state | {name: 1.5} for name in state)]:
        with pytest.raises((TypeError, ValueError)):
            type(value)._restored(broken)
