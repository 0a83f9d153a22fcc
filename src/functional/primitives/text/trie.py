"""A prefix tree in flat arrays, which compiled loops can walk."""

from typing import NamedTuple

from ...._core.arrays import Array


class Trie(NamedTuple):
    """Words and a value for each. Node 0 is the root, and the children of a node are neighbours."""

    first_child: Array  # One entry more than there are nodes.
    codes: Array  # The character that leads to each node, ascending among siblings.
    values: Array  # That of the word that ends at each node, if one does.
    roots: Array  # The root's child for each code point up to the last that has one, or -1.


def child(trie: Trie, node: int, code: int) -> int:
    """The node that follows, or -1."""
    if node <= 0:
        return int(trie.roots[code]) if node == 0 and code < len(trie.roots) else -1
    low, high = int(trie.first_child[node]), int(trie.first_child[node + 1])
    while low < high:
        middle = (low + high) // 2
        if trie.codes[middle] == code:
            return middle
        if trie.codes[middle] < code:
            low = middle + 1
        else:
            high = middle
    return -1
