"""Tables and tar shards."""

import datetime
import gzip
import io
import json
import pickle
import tarfile
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness.stored import json_lines, picture, write, write_tar
from test_dataset_steps import column, rows

from arrayprep import compat, functional as F, ops
from arrayprep.dataset import BalancedSampler, DatasetError, GeneratorDataset, TableDataset, TarDataset
from arrayprep.dataset.sources import tar_index

CLEAN = 'name,n,x\nZoë,1,0.5\n"a,\nb",2,\n'


def table(path, contents, **options):
    return TableDataset(write(path, contents), shuffle=False, **options)


@pytest.mark.parametrize(
    ("name", "contents", "options"),
    [
        ("a.csv", CLEAN, {}),
        ("a.CSV", "\ufeff" + CLEAN.replace("5\n", "5\r\n  \r\n\r\n").rstrip(), {}),
        ("a.csv", 'name , n, x,,\nZoë, 1, 0.5,,\n,,,,\n"a,\nb",2,NA,,\n,,,,\n', {}),
        ("a.csv.gz", gzip.compress(CLEAN.encode(), mtime=0), {}),
        ("a.csv", CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
        (
            "a.txt",
            'Zoë;1;0.5\n"a,\nb";2;'.encode("cp1252"),
            {"delimiter": ";", "encoding": "cp1252", "column_names": ["name", "n", "x"]},
        ),
        ("a.tsv", 'name\tn\tx\nZoë\t1\t0.5\n"a,\nb"\t2\t\n', {}),
        ("a.jsonl", '\ufeff{"name": "Zoë", "n": 1, "x": 0.5}\r\n\r\n{"n": 2, "name": "a,\\nb"}', {}),
    ],
)
def test_a_table_reads_alike_however_it_was_saved(name, contents, options, tmp_path):
    data = table(tmp_path / name, contents, **options)
    assert data.get_col_names() == ["name", "n", "x"]
    assert str(rows(data)) == str([["Zoë", 1, 0.5], ["a,\nb", 2, np.nan]])


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("a.csv", "a;b\n1;2\n", "pass delimiter=';'"),
        ("a.csv", "a;b\n1,5;2\n", "delimiter"),
        ("a.csv", CLEAN.encode("cp1252"), "encoding="),
        ("a.csv", CLEAN.encode("utf-16"), "encoding="),
        ("a.csv", "Results\na,b\n1,2\n", "header the first line"),
        ("a.csv", "Results,\na,b\n1,2\n", "column 2 has no name"),
        ("a.csv", "a,a\n1,2\n", "'a' twice"),
        ("a.csv", "a,b\n", "no rows"),
        ("a.csv", "", "Empty"),
        ("a.xlsx", "", "the ending must be"),
        ("a.json", '[{"a": 1}]', "one object on each line"),
        ("a.jsonl", '{"a": "é"}'.encode("cp1252"), "encoding="),
        ("a.parquet", "a,b\n1,2\n3,4\n", "Parquet"),
    ],
)
def test_a_table_that_cannot_be_read_is_named_with_the_cause(name, contents, message, tmp_path):
    with pytest.raises(ValueError, match=f"{name}.*{message}"):
        table(tmp_path / name, contents)


def test_a_missing_value_is_an_error_of_its_row(tmp_path):
    text = "n,id\n1,007\n,008\n"
    with pytest.raises(DatasetError, match=r"a\.csv, row 2\).*'n' lacks a value"):
        rows(table(tmp_path / "a.csv", text))
    data = table(tmp_path / "a.csv", text, defaults={"n": -1}, column_types={"id": str, "n": "int8"})
    assert (rows(data), data.output_types()[0]) == ([[1, "007"], [-1, "008"]], np.int8)


@pytest.mark.parametrize("value", ["1,5", "#DIV/0!", "\N{MINUS SIGN}2", "(3)"])
def test_a_value_that_turns_numbers_into_text_is_named(value, tmp_path):
    text = f"x\tname\n0.5\ta1\n{value}\t2b\n"
    with pytest.warns(UserWarning, match=r"a\.tsv, row 2: .* is no number, so column 'x'"):
        table(tmp_path / "a.tsv", text)
    assert column(table(tmp_path / "a.tsv", text, column_types={"x": str})) == ["0.5", value]


def test_files_are_joined_by_column_name(tmp_path):
    write(tmp_path / "1.csv", "a,b\n1,x\n")
    write(tmp_path / "2.csv", "b,a\ny,2.5\n")
    data = TableDataset(tmp_path / "*.csv", shuffle=False)
    assert rows(data.batch(2)) == [[[1.0, 2.5], ["x", "y"]]]
    write(tmp_path / "3.csv", "a,c\n1,x\n")
    with pytest.raises(ValueError, match=r"3\.csv has the columns"):
        TableDataset(tmp_path / "*.csv")
    assert len(TableDataset(tmp_path / "*.csv", "a")) == 3


