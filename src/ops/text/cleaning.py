"""Rewrite each string of an array."""

from dataclasses import field

from ..._core.enums import NormalizeForm
from ...functional.text import cleaning, wikipedia
from ..base import Transform

__all__ = ["CaseFold", "FilterWikipediaXML", "NormalizeUTF8", "RegexReplace"]


class CaseFold(Transform, function=cleaning.case_fold):
    pass


class NormalizeUTF8(Transform, function=cleaning.normalize_utf8):
    normalize_form: NormalizeForm = NormalizeForm.NFKC


class RegexReplace(Transform, function=cleaning.regex_replace):
    pattern: str
    replace: str
    replace_all: bool = True
    timeout: float = field(default=5.0, kw_only=True)


class FilterWikipediaXML(Transform, function=wikipedia.filter_wikipedia_xml):
    pass
