"""BertTokenizer with Lookup on English paragraphs, against MindSpore and Hugging Face `tokenizers`.

It downloads the vocabulary of google-bert/bert-base-uncased. An argument names a text file to use in place of
Python's reference manual, with a blank line between paragraphs.
"""

import os
import sys
from pathlib import Path
from pydoc_data.topics import topics

import mindspore.dataset.text as ms
import tokenizers
from huggingface_hub import hf_hub_download
from timing import OURS, compare

from arrayprep import ops

MODEL = "google-bert/bert-base-uncased"


def paragraphs_of(text):
    paragraphs = (" ".join(block.split()) for block in text.split("\n\n"))
    return list(dict.fromkeys(paragraph for paragraph in paragraphs if len(paragraph) >= 200))


def main():
    os.environ["RAYON_NUM_THREADS"] = "1"
    texts = paragraphs_of(
        Path(sys.argv[1]).read_text("utf-8") if sys.argv[1:] else "\n".join(topics.values())
    )
    vocab_path = hf_hub_download(MODEL, "vocab.txt")
    vocab, their_vocab = ops.Vocab.from_file(vocab_path), ms.Vocab.from_file(vocab_path)

    def ours(**options):
        return ops.Compose([ops.BertTokenizer(vocab, lower_case=True, **options), ops.Lookup(vocab, "[UNK]")])

    def title(name, texts):
        size = sum(len(text.encode()) for text in texts)
        return f"{name}: {len(texts)} paragraphs, {size / 1e6:.2f} MB, time per kB", size / 1e3

    encode, encode_as_original = ours(), ours(original_rules=True)
    our_split, our_look_up = encode.transforms
    split, look_up = ms.BertTokenizer(their_vocab, lower_case=True), ms.Lookup(their_vocab, "[UNK]")
    few = texts[:300]
    for way, run in {
        "In a Compose": lambda: list(map(encode, few)),
        "As two calls": lambda: [our_look_up(our_split(text)) for text in few],
    }.items():
        name, kilobytes = title(way, few)
        contenders = {OURS: run, "MindSpore": lambda: [look_up(split(text)) for text in few]}
        compare(name, contenders, items=kilobytes, target=8, rounds=9)

    tokenizers.set_max_threads(1)
    peer = tokenizers.Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
    name, kilobytes = title("In a batch", texts)
    contenders = {
        OURS: lambda: encode.batch(texts),
        f"{OURS}, original_rules": lambda: encode_as_original.batch(texts),
        f"tokenizers {tokenizers.__version__}": lambda: peer.encode_batch(texts, add_special_tokens=False),
    }
    compare(name, contenders, items=kilobytes, target=0.8)


if __name__ == "__main__":
    main()
