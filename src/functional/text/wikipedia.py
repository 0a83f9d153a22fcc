"""Matt Mahoney's cleaning of Wikipedia dumps, which made the text8 and fil9 corpora."""

import string

from ..._core.arrays import Array
from ..stages import transform
from .patterns import unicode_pattern
from .strings import Text, rewriting

__all__ = ["filter_wikipedia_xml"]

# Each rule is a string that the text must hold for it to apply, a pattern and a replacement.
# (*SKIP) resumes after markup that is never closed. Trying again inside it would take quadratic time.
_RULES = (
    ("<", r"<(?:.*>|.*+(*SKIP)(*FAIL))", ""),
    ("&amp;", "&amp;", "&"),
    ("&lt;", "&lt;", "<"),
    ("&gt;", "&gt;", ">"),
    ("</ref>", r"<ref[^<]*+</ref>", ""),
    ("<", r"<[^>]*+(*SKIP)>", ""),
    ("[http:", r"\[http:[^\] ]*+", "["),
    ("|", r"\|(?i:thumb|left|right|[0-9]++px)", ""),
    ("[[", r"\[\[(?i:image):[^\[\]]*\|", ""),
    ("[[", r"\[\[(?i:category):([^|\]]*+)[^\]]*+(*SKIP)\]\]", r"[[\1]]"),
    ("[[", r"\[\[[a-z\-]*+:[^\]]*+(*SKIP)\]\]", ""),
    ("[[", r"\[\[[^|\]]*+(*SKIP)\|", "[["),
    ("{{", r"\{\{[^}]*+(*SKIP)\}\}", ""),
    ("{", r"\{[^}]*+(*SKIP)\}", ""),
    ("&", r"&[^;]*+(*SKIP);", " "),
)
_DIGITS = [b" %b " % word for word in b"zero one two three four five six seven eight nine".split()]
_KEPT = (string.ascii_letters + string.digits).encode()
_LOWER_OR_SPACE = bytes(byte if byte in _KEPT else ord(" ") for byte in range(256)).lower()


@transform
def filter_wikipedia_xml(text: Text) -> Array:
    """Reduce each page of a Wikipedia XML dump to its visible words, in the letters a to z.

    Markup goes, link labels and captions stay, and digits are spelled out. A redirect becomes ''.

    >>> F.filter_wikipedia_xml("A [[tower|Lighthouse]] of 42 m.{{fact}}").item()
    'a lighthouse of four two m'
    """
    return rewriting(_visible_words)(text)


def _visible_words(page: str) -> str:
    if "#redirect" in page or "#REDIRECT" in page:
        return ""
    for sign, pattern, replacement in _RULES:
        if sign in page:
            page = unicode_pattern(pattern).sub(replacement, page)
    letters = page.encode("ascii", "replace").translate(_LOWER_OR_SPACE, delete=b"[]")
    for digit, word in enumerate(_DIGITS):
        letters = letters.replace(b"%d" % digit, word)
    return b" ".join(letters.split()).decode()
