"""Jieba's search for the words of Chinese text, in loops that Numba can compile as they stand."""

from typing import NamedTuple

import numpy as np

from ...._core.arrays import Array
from ...._core.dispatch import primitive
from .trie import Trie, child

IMPOSSIBLE = -3.14e100
SEPARATORS = (0x20, 0x09, 0x0A, 0xFF0C, 0x3002)  # No word goes across these.
B, E, M, S = range(4)  # A character begins a word, ends it, is in its middle, or is a word by itself.


class Markov(NamedTuple):
    """The log-probabilities of a hidden Markov model with the states B, E, M and S."""

    starts: Array
    transitions: Array
    emissions: Array  # A row for each character.
    rows: Array  # The row for each code point up to the last that has one, or -1.


@primitive
def segment(
    codes: Array, words: Trie, added: Trie, floor: float, model: Markov, by_words: bool, by_model: bool
) -> Array:
    """Where each token starts, and where the last one ends. `floor` weighs a character that is no word."""
    is_edge = np.zeros(len(codes) + 1, np.bool_)
    is_edge[0] = True
    scores, steps = np.zeros(len(codes) + 1), np.ones(len(codes) + 1, np.int32)
    previous = np.empty((len(codes), 4), np.uint8)
    start = 0
    for stop in range(len(codes) + 1):
        if stop < len(codes) and not _is_separator(codes[stop]):
            continue
        if by_words:
            _best_steps(codes, start, stop, words, added, floor, scores, steps)
        singles = position = start
        while singles < stop:  # Each turn takes a run of single characters and the word after it.
            while position < stop and steps[position] == 1:
                position += 1
            if by_model:
                _cut_by_model(codes, singles, position, model, previous, is_edge)
            else:
                is_edge[singles:position] = True
            is_edge[position] = True
            if position < stop:
                position += steps[position]
            is_edge[position] = True
            singles = position
        start = min(stop + 1, len(codes))
        is_edge[stop] = is_edge[start] = True
    return is_edge.nonzero()[0]


def _is_separator(code: int) -> bool:
    return code in SEPARATORS


def _best_steps(
    codes: Array, start: int, stop: int, words: Trie, added: Trie, floor: float, scores: Array, steps: Array
) -> None:
    """For each position, the length of the first word of the best split from there on."""
    scores[stop] = 0.0
    for i in range(stop - 1, start - 1, -1):
        best, node, added_node = -np.inf, 0, 0
        for end in range(i + 1, stop + 1):
            node, added_node = child(words, node, codes[end - 1]), child(added, added_node, codes[end - 1])
            weight = floor if end == i + 1 else np.nan
            if added_node > 0 and not np.isnan(added.values[added_node]):
                weight = added.values[added_node]
            elif node > 0 and not np.isnan(words.values[node]):
                weight = words.values[node]
            if weight + scores[end] > best:  # The shorter word wins a tie.
                best, steps[i] = weight + scores[end], end - i
            if node < 0 and added_node < 0:
                break
        scores[i] = best


def _cut_by_model(
    codes: Array, start: int, stop: int, model: Markov, previous: Array, is_edge: Array
) -> None:
    while start < stop:
        code, end = codes[start], start + 1
        if _is_letter(code):
            while end < stop and (_is_letter(codes[end]) or _is_digit(codes[end])):
                end += 1
        elif _is_digit(code):
            while end < stop and (_is_digit(codes[end]) or codes[end] == 0x2E):
                end += 1
        elif _is_modelled(model, code):
            while end < stop and _is_modelled(model, codes[end]):
                end += 1
            if end > start + 1:
                _viterbi(codes, start, end, model, previous, is_edge)
        is_edge[end] = True
        start = end


def _is_letter(code: int) -> bool:
    return 0x61 <= code <= 0x7A or 0x41 <= code <= 0x5A


def _is_digit(code: int) -> bool:
    return 0x30 <= code <= 0x39


def _is_modelled(model: Markov, code: int) -> bool:
    return 0x80 <= code < len(model.rows) and model.rows[code] >= 0


def _viterbi(codes: Array, start: int, stop: int, model: Markov, previous: Array, is_edge: Array) -> None:
    scores, before = np.empty(4), np.empty(4)
    for state in range(4):
        scores[state] = model.starts[state] + model.emissions[model.rows[codes[start]], state]
    for i in range(start + 1, stop):
        scores, before = before, scores
        for state in range(4):
            emission = model.emissions[model.rows[codes[i]], state]
            scores[state], previous[i, state] = IMPOSSIBLE, E
            for origin in range(4):
                score = before[origin] + model.transitions[origin, state] + emission
                if score > scores[state]:
                    scores[state], previous[i, state] = score, origin
    state = E if scores[E] >= scores[S] else S
    for i in range(stop - 1, start, -1):
        state = previous[i, state]
        is_edge[i] = state in (E, S)


HELPERS = _is_separator, _best_steps, _cut_by_model, _is_letter, _is_digit, _is_modelled, _viterbi
