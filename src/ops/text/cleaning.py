"""Rewrite each string of an array."""

from dataclasses import field

from ..._core.enums import NormalizeForm
from ...functional.stages import Stage
from ...functional.text import cleaning, wikipedia
from ..base import Transform


class CaseFold(Transform, function=cleaning.case_fold):
    def _prepare(self) -> Stage:
        return cleaning.prepare_case_fold()


class NormalizeUTF8(Transform, function=cleaning.normalize_utf8):
    normalize_form: NormalizeForm = NormalizeForm.NFKC

    def _prepare(self) -> Stage:
        return cleaning.prepare_normalize_utf8(self.normalize_form)


class RegexReplace(Transform, function=cleaning.regex_replace):
    pattern: str
    replace: str
    replace_all: bool = True
    timeout: float = field(default=5.0, kw_only=True)

    def _prepare(self) -> Stage:
        return cleaning.prepare_regex_replace(self.pattern, self.replace, self.replace_all, self.timeout)


class FilterWikipediaXML(Transform, function=wikipedia.filter_wikipedia_xml):
    def _prepare(self) -> Stage:
        return wikipedia.prepare_filter_wikipedia_xml()
