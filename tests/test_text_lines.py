"""The line reader behind every text file that users hand over."""

import pytest

from arrayprep._core.lines import read_lines

LINES = ["one", "\u2028", "", " a\x0b\x0c\x1c\x85b ", "上"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("closed", [True, False])
def test_every_form_reads_the_same(tmp_path, encoding, end, closed):
    path = tmp_path / "lines.txt"
    path.write_bytes((end.join(LINES) + end * closed).encode(encoding))
    assert list(read_lines(path)) == list(enumerate(LINES, start=1))


@pytest.mark.parametrize("good", [0, 2, 2731, 50_000])
@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_a_wrong_encoding_is_reported_by_line(tmp_path, good, end):
    path = tmp_path / "latin.txt"
    path.write_bytes((b"a" + end) * good + b"caf\xe9" + end + b"b")
    with pytest.raises(ValueError, match=rf"latin.txt, line {good + 1}: the text is not utf-8"):
        list(read_lines(path))
    assert list(read_lines(path, "cp1252"))[good] == (good + 1, "café")


def test_unmarked_utf16_and_unknown_encodings_are_refused(tmp_path):
    path = tmp_path / "wide.txt"
    path.write_bytes("a\nb".encode("utf-16-le"))
    with pytest.raises(ValueError, match="line 1: the text is not utf-8"):
        list(read_lines(path))
    assert list(read_lines(path, "utf-16-le")) == [(1, "a"), (2, "b")]
    with pytest.raises(ValueError, match="encoding must be a text encoding"):
        list(read_lines(path, "utf-9"))
