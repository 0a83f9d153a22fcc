"""Build a masked-LM batch of sentence pairs, check its ids against transformers, and have BERT fill it in.

    pip install '.[cpu,text]' torch transformers
    python examples/masked_lm.py

The first run downloads google-bert/bert-base-uncased.
"""

import sys

import numpy as np

from arrayprep import functional as F, ops

MODEL = "google-bert/bert-base-uncased"
LENGTH = 32
FIRSTS = [
    "The train left the station a few minutes after nine.",
    "She poured a cup of coffee and sat down to read the newspaper.",
    "Paris is the capital of France, and its largest city.",
    "When the rain stopped, the children ran outside to play in the garden behind their grandmother's house.",
]
SECONDS = [
    "It arrived in the city before noon.",
    "Nothing interesting had happened in the world that day.",
    "Millions of tourists visit its museums every year.",
    "They came back an hour later, covered in mud from head to toe, and asked what there was for dinner.",
]


def masked_batch(vocab, firsts, seconds, key):
    """The arguments of `BertForMaskedLM`, as NumPy arrays."""
    steps = ops.Compose(
        [
            ops.BertTokenizer(vocab, lower_case=True, original_rules=True),
            ops.ToPaddedIds(vocab, LENGTH),
            ops.MaskTokens(vocab, 0.15, whole_words="wordpiece"),
        ]
    )
    names = "input_ids", "attention_mask", "token_type_ids", "labels"
    return dict(zip(names, steps.batch(firsts, seconds, key=key), strict=True))


def main():
    import torch
    from huggingface_hub import hf_hub_download
    from transformers import AutoTokenizer, BertForMaskedLM

    vocab = ops.Vocab.from_file(hf_hub_download(MODEL, "vocab.txt"))
    batch = masked_batch(vocab, FIRSTS, SECONDS, key=0)
    chosen = batch["labels"] != -100

    ours = batch | {"input_ids": np.where(chosen, batch["labels"], batch["input_ids"])}
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    theirs = tokenizer(FIRSTS, SECONDS, padding="max_length", truncation=True, max_length=LENGTH)
    if wrong := [name for name, values in theirs.items() if ours[name].tolist() != values]:
        sys.exit(f"These differ from those of transformers: {', '.join(wrong)}")

    with torch.no_grad():
        tensors = {name: torch.from_numpy(values).long() for name, values in batch.items()}
        output = BertForMaskedLM.from_pretrained(MODEL)(**tensors)
    guesses = np.where(chosen, output.logits.argmax(-1).numpy(), batch["input_ids"])
    for given, guess in zip(
        F.ids_to_text(batch["input_ids"], vocab), F.ids_to_text(guesses, vocab), strict=True
    ):
        print(f"{given}\n  -> {guess}")
    chance = np.log(len(vocab))
    print(f"Loss on {chosen.sum()} tokens: {output.loss:.2f}, where guessing would give {chance:.2f}")
    if not output.loss < chance / 2:
        sys.exit("BERT did not understand the batch.")


if __name__ == "__main__":
    main()
