"""The API reference, from the live objects: a class has its docstring only once it has been built."""

import inspect
import re
import textwrap
from enum import Enum

import arrayprep as ap
from arrayprep import functional as F, ops
from arrayprep.ops.base import readable

DOMAINS = {"vision": "Image ops", "audio": "Audio ops", "text": "Text ops"}
CONVENTIONS = (
    "Each class is in `arrayprep.ops`, and its function in `arrayprep.functional`. The examples assume "
    "`import numpy as np`, `import arrayprep as ap` and `from arrayprep import functional as F, ops`."
)
_FUNCTION_NAMES = {name.replace("_", ""): name for name in F.__all__ if name.islower()}


def classes_in(module):
    found = (getattr(module, name) for name in sorted(module.__all__, key=str.lower))
    return [kind for kind in found if isinstance(kind, type) and ops.Transform in kind.__mro__[1:]]


def domain_of(name):
    homes = [getattr(package, domain) for package in (ops, F) for domain in DOMAINS]
    return next((home.__name__.split(".")[-1] for home in homes if name in home.__all__), "general")


def link_to(name):
    """From a page that lies one folder deep."""
    return f"../reference/{domain_of(name)}.md#{name.lower()}"


def pages():
    entries = {domain: [] for domain in ["general", *DOMAINS]}
    entries["general"].append(entry("Transform", ops.Transform))
    paired = set()
    for kind in classes_in(ops):
        name = _FUNCTION_NAMES[kind.__name__.lower()]
        paired.add(name)
        entries[domain_of(kind.__name__)].append(op_entry(kind, name))
    for name, value in sorted({**public(ops), **public(F)}.items()):
        is_op_or_enum = isinstance(value, type) and issubclass(value, ops.Transform | Enum)
        if name not in paired and not is_op_or_enum:
            entries[domain_of(name)].append(entry(name, value))

    titles = {"general": "General ops", **DOMAINS}
    found = {domain: [f"# {titles[domain]}", CONVENTIONS, *entries[domain]] for domain in entries}
    found["dataset"] = ["# Datasets", "These are in `arrayprep.dataset`."]
    found["dataset"] += entries_of(ap.dataset) + entries_of(ap.dataset.ray, "ray.")
    found["package"] = ["# Keys, enums and settings", "These are in `arrayprep`."]
    found["package"] += (
        entries_of(ap.random, "random.")
        + entries_of(ap.targets, "targets.")
        + entries_of(ap.backends, "backends.")
        + entries_of(ap)
    )
    found["extend"] = ["# Writing ops", "These are in `arrayprep.extend`.", markdown(ap.extend)]
    found["extend"] += entries_of(ap.extend)
    return {f"reference/{name}.md": "\n\n".join(parts) for name, parts in found.items()}


def public(module):
    values = {name: getattr(module, name) for name in module.__all__}
    return {name: value for name, value in values.items() if not inspect.ismodule(value)}


def entries_of(module, prefix=""):
    in_order = sorted(public(module).items(), key=lambda item: (isinstance(item[1], type), item[0]))
    return [entry(prefix + name, value) for name, value in in_order]


def op_entry(kind, name):
    function = getattr(F, name)
    calls = f"{signature(f'ops.{kind.__name__}', kind)}\n{signature(f'F.{name}', function)}"
    return f"## {kind.__name__}\n\n```python\n{calls}\n```\n\n{markdown(function)}"


def entry(name, value, level="##"):
    parts = [f"{level} {name}".replace("__", r"\_\_")]
    if isinstance(value, type) and issubclass(value, Enum):
        return "\n\n".join([*parts, markdown(value), ", ".join(f"`{each}`" for each in value.__members__)])
    if inspect.isroutine(value) or (isinstance(value, type) and is_built_by_users(value)):
        parts.append(f"```python\n{signature(name, value)}\n```")
    parts.append(markdown(value))
    if isinstance(value, type):
        parts += [entry(f"{name}.{each}", getattr(value, each), "###") for each in methods_of(value)]
    return "\n\n".join(parts)


def is_built_by_users(kind):
    abstract = kind in (ops.Transform, ap.dataset.Dataset) or issubclass(kind, Exception)
    return not (abstract or any(name.startswith("from_") for name in dir(kind)))


def methods_of(kind):
    """Its public methods, but for those that are listed under a public base."""
    bases = [base for base in kind.__mro__ if base.__module__.startswith("arrayprep")]
    names = {name for base in bases if base is kind or base is not ap.dataset.Dataset for name in vars(base)}
    shown = (name for name in names if name == "__call__" or not name.startswith("_"))
    return sorted(name for name in shown if inspect.isroutine(getattr(kind, name)))


class _Spelled(str):
    __repr__ = str.__str__


def signature(name, value):
    parameters = [
        p.replace(
            annotation=p.empty, default=p.empty if p.default is p.empty else _Spelled(readable(p.default))
        )
        for p in inspect.signature(value).parameters.values()
        if p.name != "self"
    ]
    return textwrap.fill(f"{name}{inspect.Signature(parameters)}", 84, subsequent_indent="    ")


def markdown(value):
    """A docstring, with its `Args:` as a list and its examples as code."""

    def as_list(match):
        items = re.sub(r"\n {5,}", " ", match[1])
        return re.sub(r"(?m)^ {4}([\w*, ]+):", r"- `\1`:", items)

    text = re.sub(r"(?m)^Args:\n((?: {4}.*\n)+)", as_list, (inspect.getdoc(value) or "") + "\n")
    return re.sub(r"(?m)^>>>.*\n(?:.+\n)*", lambda match: f"```pycon\n{match[0]}```\n", text)
