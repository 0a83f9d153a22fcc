"""Rewrite each string of an array."""

from collections.abc import Callable
from functools import cache, partial

from ..._core import checks
from ..._core.arrays import Array
from ..._core.enums import NormalizeForm
from ..._core.keys import KeyLike
from ..stages import transform
from .normal_forms import by_table, fold_apart, normalize
from .patterns import UserPattern
from .strings import Text, rewriting

__all__ = ["case_fold", "normalize_utf8", "regex_replace"]


@transform
def case_fold(text: Text) -> Array:
    """Fold case for caseless matching, by Unicode's NFKC_Casefold.

    Beyond `str.casefold`, it applies NFKC and deletes invisible characters such as the soft hyphen.

    >>> F.case_fold(["Straße", "ﬁ②"]).tolist()
    ['strasse', 'fi2']
    """
    return rewriting(_folder())(text)


@cache
def _folder() -> Callable[[str], str]:
    return by_table(lambda text: text.lower() if text.isascii() else normalize("NFC", fold_apart(text)))


@transform
def normalize_utf8(text: Text, normalize_form: NormalizeForm = NormalizeForm.NFKC) -> Array:
    """Bring each string into a Unicode normalisation form.

    >>> F.normalize_utf8("x²").item()
    'x2'
    """
    form = checks.member("normalize_form", normalize_form, NormalizeForm).name
    return rewriting(str if form == "NONE" else _normalizer(form))(text)


@cache
def _normalizer(form: str) -> Callable[[str], str]:
    return by_table(partial(normalize, form))


@transform
def regex_replace(
    text: Text,
    pattern: str,
    replace: str,
    replace_all: bool = True,
    *,
    timeout: float = 5.0,
    key: KeyLike = None,
) -> Array:
    r"""Replace the matches of a regular expression, in ICU's syntax, in each string.

    Args:
        replace: `$1` or `${name}` stands for a group, and `$0` for the match. A backslash makes the next
            character literal, so `\1` is just "1".
        replace_all: If False, only the first match is replaced.
        timeout: The seconds allowed for a string, or for each million characters of a longer one. Past
            them it raises `TimeoutError`.

    >>> F.regex_replace("12.5 km", r"(\d+)\.(\d+)", "$1,$2").item()
    '12,5 km'
    """
    finder = UserPattern("pattern", pattern, timeout)
    template = finder.template("replace", replace)
    count = 0 if checks.flag("replace_all", replace_all) else 1
    return rewriting(lambda text: finder.replace(text, template, count))(text, key=key)
