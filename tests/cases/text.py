import dataclasses

import numpy as np
from harness.case import RECORDED, Case
from harness.mindspore import counterpart
from harness.texts import PIECES, SENTENCE_PIECES, VECTORS

from arrayprep import JiebaMode, NormalizeForm, SPieceTokenizerOutType, ops

MIXED = np.array("Zoë's iPhone15 在北京\u3000costs $5.99,\tдий 🙂!")
COMPAT = np.array(["Straße \ufb01sh", "\uff21\u2460 soft\xadhyphen e\u0301 \u0130"])
WORDS = np.array(["the", "lamp", "is", "月"])
IDS = np.arange(11, 18, dtype=np.int32)
CHINESE = np.array("他来到了网易杭研大厦")


class Text(Case):
    """A case on strings."""

    def __init__(self, op, *inputs, gives=RECORDED, **options):
        super().__init__(op, *map(np.asarray, inputs), gives=gives, host=True, **options)

    def from_mindspore(self):
        from mindspore.dataset import text

        if "vocab" not in vars(self.op):
            return super().from_mindspore()
        given = {f.name: vars(self.op)[f.name] for f in dataclasses.fields(self.op)}
        changed = {
            f.name: counterpart(given[f.name])
            for f in dataclasses.fields(self.op)
            if given[f.name] != f.default
        }
        changed["vocab"] = text.Vocab.from_dict(self.op.vocab.vocab())
        return getattr(text, type(self.op).__name__)(**changed)(*self.inputs)


def spans(tokens, starts, ends):
    return tokens, np.uint32(starts), np.uint32(ends)


