"""Train and apply SentencePiece models (Kudo and Richardson, 2018), through the `sentencepiece` package."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np

from ..._core import checks
from ..._core.arrays import Array
from ..._core.enums import SentencePieceModel, SPieceTokenizerOutType
from ..._core.extras import require
from ..._core.files import PathLike, as_path, replacing
from ..._core.lines import read_lines
from ..stages import Stage, transform
from .file_cache import read_once
from .saved import saved_fields
from .strings import OnPair, Text, code_points, one_string, string_array
from .vocab import Vocab, strings_in

__all__ = ["SentencePieceVocab", "sentence_piece_tokenizer"]

_SET_BY_ARGUMENTS = {"input", "model_prefix", "vocab_size", "character_coverage", "model_type"}
_LONGEST_SENTENCE = 4192  # In bytes: the trainer's default.


class SentencePieceVocab:
    """A SentencePiece model, from `from_file` or `from_dataset`, which train one, or from `load_model`.

    The trainers take:

    - `vocab_size`: the number of pieces.
    - `character_coverage`: the share of the text's characters that get pieces. 0.9995 suits Chinese and
      Japanese, and 1.0 small alphabets.
    - `params`: further options of SentencePiece's trainer, such as `{"byte_fallback": "true"}`.

    >>> _ = Path("corpus.txt").write_text("low lower lowest\\nnew newer newest")
    >>> F.SentencePieceVocab.from_file(["corpus.txt"], 16, 1.0, ap.SentencePieceModel.BPE, {})
    <SentencePieceVocab of 16 pieces>
    """

    def __init__(self) -> None:
        self._model = b""
        self._processor: Any = None

    @classmethod
    def _holding(cls, model: bytes) -> Self:
        vocab = cls()
        vocab._model, vocab._processor = model, _processor(model)
        return vocab

    @classmethod
    def from_file(
        cls,
        file_path: PathLike | Sequence[PathLike],
        vocab_size: int,
        character_coverage: float,
        model_type: SentencePieceModel,
        params: Mapping[str, Any] | None = None,
        *,
        encoding: str | None = None,
    ) -> Self:
        """Train on text files that hold a sentence in each line."""
        paths = checks.one_or_more("file_path", file_path, as_path)
        sentences = (line for path in paths for _, line in read_lines(path, encoding))
        return cls._holding(_train(sentences, vocab_size, character_coverage, model_type, params))

    @classmethod
    def from_dataset(
        cls,
        dataset: Any,
        col_names: str | Sequence[str],
        vocab_size: int,
        character_coverage: float,
        model_type: SentencePieceModel,
        params: Mapping[str, Any] | None = None,
    ) -> Self:
        """Train on the sentences in the named columns of a dataset."""
        sentences = strings_in(dataset, "col_names", col_names)
        return cls._holding(_train(sentences, vocab_size, character_coverage, model_type, params))

    @classmethod
    def save_model(cls, vocab: "SentencePieceVocab", path: PathLike, filename: str) -> None:
        """Write an ordinary SentencePiece model file into the folder `path`."""
        if not isinstance(vocab, SentencePieceVocab):
            raise TypeError(f"vocab must be a SentencePieceVocab, got {vocab!r:.80}")
        _check_filled("vocab", vocab)
        with replacing(as_path("path", path) / as_path("filename", filename)) as file:
            file.write(vocab._model)

    @classmethod
    def load_model(cls, file_path: PathLike) -> Self:
        """Read a SentencePiece model file."""
        path = as_path("file_path", file_path)
        try:
            return cls._holding(path.read_bytes())
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    def to_vocab(self, before: Sequence[str] = (), after: Sequence[str] = ()) -> Vocab:
        """The pieces in their order, as a `Vocab`, with other tokens or some of their own before and after.

        That is how pretrained models renumber them: T5 adds its sentinels, and XLM-R moves four to the front.
        """
        _check_filled("the model", self)
        first, last = _token_list("before", before), _token_list("after", after)
        moved, pieces = {*first, *last}, self._processor.id_to_piece(list(range(len(self))))
        return Vocab.from_list([*first, *(piece for piece in pieces if piece not in moved), *last])

    def __len__(self) -> int:
        return int(self._processor.get_piece_size()) if self._model else 0

    def __repr__(self) -> str:
        return f"<SentencePieceVocab of {len(self):,} pieces>"

    def __reduce__(self) -> tuple[Any, ...]:
        return (self._holding, (self._model,)) if self._model else (type(self), ())

    def _saved(self) -> dict[str, Any]:
        return {"model": self._model}

    @classmethod
    def _restored(cls, state: dict[str, Any]) -> Self:
        return cls._holding(*saved_fields(cls, state, "model"))


def _token_list(name: str, value: Any) -> tuple[str, ...]:
    tokens = (
        () if checks.is_sequence(value) and len(value) == 0 else checks.sequence(name, value, checks.text)
    )
    if "" in tokens:
        raise ValueError(f"{name} must not hold an empty token")
    return tokens


def _check_filled(name: str, vocab: SentencePieceVocab) -> None:
    if not vocab:
        raise ValueError(f"{name} is empty; get a model from from_file, from_dataset or load_model")


def _processor(model: bytes) -> Any:
    if not isinstance(model, bytes):
        raise TypeError(f"model must be the bytes of a SentencePiece model file, got {model!r:.80}")
    processor = require("sentencepiece", "text").SentencePieceProcessor()
    try:
        processor.load_from_serialized_proto(model)
    except (RuntimeError, OSError, ValueError) as error:
        raise ValueError(f"this is not a SentencePiece model ({str(error).strip()})") from None
    return processor


def _train(
    sentences: Iterator[str], vocab_size: int, coverage: float, kind: SentencePieceModel, params: Any
) -> bytes:
    options = {
        "vocab_size": checks.count("vocab_size", vocab_size),
        "character_coverage": checks.number("character_coverage", coverage, 0.98, 1),
        "model_type": checks.member("model_type", kind, SentencePieceModel).name.lower(),
        "minloglevel": 2,
    }
    if not isinstance(params, Mapping | None):
        raise TypeError(f"params must be a dict of trainer options, got {params!r:.80}")
    for name, value in (params or {}).items():
        option = checks.text("each key of params", name).removeprefix("--")
        if option in _SET_BY_ARGUMENTS:
            raise ValueError(f"params must not hold {option}, which the other arguments settle")
        options[option] = value
    failures: list[BaseException] = []
    too_long = 0

    def guarded() -> Iterator[str]:  # The trainer would turn an error into text, or lose it.
        nonlocal too_long
        try:
            for sentence in filter(None, sentences):
                too_long += len(sentence.encode()) > _LONGEST_SENTENCE
                yield sentence
        except Exception as error:
            failures.append(error)
            raise

    model = io.BytesIO()
    trainer = require("sentencepiece", "text").SentencePieceTrainer
    try:
        trainer.train(sentence_iterator=guarded(), model_writer=model, **options)
    except (RuntimeError, OSError) as error:
        failures.append(ValueError(f"SentencePiece could not train a model: {error}"))
    if too_long and "max_sentence_length" not in options:
        warnings.warn(
            f"SentencePiece left out {too_long:,} sentence(s) of over {_LONGEST_SENTENCE:,} bytes; "
            'split them, or pass a larger "max_sentence_length" in params',
            stacklevel=3,
        )
    if failures:
        raise failures[0]
    return model.getvalue()


@transform
def sentence_piece_tokenizer(
    text: Text,
    mode: SentencePieceVocab | PathLike,
    out_type: SPieceTokenizerOutType,
    *,
    special_tokens: Sequence[str] = (),
) -> Array:
    """Split one string with a SentencePiece model, into pieces or their int32 ids. Empty text gives none.

    Args:
        mode: The model, or the path of its file.
        special_tokens: Keep these whole wherever the text holds them, and split what lies between by itself.
            For ids they must be pieces of the model; otherwise look the strings up in its `to_vocab`.

    >>> _ = Path("corpus.txt").write_text("low lower lowest\\nnew newer newest")
    >>> model = F.SentencePieceVocab.from_file(["corpus.txt"], 6, 1.0, ap.SentencePieceModel.WORD, {})
    >>> F.sentence_piece_tokenizer("new low", model, ap.SPieceTokenizerOutType.STRING).tolist()
    ['▁new', '▁low']
    """
    return _encoding(as_model(mode), out_type, _token_list("special_tokens", special_tokens))(text)


def as_model(mode: Any) -> SentencePieceVocab:
    if isinstance(mode, SentencePieceVocab):
        return mode
    return read_once(SentencePieceVocab.load_model, as_path("mode", mode))


def _encoding(model: SentencePieceVocab, out_type: SPieceTokenizerOutType, special: tuple[str, ...]) -> Stage:
    _check_filled("mode", model)
    processor = model._processor
    pattern = re.compile(f"({'|'.join(map(re.escape, sorted(special, key=len, reverse=True)))})")

    def encode(x: Text, kind: type) -> Any:
        text = one_string(x)
        first, *others = pattern.split(text) if special else [text]
        try:
            tokens = processor.encode(first, out_type=kind)
            for token, rest in zip(others[::2], others[1::2], strict=True):
                tokens += [
                    token if kind is str else processor.piece_to_id(token),
                    *processor.encode(rest, out_type=kind),
                ]
            return tokens
        except (RuntimeError, TypeError):
            code_points(text)  # It names a lone surrogate, which SentencePiece does not.
            raise

    if checks.member("out_type", out_type, SPieceTokenizerOutType) is SPieceTokenizerOutType.INT:
        for token in special:
            if processor.id_to_piece(processor.piece_to_id(token)) != token:
                raise ValueError(f"special_tokens holds {token!r}, for which the model has no id")
        return OnPair(lambda x: np.array(encode(x, int), np.int32))
    return OnPair(lambda x: string_array(encode(x, str)))
