"""`range_mask`, and label files as people save them."""

import numpy as np
import pytest

from arrayprep import functional as F

ROWS = [("frog", "4.0", "10.0"), ("frog", "20.0", "30.0"), ("goat", "2.0", "20.0"), ("camel", "4.0", "15.0")]


def table(form, header="", newline="\n"):
    return newline.join([header, *(form.format(*row) for row in ROWS)]).lstrip("\r\n")


@pytest.fixture
def read(tmp_path):
    def read(content, *labels, **options):
        path = tmp_path / "calls.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [column.tolist() for column in F.read_ranges(path, *labels, **options)]

    return read


def test_range_mask_equals_painting_each_range(backend):
    rng = np.random.default_rng(0)
    for _ in range(5):
        starts = rng.uniform(-9, 70, 6).astype(np.float32)
        ends = starts + rng.uniform(-5, 12, 6).astype(np.float32)
        expected = [any(int(a) <= i < int(b) for a, b in zip(starts, ends, strict=True)) for i in range(60)]
        assert backend.call(lambda a, b, key: F.range_mask(a, b, 60), starts, ends)[0].tolist() == expected


def test_frogs_and_goats_cover_2_to_29(read):
    starts, ends = read(table("{} {} {}"), {"frog", "goat"})
    assert np.flatnonzero(F.range_mask(starts, ends, 50)).tolist() == list(range(2, 30))


@pytest.mark.parametrize(
    "content",
    [
        table("{}\t{}\t{}"),
        table("  {}   {} {} ", newline="\r"),
        table("{},{},{}", "label,start,end"),
        table('"{}", {}, {},,', "animal, t0, t1"),
        table("{};{};{}", "sep=;\nMy recording\n\nLabel;Start time (s);End time (s)").replace(".", ","),
        table("{1}\t{2}\t{0}\n\\\t100.0\t900.0"),
        table("{2},7,{0},{1}", "offset,score,event_label,onset"),
        table("{} {} {}", "# exported", "\r\n\r\n").upper(),
        table("{},{},{}", "label,start,end").encode("utf-8-sig"),
        table("{}\t{}\t{}").encode("utf-16"),
        "start,duration,label\n4,6,frog\n20,10,frog\n2,18,goat\n4,11,camel\n",
    ],
    ids=range(11),
)
def test_every_form_reads_like_the_clean_file(read, content):
    assert read(content, ["frog", "goat"]) == [[4, 20, 2], [10, 30, 20]]


@pytest.mark.parametrize(
    "line", ["tree frog 1 2", "1 2 tree frog", "1\t2\ttree frog", '"tree frog" 1 2', "tree frog,1,2"]
)
def test_a_label_may_hold_spaces(read, line):
    assert read(line, "tree frog") == [[1], [2]]


def test_options(read):
    assert read("1\t2\n3\t3\tpoint") == [[1, 3], [2, 3]]
    assert read("") == read("label,start,end") == [[], []]
    assert read("# 1 2\n# frog 3 4") == [[1], [2]]
    with pytest.raises(ValueError, match="no labels to choose by"):
        read("1 2", "frog")
    assert read("N 1 2\nn 3 4", "n", case_sensitive=True) == [[3], [4]]
    assert read("1 2 3", label_column="first") == [[2], [3]]
    assert read("1 2 3", "3", label_column="last") == [[1], [2]]
    assert read("café 1 2".encode("cp1252"), "café", encoding="cp1252") == [[1], [2]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("frog 1 2\n\nfrog 3", "line 3: expected a label, a start and an end"),
        ("frog 1 2\nfrog 3 x", "line 2: the end, 'x', is not"),
        ("frog 1 2\nfrog nan 4", "line 2: the start, 'nan', is not"),
        ("frog one two\nfrog 3 4", "line 1: expected"),
        ("frog 1 2\nfrog 4 3", "line 2: the range ends before it starts"),
        ("frog 1 2\n3 4 frog", "line 2: the end"),
        ("frog 1 2\nfrog 3 4 0.9", "line 2: there are too many numbers"),
        ("label,start,end\nfrog,1,5,2,5", "line 2: the header names 3 columns"),
        ("frog;1,500;2,000", "line 1: the comma .* decimals or thousands"),
        ("1 2 3", "line 1: .*label_column"),
        (b"frog 1 2\ncaf\xe9 1 2", "line 2: .*encoding="),
    ],
)
def test_a_bad_line_is_reported_by_file_and_number(read, content, message):
    with pytest.raises(ValueError, match=rf"calls\.txt, {message}"):
        read(content)
