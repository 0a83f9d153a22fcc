"""The table of cases: the `CASES` of every module here. An op without a case fails the suite."""

import pkgutil
from importlib import import_module

CASES_BY_TOPIC = {
    found.name: import_module(f".{found.name}", __name__).CASES for found in pkgutil.iter_modules(__path__)
}
for topic, cases in CASES_BY_TOPIC.items():
    for case in cases:
        case.topic = topic
CASES = [case for cases in CASES_BY_TOPIC.values() for case in cases]
