"""Jieba's hidden Markov model, in the file format of cppjieba."""

import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ...._core import checks
from ...._core.lines import bad_line
from ...primitives.text.segmenting import IMPOSSIBLE, Markov
from ..saved import saved_fields
from ..strings import code_points
from ..tries import index_by_code

_EMISSION = re.compile(r"(.):([^,]+)(?:,|$)")


def parse_markov(path: Path, lines: Iterable[tuple[int, str]]) -> Markov:
    data = [(number, line.strip(" \t")) for number, line in lines if line.strip() and line[0] != "#"]
    table: list[list[float]] = []
    emissions: dict[str, list[float]] = {}
    for i, (number, line) in enumerate(data[:9]):
        try:
            if i < 5:
                b, e, m, s = map(_log_probability, line.split())
                table.append([b, e, m, s])
            elif _EMISSION.sub("", line):
                raise ValueError
            else:
                for char, value in _EMISSION.findall(line):
                    emissions.setdefault(char, [IMPOSSIBLE] * 4)[i - 5] = _log_probability(value)
        except ValueError:
            expected = "four log-probabilities" if i < 5 else "`character:log-probability`, between commas"
            raise bad_line(path, number, f"expected {expected}", line) from None
    if len(data) != 9:
        raise ValueError(
            f"{path} must have 9 lines besides comments (1 of starts, 4 of transitions and 4 of emissions), "
            f"got {len(data)}"
        )
    return _model("".join(emissions), np.array([*table, *emissions.values()]))


def saved_markov(model: Markov) -> dict[str, Any]:
    [codes] = (model.rows >= 0).nonzero()
    table = np.vstack([model.starts, model.transitions, model.emissions[model.rows[codes]]])
    return {"characters": "".join(map(chr, codes)), "table": table}


def restored_markov(state: Any) -> Markov:
    characters, table = saved_fields(Markov, state, "characters", "table")
    shape = (5 + len(checks.text("characters", characters)), 4)
    is_table = isinstance(table, np.ndarray) and table.dtype == np.float64 and table.shape == shape
    if not (is_table and np.isfinite(table).all()):
        raise ValueError(f"the saved Markov model must have a table of finite float64 of shape {shape}")
    return _model(characters, np.array(table, order="C"))


def _model(characters: str, table: Any) -> Markov:
    return Markov(table[0], table[1:5], table[5:], index_by_code(code_points(characters)))


def _log_probability(text: str) -> float:
    if not (value := float(text)) < math.inf:
        raise ValueError
    return max(value, IMPOSSIBLE)
