"""Hold our ids against those of two BERT models' own tokenizers, on real text in many languages.

The text is the translations in the gettext catalogues under a folder, by default /usr/share/locale. It needs
the network and `tokenizers` 1.0, and fails if `original_rules=True` differs anywhere.
"""

import argparse
import gettext
import random
import sys
import unicodedata
from pathlib import Path

import regex
import tokenizers
from huggingface_hub import hf_hub_download

from arrayprep import ops

LOWER_CASE = {"google-bert/bert-base-uncased": True, "google-bert/bert-base-multilingual-cased": False}


def translations(folder, megabytes):
    """Distinct messages, from catalogues taken in a fixed random order, and the number of languages."""
    paths = sorted(folder.rglob("*.mo"))
    random.Random(0).shuffle(paths)
    texts, languages, size = {}, set(), 0
    for path in paths:
        try:
            with path.open("rb") as file:
                messages = list(gettext.GNUTranslations(file)._catalog.values())[1:300]
        except (OSError, ValueError, LookupError):
            continue
        languages.add(path.parents[1].name)
        size += sum(len(text.encode()) for text in set(messages) if text not in texts)
        texts.update(dict.fromkeys(text for text in messages if text.strip()))
        if size >= megabytes * 1e6:
            break
    return list(texts), len(languages)


def listed_cause(text, lower_case):
    """Which documented difference of the default rules this text can meet."""
    if regex.search(r"(?V1)[[\p{Cc}\p{Cf}\p{Co}\ufffd]--[\t\n\r]]", text):
        return "control or format characters"
    folded = ops.CaseFold()(text).item()
    if lower_case and folded != unicodedata.normalize("NFC", "".join(char.lower() for char in text)):
        return "case folding"
    if any(len(word.encode()) > 100 for word in ops.BasicTokenizer(lower_case)(text).tolist()):
        return "a word of over 100 bytes"
    return "UNEXPLAINED"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("/usr/share/locale"))
    parser.add_argument("--megabytes", type=float, default=8)
    options = parser.parse_args()
    texts, languages = translations(options.folder, options.megabytes)
    if not texts:
        sys.exit(f"there are no .mo files under {options.folder}")
    print(f"{len(texts):,} texts, {len(''.join(texts).encode()) / 1e6:.1f} MB, {languages} locales")
    failed = False
    for model, lower_case in LOWER_CASE.items():
        peer = tokenizers.Tokenizer.from_file(hf_hub_download(model, "tokenizer.json")).compile()
        wanted = [list(encoding.ids) for encoding in peer.encode_batch(texts, add_special_tokens=False)]
        vocab = ops.Vocab.from_file(hf_hub_download(model, "vocab.txt"))
        for original in (True, False):
            tokenizer = ops.BertTokenizer(vocab, lower_case=lower_case, original_rules=original)
            found = ops.Compose([tokenizer, ops.Lookup(vocab, "[UNK]")]).batch(texts)
            causes = {}
            for text, ours, theirs in zip(texts, found, wanted, strict=True):
                if ours.tolist() != theirs and (theirs or tokenizer(text).tolist() != [""]):
                    cause = "UNEXPLAINED" if original else listed_cause(text, lower_case)
                    causes.setdefault(cause, []).append(text)
            print(f"{model}, original_rules={original}: {sum(map(len, causes.values())):,} texts differ")
            for cause, examples in causes.items():
                print(f"  {len(examples):7,} {cause}, such as {min(examples, key=len)!a:.100}")
            failed |= "UNEXPLAINED" in causes
    sys.exit(failed)


if __name__ == "__main__":
    main()
