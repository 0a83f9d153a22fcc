"""Small vocabularies for the text tests."""

import tempfile
from pathlib import Path

from arrayprep import SentencePieceModel, ops

PIECES = ops.Vocab.from_list(
    ["the", "lamp", "walk", "##ing", "##s", "@@s", "月", ","], ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
)

with tempfile.TemporaryDirectory() as _folder:
    _path = Path(_folder) / "text"
    _path.write_text("the 1 2\nlamp 3 4")
    VECTORS = ops.GloVe.from_file(_path)
    # After the three control pieces, ids go by falling frequency: a, b, and the mark for a space.
    _path.write_text("aaabb")
    SENTENCE_PIECES = ops.SentencePieceVocab.from_file([_path], 6, 1.0, SentencePieceModel.CHAR, {})
