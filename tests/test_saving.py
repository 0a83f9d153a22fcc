"""Pipelines as JSON files."""

import dataclasses
import inspect
import json
import math
from pathlib import Path

import numpy as np
import pytest
from cases import CASES
from harness.damage import damaged

import arrayprep as ap
from arrayprep import Inter, Relational, ops

SAMPLE = Path(__file__).with_name("saved") / "version-1.json"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "pipeline.json"


def reloaded(pipeline, path):
    ap.save(pipeline, path)
    json.loads(path.read_text("utf-8"), parse_constant=pytest.fail)
    return ap.load(path)


def register_functions(value):
    if inspect.isfunction(value) or inspect.ismethoddescriptor(value) or inspect.isbuiltin(value):
        ap.saveable(value, f"function {id(value)}")
    elif isinstance(value, list | tuple | ops.Transform):
        for item in vars(value).values() if isinstance(value, ops.Transform) else value:
            register_functions(item)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
def test_every_op_gives_the_same_after_loading(case, path):
    register_functions(case.op)
    loaded = reloaded(case.op, path)
    assert type(loaded) is type(case.op)
    got, expected = (op(*case.inputs, key=0) for op in (loaded, case.op))
    for a, b in zip(*((x if isinstance(x, tuple) else [x]) for x in (got, expected)), strict=True):
        np.testing.assert_array_equal(a, b, strict=True)


@ap.saveable
@dataclasses.dataclass
class Holder:
    value: object

    def __call__(self, x):
        return x


@pytest.mark.parametrize(
    "value",
    [
        [None, True, 2**70, 0.1, -0.0, math.nan, -math.inf, 1 + 2j, "猫\ud800\n", b"\0\xff"],
        ([(1, [2])], (), {"op": "Resize", "args": {"tuple": 1}}),
        [slice(None, 3, -1), ..., Inter.LINEAR, np.float32(0.1), np.str_("a")],
        np.array([[np.nan, 0.1]], np.float32),
        np.array([2**64 - 1], np.uint64),
        np.array([1j], np.complex64),
        np.array([["a", "bc"]]),
        np.array([b"\xff"]),
        np.zeros((0, 3), bool),
        np.arange(3000, dtype=np.int16).reshape(30, 100).T,
    ],
    ids=lambda value: type(value).__name__,
)
def test_values_keep_their_type(value, path):
    loaded = reloaded(Holder(value), path).value
    assert repr(loaded) == repr(value)
    if isinstance(value, np.ndarray):
        np.testing.assert_array_equal(loaded, value, strict=True)


def test_lists_batch_methods_seeds_and_dtypes(path):
    import jax.numpy as jnp

    crop = ops.RandomCrop(1, seed=3)
    steps = reloaded([crop.batch, *map(ops.TypeCast, [jnp.float16, np.dtype("int8"), float])], path)
    images = np.arange(100).reshape(4, 5, 5)
    np.testing.assert_array_equal(steps[0](images), crop.batch(images))
    assert [step(images).dtype for step in steps[1:]] == [np.float16, np.int8, np.float64]


def test_the_version_1_sample_still_opens():
    image, label = ap.load(SAMPLE)
    pixels = np.uint8([[[0], [100]], [[200], [50]]])
    assert image(pixels).tolist() == [[[0.0, -2.0], [-1.0, 2.0]]]
    assert (image.seed, image.transforms[1].interpolation) == (7, Inter.NEAREST)
    assert label(np.int32([3, 2])).tolist() == [False, True, True]


def test_every_kind_of_entry_of_version_1_still_opens():
    lookup, to_vectors, holder = ap.load(SAMPLE.with_name("version-1-values.json"))
    assert lookup(["dog", "fox"]).tolist() == [2, 0]
    assert to_vectors(["b"]).tolist() == [[-2, 0.5]]
    method, *values = holder.value
    assert method([[1], [2]]).tolist() == [[7], [7]]
    assert repr(values) == repr([np.int8(3), 1 - 2j, -math.inf, b"\xff", ..., {"op": (1,)}])


def test_the_limit_on_what_a_file_builds_is_for_all_its_ops_together(path):
    def load(*sizes):
        steps = [{"op": "Spectrogram", "args": {"n_fft": size}} for size in sizes]
        path.write_text(json.dumps({"format": "arrayprep pipeline", "version": 1, "pipeline": steps}))
        ap.load(path)

    before = ap.set_limits(max_load_bytes=8 * 5000)
    try:
        load(3001)
        with pytest.raises(ValueError, match="max_load_bytes"):
            load(3002, 3003)
    finally:
        ap.set_limits(**before)