def test_paths_lead_to_images_and_audio(tmp_path):
    write(tmp_path / "set/photos/007", picture(7))
    F.write_audio(tmp_path / "set/a.wav", np.zeros(80, np.float32), 8000)
    text, paths = "photo,clip\nphotos\\007,a.wav\nlost.png,a.wav\n", ["photo", "clip"]
    beside = table(tmp_path / "set/a.csv", text, path_columns=paths)
    for data in beside, table(tmp_path / "a.csv", text, path_columns=paths, root=tmp_path / "set"):
        decoded = data.map(ops.Decode()).map(F.read_audio, "clip", ["clip", "rate"])
        [[clip, rate, photo]] = decoded.take(1)
        assert (clip.shape, rate, photo.max()) == ((1, 80), 8000, 7)
        with pytest.raises(DatasetError, match=r"a\.csv, row 2\).*lost\.png"):
            rows(decoded)


def test_hugging_faces_columns(tmp_path):
    """The layout and the metadata are as `datasets` 5.2 writes them."""
    write(tmp_path / "b.png", picture(2))
    features = {
        "image": {"_type": "Image"},
        "audio": {"_type": "Audio"},
        "label": {"names": ["cat", "dog"], "_type": "ClassLabel"},
    }
    columns = {
        "image": [{"bytes": picture(1), "path": "a.png"}, {"bytes": None, "path": "b.png"}],
        "audio": [{"bytes": b"RIFF\0", "path": None}] * 2,
        "label": [1, 0],
    }
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    pq.write_table(pa.table(columns, metadata=metadata), tmp_path / "a.parquet")
    data = TableDataset(tmp_path / "a.parquet", shuffle=False, decode=True)
    assert [(image.max(), bytes(audio), label) for image, audio, label in data] == [
        (1, b"RIFF\0", 1),
        (2, b"RIFF\0", 0),
    ]
    assert data.get_class_indexing() == {"cat": 0, "dog": 1}


