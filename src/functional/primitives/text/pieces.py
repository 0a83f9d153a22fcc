"""WordPiece's search, in a loop that Numba can compile as it stands."""

import numpy as np

from ...._core.arrays import Array
from ...._core.dispatch import primitive
from .trie import Trie, child

ALONE = 2  # The class of characters that are each a word.


@primitive
def word_pieces(
    codes: Array,
    classes: Array,
    dropped: int,
    trie: Trie,
    suffix_node: int,
    max_length: int,
    count_bytes: bool,
) -> Array:
    """Three rows: the value in `trie`, the start and the end of each piece of each word.

    A word is a run of characters of one class, other than `dropped`. Pieces after the first are sought from
    `suffix_node`. A word that has no split is one piece of value -1.
    """
    pieces, count, stop = np.empty((len(codes), 3), np.intp), 0, 0
    while stop < len(codes):
        word_start, kind, stop = stop, classes[stop], stop + 1
        if kind == dropped:
            continue
        while kind != ALONE and stop < len(codes) and classes[stop] == kind:
            stop += 1
        start, first, root, length = word_start, count, 0, stop - word_start
        if count_bytes and length <= max_length < 4 * length:
            for code in codes[start:stop]:
                length += int(code > 0x7F) + int(code > 0x7FF) + int(code > 0xFFFF)
        while start < stop and length <= max_length:
            node, value, end = root, -1, start
            for i in range(start, stop):
                node = child(trie, node, codes[i])
                if node < 0:
                    break
                if trie.values[node] >= 0:
                    value, end = trie.values[node], i + 1
            if value < 0:
                break
            pieces[count, 0], pieces[count, 1], pieces[count, 2] = value, start, end
            count, start, root = count + 1, end, suffix_node
        if start < stop:
            pieces[first, 0], pieces[first, 1], pieces[first, 2] = -1, word_start, stop
            count = first + 1
    return pieces[:count].T
