"""Hold padded ids, pairs and decoding against the tokenizers of BERT, T5 and XLM-R in transformers.

The text is that of compare_bert_ids.py, with special tokens put in. It needs the network and `transformers`.
"""

import argparse
import random
from pathlib import Path

from compare_bert_ids import translations
from huggingface_hub import hf_hub_download
from transformers import AutoTokenizer

from arrayprep import SPieceTokenizerOutType, functional as F, ops

LENGTH = 32


def bert(name):
    vocab = ops.Vocab.from_file(hf_hub_download(name, "vocab.txt"))
    tokenizer = ops.BertTokenizer(vocab, lower_case=True, original_rules=True)
    return tokenizer, ops.ToPaddedIds(vocab, LENGTH), ["[MASK]", "[SEP]"]


def sentence_pieces(path, before, after, **framing):
    model, special = ops.SentencePieceVocab.load_model(path), [*before, *after]
    tokenizer = ops.SentencePieceTokenizer(model, SPieceTokenizerOutType.STRING, special_tokens=special)
    framing |= {"end_token": "</s>", "pad_token": "<pad>", "unknown_token": "<unk>"}
    return (
        tokenizer,
        ops.ToPaddedIds(model.to_vocab(before, after), LENGTH, **framing),
        ["</s>", *after[-12:]],
    )


def t5(name):
    sentinels = [f"<extra_id_{i}>" for i in reversed(range(100))]
    path = hf_hub_download(name, "spiece.model")
    return sentence_pieces(path, ["<pad>", "</s>", "<unk>"], sentinels, start_token=None)


def xlm_r(name):
    path, before = hf_hub_download(name, "sentencepiece.bpe.model"), ["<s>", "<pad>", "</s>", "<unk>"]
    return sentence_pieces(path, before, ["<mask>"], start_token="<s>", middle_tokens=["</s>"] * 2)


MODELS = {
    "google-bert/bert-base-uncased": bert,
    "google-t5/t5-small": t5,
    "FacebookAI/xlm-roberta-base": xlm_r,
}


def report(what, inputs, ours, theirs):
    wrong = [row for row in zip(inputs, ours, theirs, strict=True) if row[1] != row[2]]
    print(f"  {what}: {len(wrong):,} of {len(inputs):,} differ")
    for row in sorted(wrong, key=lambda row: len(str(row)))[:3]:
        print(f"    {row!a:.300}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("/usr/share/locale"))
    parser.add_argument("--megabytes", type=float, default=1)
    given = parser.parse_args()
    plain, languages = translations(given.folder, given.megabytes)
    print(f"{len(plain):,} texts from {languages} locales")
    for name, build in MODELS.items():
        (tokenizer, padding, special), rng = build(name), random.Random(0)
        places = [rng.randint(0, len(text)) for text in plain]
        texts = [
            f"{t[:i]}{rng.choice(['', rng.choice(special)])}{t[i:]}"
            for t, i in zip(plain, places, strict=True)
        ]
        peer, encode = AutoTokenizer.from_pretrained(name), ops.Compose([tokenizer, padding])
        print(name)
        for what, inputs in {"texts": [texts], "pairs": [texts, texts[::-1]]}.items():
            theirs = peer(*inputs, padding="max_length", truncation=True, max_length=LENGTH)
            ours = dict(
                zip(["input_ids", "attention_mask", "token_type_ids"], encode.batch(*inputs), strict=False)
            )
            for field in sorted(ours.keys() & theirs.keys()):
                report(
                    f"{field} of {what}", [*zip(*inputs, strict=True)], ours[field].tolist(), theirs[field]
                )
        ids, scheme = theirs["input_ids"], "wordpiece" if build is bert else "sentencepiece"
        decoded = F.ids_to_text(ids, padding.vocab, scheme, skip_tokens=peer.all_special_tokens)
        report("decoding", texts, decoded.tolist(), peer.backend_tokenizer.decode_batch(ids))


if __name__ == "__main__":
    main()
