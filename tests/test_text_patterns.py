"""Users' regular expressions: ICU's syntax, the time limit, and the shapes that run quicker."""

import random

import pytest
import regex

from arrayprep import functional as F, ops
from arrayprep.functional.text.icu_syntax import pattern_pieces
from arrayprep.functional.text.pattern_shapes import is_linear
from arrayprep.functional.text.patterns import UserPattern


@pytest.mark.parametrize(
    ("pattern", "replace", "text", "expected"),
    [
        (r"[\x{1F600}-\x{1F64F}]", ":)", "a🙂", "a:)"),
        (r"\Q.*\E+", "-", ".** a", "- a"),
        (r"[\p{L}&&[^a-z]]", "_", "aÉ1", "a_1"),
        (r"[[:digit:].$]", "", "$1.a", "a"),
        (r"(?<c>.)\k<c>", "${c}", "aab", "ab"),
        (r".+", "x", "a\r\nb\u2028c", "x\r\nx\u2028x"),
        (r"(?m)a$", "b", "a\r\na", "b\r\nb"),
        (r"a\z", "b", "a\n", "a\n"),
        (r"(a)|(n)", "$11$2", "an", "a11n"),
        (r"a", r"\1\\\u00e9", "a", "1\\é"),
        (r"x*", "-", "axb", "-a--b-"),
        # The results from here on are those of MindSpore 2.10.
        (r"(?m)^", ">", "a\nb\n", ">a\n>b\n"),
        (r"(?m)^", ">", "", ">"),
        (r"[[a-c]-[b]]", "X", "abc-", "XbX-"),
        (r"[\p{L}-[b]]", "X", "abc-", "XbX-"),
        (r"[[a-c]--[b]]", "X", "abc-", "XbX-"),
        (r"[[a-c]&[b]]", "X", "abc&", "aXc&"),
        (r"[a-[b]]", "X", "ab-", "XXX"),
        (r"[a||b~~]", "X", "a|b~", "XXXX"),
        (r"\0142", "X", "ab", "aX"),
        (r"\ud83d\ude00", "X", "😀", "X"),
        (r"[:alpha:]", "X", "abz:", "XXX:"),
        (r"[[:punct:]]", "X", "a$+,", "a$+X"),
    ],
)
def test_patterns_are_icus(pattern, replace, text, expected):
    assert F.regex_replace(text, pattern, replace).item() == expected


@pytest.mark.parametrize(
    "op",
    [
        ops.RegexReplace("(a|aa)+$", "", timeout=0.05),
        ops.RegexTokenizer("(a|aa)+$", timeout=0.05),
        ops.RegexTokenizer(".+", "(a|aa)+", timeout=0.05),
    ],
    ids=repr,
)
def test_endless_backtracking_meets_the_time_limit(op):
    with pytest.raises(TimeoutError, match=r"pattern '\(a\|aa\).* took over 0.05 s"):
        op("a" * 200 + "!")


def test_what_only_the_regex_package_knows_does_not_change_a_result():
    assert F.regex_replace("b a{e}", "a{e}", "X").item() == "b X"
    for pattern in ("(?r) ", r"a\K "):
        with pytest.raises(ValueError, match="ICU has no"):
            ops.RegexTokenizer(pattern)


def test_escapes_in_a_replacement():
    assert F.regex_replace("a", "a", r"\ud83d\ude00\U0001F600").item() == "😀😀"
    with pytest.raises(ValueError, match="U00110000 is not a Unicode character"):
        ops.RegexReplace("a", r"\U00110000")


def test_time_that_other_threads_used_is_given_again():
    outcomes = [TimeoutError(), "done"]

    def work(limit):
        if isinstance(outcome := outcomes.pop(0), Exception):
            raise outcome
        return outcome

    assert UserPattern("pattern", "(a+)+b", 5)._run("a", work) == "done"


@pytest.mark.parametrize("pattern", [r"\s+", r"\s+|\p{P}", r"[^a-z[0-9]]+", r"ab*|\.", "."])
def test_a_pattern_that_never_gives_a_run_back_needs_no_clock(pattern):
    assert is_linear(pattern_pieces(pattern))


@pytest.mark.parametrize(
    "pattern", ["a+b", "a+$", "(a+)+", "a{9}", r"\X+", "a|b*c", "(?R)", "a" * 101, "(?=a+)"]
)
def test_any_other_pattern_keeps_the_time_limit(pattern):
    assert not is_linear(pattern_pieces(pattern))


@pytest.mark.parametrize(("pattern", "char"), [(r"\s+$", " "), (r"(\w+)ing", "a")])
def test_a_long_run_is_tried_once(pattern, char):
    text = char * 200_000 + "!ing"
    assert F.regex_replace(text, pattern, "").item() == text


def test_quicker_shapes_match_as_the_plain_pattern_does():
    draw = random.Random(0)
    heads = ["a+", r"(\w+)", r"\s+", "[ab]+", ".+", "a", "(a)+"]
    tails = ["a", "b", r"\s", "$", r"\b", "(a)", "b*", "a+", "b?", "?", "+", "|b", r"\1", "(?<!b)"]
    for _ in range(400):
        source = draw.choice(heads) + "".join(draw.choices(tails, k=draw.randrange(4)))
        try:
            plain = regex.compile("".join(pattern_pieces(source)), regex.V1)
        except regex.error:
            continue
        ours = UserPattern("pattern", source, 5)
        for _ in range(20):
            text = "".join(draw.choices("aab \r\n", k=draw.randrange(12)))
            assert ours.replace(text, r"<\g<0>>", 0) == plain.sub(r"<\g<0>>", text), (source, text)
            assert ours.split(text)[1::2] == [match[0] for match in plain.finditer(text)], (source, text)