@pytest.mark.parametrize("name", ["version-1.json", "version-1-values.json"])
def test_any_value_in_a_file_loads_or_is_explained(name, path):
    refused = 0
    for content in damaged(json.loads(SAMPLE.with_name(name).read_text()), 300):
        path.write_text(json.dumps(content))
        try:
            ap.load(path)
        except ValueError:
            refused += 1
    assert 150 < refused < 300


def test_a_function_must_be_registered_and_a_failure_keeps_the_old_file(path):
    def halve(x):
        return x / 2

    path.write_text("old")
    with pytest.raises(TypeError, match=r"Compose's transforms: halve is not one of.*saveable"):
        ap.save(ops.Compose([halve]), path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]
    ap.saveable(halve)
    assert reloaded(ops.Compose([halve]), path)(3) == 1.5
    with pytest.raises(ValueError, match="taken"):
        ap.saveable(abs, "halve")
    with pytest.raises(ValueError, match="no name"):
        ap.saveable(lambda x: x)
    with pytest.raises(TypeError, match="an op or a list of ops"):
        ap.save(path, ops.Fill(0))


def fill(value):
    return {"op": "Fill", "args": {"fill_value": value}}


def nested(depth):
    return {"op": "Compose", "args": {"transforms": [nested(depth - 1)]}} if depth else fill(0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version is 2, and this arrayprep reads version 1"),
        ({"version": True}, "version is True"),
        ({"format": "other"}, "not written by arrayprep.save"),
        ({"pipeline": 5}, "holds no op"),
        ({"pipeline": {"op": "Resise"}}, "unknown op 'Resise'; did you mean 'Resize'"),
        ({"pipeline": {"op": "builtins.print"}}, "unknown op 'builtins.print'"),
        ({"pipeline": {"op": "vision"}}, "unknown op 'vision'"),
        ({"pipeline": {"registered": "print"}}, "unknown function or class 'print'.*saveable"),
        ({"pipeline": {"op": "Fill"}}, "Fill: missing a required argument: 'fill_value'"),
        (
            {"pipeline": {"op": "Fill", "args": {"_stage": 1}}},
            "Fill: unknown argument '_stage'; it takes fill_value",
        ),
        ({"pipeline": {"op": "OneHot", "args": {"num_classes": -1}}}, "OneHot: num_classes must be"),
        ({"pipeline": fill({"enum": "Inter.__class__"})}, "unknown enum member"),
        ({"pipeline": fill({"pickle": ""})}, "cannot read the entry"),
        ({"pipeline": fill({"array": {"dtype": "object", "shape": [], "values": [1]}})}, "unknown dtype"),
        (
            {"pipeline": fill({"array": {"dtype": "int8", "shape": [10**9] * 2, "values": [1]}})},
            "holds 1 values",
        ),
        ({"pipeline": fill({"array": {"dtype": "int8", "shape": [1], "values": [300]}})}, "300"),
        (
            {"pipeline": fill({"array": {"dtype": "int8", "shape": [1], "values": [0.5]}})},
            "flat list of int8",
        ),
        (
            {"pipeline": {"op": "SentencePieceTokenizer", "args": {"mode": "a.model", "out_type": 0}}},
            "must be the model itself",
        ),
        (
            {"pipeline": {"op": "Slice", "args": {"slices": {"range": [0, 10**11, 1]}}}},
            "cannot read the entry",
        ),
        ({"pipeline": fill({"array": {"dtype": "int8", "shape": [10**9, 0], "values": []}})}, "empty rows"),
        ({"pipeline": {"op": "Spectrogram", "args": {"n_fft": 2**27}}}, "max_load_bytes"),
        ({"pipeline": {"op": "Phaser", "args": {"sample_rate": 2**28}}}, "max_load_bytes"),
        ({"pipeline": nested(40)}, "nested more than 64 deep"),
    ],
)
def test_a_faulty_file_is_explained(change, message, path):
    path.write_text(json.dumps({"format": "arrayprep pipeline", "version": 1, "pipeline": fill(0)} | change))
    with pytest.raises(ValueError, match=rf"pipeline\.json: .*{message}"):
        ap.load(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not JSON"),
        (b"\x80\x04", "not JSON"),
        (b"[" * 10**5, "too deeply"),
        (b'{"a": 1, "a": 2}', "twice"),
    ],
    ids=["empty", "binary", "deep", "repeated"],
)
def test_other_files_are_refused(content, message, path):
    path.write_bytes(content)
    with pytest.raises(ValueError, match=message):
        ap.load(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again(encoding, path):
    ap.save(ops.Mask(Relational.EQ, "é"), path)
    path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    assert ap.load(path)(["é", "e"]).tolist() == [True, False]