CASES = [
    Text(ops.WhitespaceTokenizer(), "a\x1cb c\u200bd\xa0e"),
    Text(ops.WhitespaceTokenizer(True), MIXED),
    Text(ops.WhitespaceTokenizer(True), " "),
    Text(ops.UnicodeCharTokenizer(True), MIXED),
    Text(ops.UnicodeScriptTokenizer(), MIXED),
    Text(ops.UnicodeScriptTokenizer(True, True), MIXED),
    Text(ops.RegexTokenizer(r"(\s)+|\p{Han}"), MIXED),
    Text(ops.RegexTokenizer(r"\s+|\p{P}", r"\p{P}", True), MIXED, inert=["timeout"]),
    Text(ops.PythonTokenizer(str.split), "a b  c", gives=["a", "b", "c"]),
    Text(ops.BasicTokenizer(), MIXED),
    Text(ops.BasicTokenizer(True, True), MIXED),
    Text(ops.BasicTokenizer(normalization_form=NormalizeForm.NFKC), COMPAT[1]),
    Text(ops.BasicTokenizer(with_offsets=True), "[CLS] a[SEP][unused7][Other]"),
    Text(ops.BasicTokenizer(preserve_unused_token=False), "[CLS] a"),
    Text(ops.BasicTokenizer(True), "A [MASK] B", gives=["a", "[MASK]", "b"]),
    Text(ops.BasicTokenizer(True, original_rules=True), "Straße so\u200bft", gives=["straße", "soft"]),
    Text(ops.WordpieceTokenizer(PIECES), ["walking", "the", "walkq", "", "月"], kernels=["word_pieces"]),
    Text(ops.WordpieceTokenizer(PIECES, "@@", 5, "?"), ["walks", "walkss"]),
    Text(ops.WordpieceTokenizer(PIECES, unknown_token="", with_offsets=True), ["月s", "q", "walking"]),
    Text(ops.BertTokenizer(PIECES, lower_case=True), "Thé lamps, walking 月q"),
    Text(ops.BertTokenizer(PIECES, "@@", 5, "?", keep_whitespace=True), "walks  walkss"),
    Text(ops.BertTokenizer(PIECES, normalization_form=NormalizeForm.NFKC), "\uff54he"),
    Text(ops.BertTokenizer(PIECES, preserve_unused_token=False), "[CLS] the"),
    Text(
        ops.BertTokenizer(PIECES, lower_case=True, with_offsets=True),
        "Wálking 月",
        gives=spans(["walk", "##ing", "月"], [0, 5, 9], [5, 8, 12]),
    ),
    Text(ops.BertTokenizer(PIECES, original_rules=True), "walk\xading", gives=["walk", "##ing"]),
    # The examples of jieba's own manual. Other paths are tried in test_text_files.py.
    Text(
        ops.JiebaTokenizer(),
        CHINESE,
        gives=["他", "来到", "了", "网易", "杭研", "大厦"],
        kernels=["segment"],
        inert=["hmm_path", "mp_path", "encoding"],
    ),
    Text(
        ops.JiebaTokenizer(mode=JiebaMode.MP, with_offsets=True),
        "杭研大厦",
        gives=spans(["杭", "研", "大厦"], [0, 3, 6], [3, 6, 12]),
    ),
    Text(
        ops.SentencePieceTokenizer(SENTENCE_PIECES, SPieceTokenizerOutType.STRING),
        "ab z",
        gives=list("▁ab▁z"),
    ),
    Text(
        ops.SentencePieceTokenizer(SENTENCE_PIECES, SPieceTokenizerOutType.INT),
        "ab z",
        gives=np.int32([5, 3, 4, 5, 0]),
    ),
    Text(ops.CaseFold(), COMPAT),
    Text(ops.NormalizeUTF8(), COMPAT),
    Text(ops.NormalizeUTF8(NormalizeForm.NFD), MIXED),
    Text(ops.RegexReplace(r"(?<whole>\d+)\.(\d+)", r"$2\$${whole}"), MIXED, inert=["timeout"]),
    Text(ops.RegexReplace("[aeiou]", "", False), ["banana", "kiwi"], gives=["bnana", "kwi"]),
    Text(ops.FilterWikipediaXML(), "a <b>bold</b> lamp, lit in 1874!"),
    Text(ops.FilterWikipediaXML(), ["[[Rome|The River]]{{x}}", "#REDIRECT [[a]]"], gives=["the river", ""]),
    Text(ops.Lookup(PIECES), [["the", "月"]]),
    Text(ops.Lookup(PIECES, "[UNK]", "uint8"), WORDS, gives=np.uint8([4, 5, 1, 10])),
    Text(ops.ToPaddedIds(PIECES, 4), WORDS, gives=(np.int32([2, 4, 5, 3]), np.int32([1, 1, 1, 1]))),
    Text(ops.ToPaddedIds(PIECES, 3), [""], gives=(np.int32([2, 3, 0]), np.int32([1, 1, 0]))),
    Text(
        ops.ToPaddedIds(PIECES, 6, start_token=None, end_token="月", pad_token="[SEP]", unknown_token="the"),
        WORDS,
        gives=(np.int32([4, 5, 4, 10, 10, 3]), np.int32([1, 1, 1, 1, 1, 0])),
    ),
    Text(ops.ToVectors(VECTORS), [["the", "The"]], gives=np.float32([[[1, 2], [0, 0]]])),
    Text(ops.ToVectors(VECTORS, [7, 8], True), ["The", "no"], gives=np.float32([[1, 2], [7, 8]])),
    Text(ops.ToNumber("int8"), [" -128", "+4.7", "007"], gives=np.int8([-128, 4, 7])),
    Text(ops.ToNumber("float32"), ["-inf", "1e-2"], gives=np.float32([-np.inf, 0.01])),
    Text(ops.Ngram([3, 1, 9]), WORDS),
    Text(ops.Ngram(3, ("<", 5), (">", 1), "-"), WORDS),
    Text(ops.AddToken("<a longer token>"), WORDS),
    Text(ops.AddToken("。", False), WORDS.reshape(2, 2)),
    Case(ops.AddToken(101), IDS[:2], gives=np.int32([101, 11, 12])),
    Case(ops.AddToken(102, False), IDS[:0], gives=np.int32([102])),
    Text(ops.SlidingWindow(3), WORDS),
    Case(ops.SlidingWindow(2, -1), IDS, gives=RECORDED, inert=["axis"]),
    Case(ops.SlidingWindow(8), IDS, gives=np.int32([])),
    Text(ops.Truncate(2), WORDS),
    Case(ops.Truncate(2), IDS[:6].reshape(2, 3), gives=RECORDED),
    Case(ops.Truncate(9), IDS, gives=IDS),
    Case(ops.TruncateSequencePair(9), IDS, IDS.astype(np.float32), gives=RECORDED),
    Case(ops.TruncateSequencePair(7), IDS[:2], IDS, gives=RECORDED),
    Text(ops.TruncateSequencePair(5), IDS, WORDS),
]
