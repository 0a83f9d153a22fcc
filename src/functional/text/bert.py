"""BERT's tokenizers (Devlin and others, 2019)."""

from collections.abc import Callable

from ..._core.enums import NormalizeForm
from ..._core.keys import KeyLike
from ..stages import Stage, transform
from .bert_ids import Fusable
from .strings import Text
from .tokens import Spans, Tokens, tokenizing
from .vocab import Vocab
from .wordpiece import WordSplitter
from .words import WordFinder

__all__ = ["basic_tokenizer", "bert_tokenizer"]


@transform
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
    finder = WordFinder(
        lower_case, keep_whitespace, normalization_form, preserve_unused_token, original_rules
    )

    return _tokenizing(finder, lambda text: Spans.cut(text, *finder.words(text)), with_offsets)(text)


def _tokenizing(finder: WordFinder, cut: Callable[[str], Spans], with_offsets: bool) -> Stage:
    """`cut` gets the normalised text."""

    def locate(text: str) -> Spans:
        normalized, source_starts, source_ends = finder.normalized_with_sources(text)
        tokens, starts, ends = cut(normalized)
        return Spans(tokens, source_starts[starts], source_ends[ends - 1])

    return tokenizing(locate, with_offsets, lambda text: cut(finder.normalized(text)).tokens)


@transform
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
    key: KeyLike = None,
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
    finder = WordFinder(
        lower_case, keep_whitespace, normalization_form, preserve_unused_token, original_rules
    )
    splitter = WordSplitter(
        vocab, suffix_indicator, max_bytes_per_token, unknown_token, count_bytes=not original_rules
    )
    stage = _tokenizing(finder, lambda text: splitter.split(text, *finder.classes(text)), with_offsets)
    return stage if with_offsets else Fusable(stage, finder, splitter)(text, key=key)
