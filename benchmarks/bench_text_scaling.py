"""Text ops on 1 MB and on 10 MB, of prose and of text built to be slow. Linear work gives a ratio near 10."""

import sys
import time

from arrayprep import NormalizeForm, ops

VOCAB = ops.Vocab.from_list(["[UNK]", "the", "a", "##a", "月"])
PROSE, CHINESE, MARKS = "The café's lamp, 月 1874. ", "他来到了网易杭研大厦", "\u0301\u0323"
MARKUP = ["<", "&lt;", "&lt;ref", "&", "{{", "[[a:", "[[category:", "[[image:", "[[", "|1"]
ROWS = [
    (ops.WhitespaceTokenizer(True), [PROSE]),
    (ops.UnicodeCharTokenizer(True), [PROSE]),
    (ops.UnicodeScriptTokenizer(True, True), [PROSE]),
    (ops.RegexTokenizer(r"\s+"), [PROSE]),
    (ops.RegexReplace(r"\p{P}", ""), [PROSE]),
    (ops.BasicTokenizer(normalization_form=NormalizeForm.NFC, with_offsets=True), ["cafe\u0301 ", MARKS]),
    (ops.BertTokenizer(VOCAB, lower_case=True, with_offsets=True), [PROSE, "[CLS]"]),
    (ops.BertTokenizer(VOCAB, max_bytes_per_token=2**30), ["a"]),
    (ops.JiebaTokenizer(), [CHINESE]),
    (ops.CaseFold(), [PROSE, "\u0301\xad\u0323"]),
    (ops.NormalizeUTF8(), [MARKS]),
    (ops.FilterWikipediaXML(), [PROSE, *MARKUP]),
]


def seconds(op, unit, size):
    text = unit * (size // len(unit.encode()))
    start = time.process_time()
    op(text)
    return time.process_time() - start


def main():
    for op, units in ROWS:
        name = type(op).__name__
        for unit in units if any(part in name for part in sys.argv[1:] or [""]) else []:
            op(unit)
            small, large = seconds(op, unit, 10**6), seconds(op, unit, 10**7)
            print(
                f"{name:<24}{unit!a:<28.26}{small:6.2f} s{large:7.2f} s  ratio {large / small:4.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
