"""Copies of JSON data in which one value has been replaced."""

import json
import random

ODD_VALUES = [
    *(None, True, -1, 0, 0.5, 2**31, 2**63, 2**64, 10**400, 1e308, float("nan"), float("inf")),
    *("", "x", "1", [], [[]], [None], [1, 2], ["a", "b", "c", "d"], {}, {"counts": 1}),
]


def damaged(content, count, values=ODD_VALUES):
    rng, text = random.Random(0), json.dumps(content)
    for _ in range(count):
        copy = json.loads(text)
        holder, key = rng.choice(list(_places(copy)))
        holder[key] = rng.choice(values)
        yield copy


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])