def test_nested_values(tmp_path):
    columns = {
        "ids": pa.array([[1, 2], []], pa.large_list(pa.int16())),
        "boxes": [[[1.0, 2, 3, 4]], []],
        "objects": [[{"name": "a", "area": 2}], []],
        "kind": pa.array(["x", "y"]).dictionary_encode(),
        "text": pa.array(["é", ""], pa.large_string()),
        "day": [datetime.date(2020, 1, 2)] * 2,
        "id": pa.array([2**64 - 1, None], pa.uint64()),
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    data = TableDataset(tmp_path / "a.parquet", shuffle=False)
    ids, boxes, objects, *rest = data[0]
    assert (ids.dtype, ids.tolist(), boxes.tolist()) == (np.int16, [1, 2], [[1, 2, 3, 4]])
    assert {name: x.tolist() for name, x in objects.items()} == {"name": ["a"], "area": [2]}
    assert rows([rest]) == [["x", "é", datetime.date(2020, 1, 2), 2**64 - 1]]
    assert all(x.flags.writeable for x in (ids, boxes, *rest))
    padded = TableDataset(tmp_path / "a.parquet", ["ids", "boxes"], shuffle=False).padded_batch(
        2, pad_info={}
    )
    assert rows(padded) == [[[[1, 2], [0, 0]], [[[1, 2, 3, 4]], [[0, 0, 0, 0]]]]]


def test_parquet_that_does_not_fit_streams_by_row_group(tmp_path, monkeypatch):
    pq.write_table(pa.table({"n": range(2000)}), tmp_path / "a.parquet", row_group_size=50)
    reads, read = Counter(), pq.ParquetFile.read_row_group
    monkeypatch.setattr(
        pq.ParquetFile, "read_row_group", lambda file, n, *a, **k: reads.update([n]) or read(file, n, *a, **k)
    )
    options = {"buffer_bytes": 4500, "num_shards": 3, "num_parallel_workers": 1}
    shards = [TableDataset(tmp_path / "a.parquet", shard_id=i, **options) for i in range(3)]
    epochs = [column(shard) for shard in shards]
    assert {n for epoch in epochs for n in epoch} == set(range(2000))
    assert reads.total() <= 40 + 3
    assert 2 < len({n // 50 for n in epochs[0][:50]}) < 6
    assert len(shards[0]._node.samples._table._open) <= 10
    assert rows([pickle.loads(pickle.dumps(shards[0]))[1]]) == [[3]]


def test_a_sampler_may_go_by_a_column_that_is_not_read(tmp_path):
    path = write(tmp_path / "a.csv", "n,kind\n" + "0,common\n" * 50 + "1,rare\n")
    assert 150 < sum(column(TableDataset(path, "n", sampler=BalancedSampler("kind", 400), seed=0))) < 250


def test_a_source_of_dicts_gives_columns_by_name():
    assert rows(GeneratorDataset([{"b": 1, "c": None, "a": "x"}], ["a", "b"])) == [["x", 1]]


def test_mindspores_csv(tmp_path):
    """As MindSpore 2.10, which however refuses the missing float."""
    path = write(tmp_path / "a.csv", "a,b,c\n01,2.5,x\n3,,\n")
    assert rows(compat.CSVDataset(path, shuffle=False)) == [["01", "2.5", "x"], ["3", "", ""]]
    assert rows(compat.CSVDataset(path, column_names=list("pqr"), shuffle=False))[0] == ["a", "b", "c"]
    typed = compat.CSVDataset([path], ",", [0, 1.5, "z"], shuffle=False)
    assert (rows(typed), typed.output_types()[:2]) == ([[1, 2.5, "x"], [3, 1.5, ""]], [np.int32, np.float32])


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


@pytest.mark.parametrize("form", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_members_become_columns_by_ending(form, tmp_path):
    def members(key, n):
        values = {
            "PNG": picture(n),
            "cls": b"%d\n" % n,
            "txt": "é".encode(),
            "seg.npy": npy([n]),
            "bin": b"\0",
        }
        return [(f"./{key}.{ending}", x) for ending, x in (values | {"json": b'{"a": [1]}'}).items()]

    keys = ["v1.0/" + "long" * 40, "déjà"]
    scattered = [
        member for pair in zip(members(keys[0], 1), members(keys[1], 2), strict=True) for member in pair
    ]
    path = write_tar(tmp_path / "a.tar", [("._déjà.png", b"junk"), ("LICENSE", b""), *scattered], format=form)
    data = TarDataset(path, shuffle=False, decode=True)
    assert data.get_col_names() == ["png", "cls", "txt", "seg.npy", "bin", "json"]
    image, *cells, meta = data[1]
    assert (image.shape, image.max(), rows([cells]), meta) == ((6, 8, 3), 2, [[2, "é", [2], [0]]], {"a": [1]})
    assert rows(TarDataset(path, ["__key__", "cls"], shuffle=False)) == [[keys[0], 1], [keys[1], 2]]
    assert list(tmp_path.iterdir()) == [path]


def test_a_sample_that_lacks_a_member_is_named(tmp_path):
    path = write_tar(tmp_path / "a.tar", [("1.jpg", b"a"), ("2.png", b"b"), ("README.md", b"")])
    with pytest.raises(DatasetError, match=r"a\.tar, 1\).*no file ending in \.png"):
        rows(TarDataset(path, shuffle=False))
    assert column(TarDataset(path, "jpg;png", shuffle=False)) == [[97], [98]]


def test_an_index_is_kept_until_its_shard_changes(tmp_path, monkeypatch):
    def labels():
        return column(TarDataset(tmp_path / "a.tar", shuffle=False, index_folder=tmp_path / "index"))

    write_tar(tmp_path / "a.tar", [("1.cls", b"1")])
    assert labels() == [1]
    with monkeypatch.context() as patch:
        patch.delattr(tar_index, "_scanned")
        assert labels() == [1]
    [saved] = (tmp_path / "index").iterdir()
    write(saved, saved.read_bytes()[:99])
    assert labels() == [1]
    old = TarDataset(tmp_path / "a.tar")
    write_tar(tmp_path / "a.tar", [(f"{n}.cls", b"7") for n in range(2, 30)])
    assert labels() == [7] * 28
    with pytest.raises(DatasetError, match="has changed"):
        rows(old)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (gzip.compress, "is compressed"),
        (lambda data: data[:1800], "unexpected end"),
        (lambda data: data[:1024], "cut short at byte 1024"),
        (lambda data: data[:1024] + b"x" + data[1025:], "damaged"),
        (lambda data: data[:1024] + data, r"holds 1\.cls twice"),
        (lambda data: json_lines([{}]).encode(), "cannot be read as a tar"),
    ],
)
def test_a_bad_shard_is_named(change, message, tmp_path):
    path = write_tar(tmp_path / "a.tar", [("1.cls", b"1"), ("2.cls", b"2" * 400)])
    with pytest.raises(ValueError, match=rf"a\.tar.*{message}"):
        TarDataset(write(path, change(path.read_bytes())))


def test_each_shard_of_a_range_must_exist(tmp_path):
    write_tar(tmp_path / "09.tar", [("1.cls", b"1")])
    with pytest.raises(ValueError, match=r"10\.tar matches no file"):
        TarDataset(tmp_path / "{09..10}.tar")
