"""Build a prefix tree, a level at a time."""

import numpy as np

from ..._core.arrays import Array
from ..primitives.text.trie import Trie
from .strings import code_points
from .tokens import lengths_of


def build_trie(words: list[str], values: Array, absent: float) -> Trie:
    """Of a repeated word the last value counts. `absent` marks nodes that end no word."""
    text, lengths = code_points("".join(words)), lengths_of(words)
    starts, node_of = lengths.cumsum() - lengths, np.zeros(len(words), np.int64)
    levels, count, growing = [np.array([-1 << 21], np.int64)], 1, np.arange(len(words))
    for depth in range(lengths.max(initial=0)):
        growing = growing[lengths[growing] > depth]
        # A node is known by its parent and its character, which needs 21 bits.
        keys, place = np.unique(node_of[growing] << 21 | text[starts[growing] + depth], return_inverse=True)
        node_of[growing] = count + place
        levels.append(keys)
        count += len(keys)
    parents, codes = np.divmod(np.concatenate(levels), 1 << 21)
    node_values = np.full(count, absent)
    node_values[node_of] = values
    first_child = parents.searchsorted(np.arange(count + 1)).astype(np.int32)
    return Trie(
        first_child, codes.astype(np.uint32), node_values, index_by_code(codes[1 : first_child[1]], 1)
    )


def index_by_code(codes: Array, first: int = 0) -> Array:
    """A table from code points to their places in `codes`, counted from `first`, with -1 for the rest."""
    table = np.full(int(codes.max(initial=0)) + 1, -1, np.int32)
    table[codes] = np.arange(first, first + len(codes))
    return table
