"""BERT's tokenizers (Devlin and others, 2019)."""

import numpy as np

from ..._core.enums import NormalizeForm
from ..stages import Stage
from .strings import Text
from .tokens import Spans, Tokens, tokenizing
from .vocab import Vocab
from .wordpiece import WordSplitter
from .words import WordFinder


def basic_tokenizer(
    text: Text,
    lower_case: bool = False,
    keep_whitespace: bool = False,
    normalization_form: NormalizeForm = NormalizeForm.NONE,
    preserve_unused_token: bool = True,
    with_offsets: bool = False,
    *,
    original_rules: bool = False,
) -> Tokens:
    """Split one string at whitespace, and make a token of each punctuation mark and CJK ideograph.

    Control and format characters count as spaces.

    Args:
        lower_case: Apply `case_fold` and strip accents. `normalization_form` is then ignored.
        keep_whitespace: Make a token of each run of whitespace.
        preserve_unused_token: Leave `[CLS]`, `[SEP]`, `[UNK]`, `[PAD]`, `[MASK]` and `[unused1]` and its
            kin as they are.
        with_offsets: Give (tokens, starts, ends), counted in UTF-8 bytes of the text as given.
        original_rules: Follow the tokenizer of the published BERT models, not MindSpore's: delete control
            and format characters, lower in place of folding, and split `[unused1]`.

    >>> F.basic_tokenizer("Zoë's [MASK]!", lower_case=True).tolist()
    ['zoe', "'", 's', '[MASK]', '!']
    """
    return prepare_basic_tokenizer(
        lower_case, keep_whitespace, normalization_form, preserve_unused_token, with_offsets, original_rules
    )(text)


def prepare_basic_tokenizer(
    lower_case: bool,
    keep_whitespace: bool,
    normalization_form: NormalizeForm,
    preserve_unused_token: bool,
    with_offsets: bool,
    original_rules: bool,
) -> Stage:
    finder = WordFinder(
        lower_case, keep_whitespace, normalization_form, preserve_unused_token, original_rules
    )

    def locate(text: str) -> Spans:
        words, source_starts, source_ends = finder.locate(text)
        return Spans(words.tokens, source_starts[words.starts], source_ends[words.ends - 1])

    return tokenizing(locate, with_offsets, finder.split)


def bert_tokenizer(
    text: Text,
    vocab: Vocab,
    suffix_indicator: str = "##",
    max_bytes_per_token: int = 100,
    unknown_token: str = "[UNK]",
    lower_case: bool = False,
    keep_whitespace: bool = False,
    normalization_form: NormalizeForm = NormalizeForm.NONE,
    preserve_unused_token: bool = True,
    with_offsets: bool = False,
    *,
    original_rules: bool = False,
) -> Tokens:
    """Split one string with `basic_tokenizer` and then `wordpiece_tokenizer`, whose arguments it takes.

    It gives strings, and adds no `[CLS]` or `[SEP]`; `to_padded_ids` does the rest.

    Args:
        with_offsets: Give (tokens, starts, ends), counted in UTF-8 bytes of the text as given.
        original_rules: Give the tokens on which the published BERT models were trained. Besides what it
            changes in `basic_tokenizer`, `max_bytes_per_token` then counts characters.

    >>> vocab = F.Vocab.from_list(["walk", "##ing", "home", "!"])
    >>> F.bert_tokenizer("Walking home!", vocab, lower_case=True).tolist()
    ['walk', '##ing', 'home', '!']
    """
    return prepare_bert_tokenizer(
        vocab,
        suffix_indicator,
        max_bytes_per_token,
        unknown_token,
        lower_case,
        keep_whitespace,
        normalization_form,
        preserve_unused_token,
        with_offsets,
        original_rules,
    )(text)


def prepare_bert_tokenizer(
    vocab: Vocab,
    suffix_indicator: str,
    max_bytes_per_token: int,
    unknown_token: str,
    lower_case: bool,
    keep_whitespace: bool,
    normalization_form: NormalizeForm,
    preserve_unused_token: bool,
    with_offsets: bool,
    original_rules: bool,
) -> Stage:
    finder = WordFinder(
        lower_case, keep_whitespace, normalization_form, preserve_unused_token, original_rules
    )
    splitter = WordSplitter(
        vocab, suffix_indicator, max_bytes_per_token, unknown_token, count_bytes=not original_rules
    )

    def locate(text: str) -> Spans:
        words, source_starts, source_ends = finder.locate(text)
        tokens, covered = splitter.locate(words.tokens)
        lengths = np.array(covered, np.intp)
        # The pieces tile the words, so their ends are found among the words laid end to end.
        ends, word_ends = lengths.cumsum(), (words.ends - words.starts).cumsum()
        ends += (words.ends - word_ends)[word_ends.searchsorted(ends)]
        return Spans(tokens, source_starts[ends - lengths], source_ends[ends - 1])

    return tokenizing(locate, with_offsets, lambda text: splitter.split(finder.split(text)))
