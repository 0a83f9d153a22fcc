"""Each text op against MindSpore's, on a sentence and on a page. Arguments select rows by name."""

import lzma
import sys
import tempfile
from collections import Counter
from pathlib import Path
from pydoc_data.topics import topics

import mindspore
import mindspore.dataset.text as ms
import numpy as np
from timing import OURS, compare

from arrayprep import functional as F, ops

SIZES = {"100 characters": (100, 50), "20,000 characters": (20_000, 1)}
# A direct call of MindSpore's takes a second even for a sentence. The long text shows the search itself.
JIEBA_SIZES = {"100 characters": (100, 1), "1,000,000 characters": (10**6, 1)}
ENGLISH = " ".join(" ".join(topics.values()).split())[5000:]
JIEBA_DATA = Path(F.__file__).parent / "text" / "jieba" / "data"


def write_files(folder):
    """Models for both libraries, and Chinese text drawn from the dictionary by frequency."""
    random = np.random.default_rng(0)
    dictionary = lzma.decompress((JIEBA_DATA / "dictionary.txt.xz").read_bytes()).decode()
    (folder / "mp").write_text(dictionary.replace("\n", " x\n"), "utf-8")
    (folder / "hmm").write_bytes(lzma.decompress((JIEBA_DATA / "markov.txt.xz").read_bytes()))
    words, counts = dictionary.split()[::2], np.array(dictionary.split()[1::2], float)
    drawn = random.choice(len(words), 600_000, p=counts / counts.sum())
    chinese = "".join(words[word] + "\uff0c" * (i % 8 == 7) for i, word in enumerate(drawn))
    common = [word for word, _ in Counter(ENGLISH.split()).most_common(3000)]
    grams = {
        f"{n}gram-{word[i : i + n]}" for word in common for n in (2, 3) for i in range(len(word) - n + 1)
    }
    for name, tokens in {"vectors": common, "grams": sorted(grams)}.items():
        lines = (" ".join([token, *map(str, random.random(100).round(4))]) for token in tokens)
        (folder / name).write_text("\n".join(lines), "utf-8")
    letters = sorted(set(ENGLISH) - {" "})
    pieces = dict.fromkeys(["[UNK]", *common, *letters, *(f"##{letter}" for letter in letters)])
    (folder / "vocab").write_text("\n".join(pieces), "utf-8")
    (folder / "corpus").write_text(ENGLISH[:100_000].replace(". ", ".\n"), "utf-8")
    model = F.SentencePieceVocab.from_file([folder / "corpus"], 1000, 1.0, ops.SentencePieceModel.BPE)
    F.SentencePieceVocab.save_model(model, folder, "model")
    return chinese


def rows(folder):
    """How to build each op from a library's module, and its inputs for a number of characters."""
    chinese = write_files(folder)

    def path(name):
        return str(folder / name)

    def text(size):
        return [ENGLISH[:size]]

    def accented(size):
        return [ENGLISH[:size].replace("e", "é").replace("A", "\uff21")]

    def words(size):
        return [np.array(ENGLISH[:size].split())]

    def ids(size):
        return [np.arange(size // 5)]

    def digits(size):
        return [np.arange(size // 5).astype(str)]

    def vocab(m):
        return m.Vocab.from_file(path("vocab"))

    def dtype(m, name):
        return getattr(mindspore, name) if m is ms else name

    return {
        "WhitespaceTokenizer": (lambda m: m.WhitespaceTokenizer(), text),
        "WhitespaceTokenizer, offsets": (lambda m: m.WhitespaceTokenizer(True), accented),
        "UnicodeCharTokenizer": (lambda m: m.UnicodeCharTokenizer(), accented),
        "UnicodeCharTokenizer, offsets": (lambda m: m.UnicodeCharTokenizer(True), accented),
        "UnicodeScriptTokenizer": (lambda m: m.UnicodeScriptTokenizer(), accented),
        "RegexTokenizer": (lambda m: m.RegexTokenizer(r"\s+"), text),
        "RegexTokenizer, kept, offsets": (lambda m: m.RegexTokenizer(r"\s+|\p{P}", r"\p{P}", True), text),
        "PythonTokenizer": (lambda m: m.PythonTokenizer(str.split), lambda n: [np.array(*text(n))]),
        "BasicTokenizer": (lambda m: m.BasicTokenizer(True), accented),
        "BertTokenizer, offsets": (
            lambda m: m.BertTokenizer(vocab(m), lower_case=True, with_offsets=True),
            accented,
        ),
        "WordpieceTokenizer": (lambda m: m.WordpieceTokenizer(vocab(m)), words),
        "WordpieceTokenizer, offsets": (lambda m: m.WordpieceTokenizer(vocab(m), with_offsets=True), words),
        "JiebaTokenizer": (lambda m: m.JiebaTokenizer(path("hmm"), path("mp")), lambda n: [chinese[:n]]),
        "SentencePieceTokenizer": (
            lambda m: m.SentencePieceTokenizer(path("model"), m.SPieceTokenizerOutType.INT),
            text,
        ),
        "CaseFold": (lambda m: m.CaseFold(), text),
        "CaseFold, accented": (lambda m: m.CaseFold(), accented),
        "NormalizeUTF8": (lambda m: m.NormalizeUTF8(), accented),
        "RegexReplace": (lambda m: m.RegexReplace(r"\p{P}+", " "), text),
        "RegexReplace, group": (lambda m: m.RegexReplace(r"(\w+)ing", "$1"), text),
        "FilterWikipediaXML": (lambda m: m.FilterWikipediaXML(), text),
        "Lookup": (lambda m: m.Lookup(vocab(m), "[UNK]"), words),
        "ToVectors": (lambda m: m.ToVectors(m.Vectors.from_file(path("vectors"))), words),
        "ToVectors, CharNGram": (lambda m: m.ToVectors(m.CharNGram.from_file(path("grams"))), words),
        "ToNumber, int32": (lambda m: m.ToNumber(dtype(m, "int32")), digits),
        "ToNumber, float32": (lambda m: m.ToNumber(dtype(m, "float32")), digits),
        "Ngram": (lambda m: m.Ngram([2, 3]), words),
        "AddToken": (lambda m: m.AddToken("[CLS]"), words),
        "SlidingWindow, strings": (lambda m: m.SlidingWindow(3), words),
        "SlidingWindow, ids": (lambda m: m.SlidingWindow(3), ids),
        "Truncate": (lambda m: m.Truncate(512), words),
        "TruncateSequencePair": (lambda m: m.TruncateSequencePair(512), lambda n: ids(n) * 2),
    }


def repeated(op, inputs, times):
    return lambda: [op(*inputs) for _ in range(times)]


def main():
    with tempfile.TemporaryDirectory() as folder:
        for name, (build, inputs_of) in rows(Path(folder)).items():
            if any(part in name for part in sys.argv[1:] or [""]):
                built = {OURS: build(ops.text), "MindSpore": build(ms)}
                sizes, rounds = (JIEBA_SIZES, 3) if name == "JiebaTokenizer" else (SIZES, 9)
                for label, (size, times) in sizes.items():
                    contenders = {who: repeated(op, inputs_of(size), times) for who, op in built.items()}
                    compare(f"{name}: {label}", contenders, items=times, target=1, rounds=rounds)


if __name__ == "__main__":
    main()
