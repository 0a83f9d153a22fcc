"""Bad arguments fail at construction, bad inputs at the call, and the message names the cause."""

import dataclasses

import numpy as np
import pytest
from cases import CASES
from harness.images import GREY, MEAN, PHOTO, STD

from arrayprep import Inter, Relational, functional as F, ops

INTS = np.arange(3)
ONE_OF_EACH = {type(case.op): case.op for case in CASES if not isinstance(case.op, ops.Slice)}


@pytest.mark.parametrize(
    ("op", "argument"),
    [(op, field.name) for op in ONE_OF_EACH.values() for field in dataclasses.fields(op)],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_every_argument_is_checked_at_construction(op, argument):
    with pytest.raises(TypeError, match=rf"{argument} must .*'wrong'"):
        dataclasses.replace(op, **{argument: {"wrong"}})


@pytest.mark.parametrize(
    ("build", "error", "message"),
    [
        (lambda: ops.Mask(0, 3), TypeError, "operator must be one of Relational.EQ"),
        (lambda: ops.Mask(Relational.EQ, 3, str), TypeError, "dtype must be"),
        (lambda: ops.TypeCast(None), TypeError, "data_type"),
        (lambda: ops.OneHot(0), ValueError, "num_classes must be from 1 .* got 0"),
        (lambda: ops.OneHot(True), TypeError, "num_classes must be an int"),
        (lambda: ops.Slice("1"), TypeError, r"slices\[0\]"),
        (lambda: ops.Slice(slice(0, 1, 0)), ValueError, "step of 0"),
        (lambda: ops.Resize((4, 0)), ValueError, r"size\[1\]"),
        (lambda: ops.CenterCrop((4, 5, 6)), TypeError, "size must hold 2 values"),
        (lambda: ops.RandomResizedCrop(4, (1, 0.5)), ValueError, "scale .* min <= max"),
        (lambda: ops.RandomHorizontalFlip(float("nan")), ValueError, "prob must be finite"),
        (lambda: ops.RandomHorizontalFlip(seed=-1), ValueError, "seed"),
        (lambda: ops.Normalize(MEAN, (1, 0, 1)), ValueError, r"std\[1\] must be above 0"),
        (lambda: ops.Normalize(MEAN, (1, 1)), ValueError, "equally long"),
        (lambda: ops.Compose([]), ValueError, "transforms must not be empty"),
        (lambda: ops.Compose([ops.HWC2CHW]), TypeError, r"write HWC2CHW\(\.\.\.\)"),
        (lambda: type("Mine", (ops.Resize,), {}), TypeError, "cannot be subclassed"),
    ],
)
def test_bad_arguments(build, error, message):
    with pytest.raises(error, match=message):
        build()


@pytest.mark.parametrize(
    ("op", "inputs", "error", "message"),
    [
        (ops.Mask(Relational.EQ, "3"), [INTS], TypeError, "cannot compare an array of int64"),
        (ops.Fill(3), [["a"]], TypeError, "fill_value 3 does not go with an array of str"),
        (ops.Fill(float("nan")), [INTS], ValueError, "no counterpart in int64"),
        (ops.Fill(0), [None], TypeError, "expected an array"),
        (ops.Fill(0), [], TypeError, "needs an input"),
        (ops.OneHot(2), [INTS], ValueError, "from 0 to 1, as num_classes is 2, got 2"),
        (ops.OneHot(2), [[0, -1]], ValueError, "got -1"),
        (ops.OneHot(2), [[0.0]], TypeError, "must be integers"),
        (ops.RangeMask(3), [[1], [2, 3]], ValueError, "vectors of one length"),
        (ops.RangeMask(3), [[np.nan], [2]], ValueError, "starts must not hold NaN"),
        (ops.PadEnd([2]), [GREY], ValueError, "rank 1"),
        (ops.PadEnd([2**30, 2**30]), [GREY], ValueError, "max_output_bytes"),
        (ops.Concatenate(), [INTS, INTS / 2], TypeError, "int64 and float64"),
        (ops.Duplicate(), [INTS, INTS], TypeError, "takes 1 input"),
        (ops.Slice(3), [INTS], IndexError, "3 is out of range"),
        (ops.TypeCast(int), [["1"]], TypeError, "cannot cast an array of str"),
        (ops.Resize(4), [b"\xff\xd8"], ValueError, "Decode them first"),
        (ops.Resize(4), [PHOTO[:0]], ValueError, "no pixels"),
        (ops.Resize(4), [GREY > 0], TypeError, "Inter.NEAREST"),
        (ops.Resize(10**6, Inter.NEAREST), [PHOTO], ValueError, "max_output_bytes"),
        (ops.HorizontalFlip(), [INTS], ValueError, "rank 2 or more"),
        (ops.Crop((15, 0), 8), [PHOTO], ValueError, "does not fit"),
        (ops.RandomCrop(20), [PHOTO], ValueError, "pad_if_needed"),
        (ops.RandomCrop(4, 1, fill_value=300), [PHOTO], ValueError, "cannot be stored .* uint8"),
        (ops.RandomCrop(4), [PHOTO, GREY[1:]], ValueError, "same size"),
        (ops.Normalize(MEAN, STD), [PHOTO.transpose(2, 0, 1)], ValueError, "29 channel"),
        (ops.ToPIL(), [PHOTO / 2], TypeError, "uint8, got float64"),
        (ops.Resize(4).batch, [GREY], ValueError, "rank 2 or more"),
        (ops.Resize(4).batch, [[PHOTO, INTS]], ValueError, "sample 1 of the batch"),
        (ops.Resize(4).batch, [[PHOTO], [PHOTO] * 2], ValueError, "same number of samples"),
        (ops.Fill(0).batch, [3], TypeError, "list of samples"),
        (ops.Compose([lambda x: None]), [INTS], TypeError, "returned None"),
    ],
)
def test_bad_inputs(op, inputs, error, message):
    with pytest.raises(error, match=message):
        op(*inputs)


def test_a_container_names_the_step_even_when_it_is_fused_and_nested():
    steps = ops.Compose(
        [ops.Resize(8), ops.Compose([ops.HorizontalFlip(), ops.Crop((0, 0), 9)]), ops.ToTensor()]
    )
    with pytest.raises(ValueError, match=r"^Compose step 1 \(Compose\): Compose step 1 \(Crop\): a crop"):
        steps(PHOTO)


def test_an_error_of_a_users_function_keeps_its_type():
    def look_up(x):
        return {}["missing"]

    with pytest.raises(KeyError, match=r"step 1 \(look_up\)"):
        F.compose(INTS, [abs, look_up])


def test_ops_are_immutable_and_print_as_written():
    mean = [1, 2]
    op = ops.Normalize(mean, [3, 4])
    mean[0] = 9
    with pytest.raises(AttributeError):
        op.mean = mean
    assert repr(op) == "Normalize(mean=[1, 2], std=[3, 4])"
    chain = ops.RandomApply([ops.Resize(8, Inter.AREA), ops.TypeCast(np.float32)], 0.2, seed=1)
    assert repr(chain).splitlines() == [
        "RandomApply([",
        "    Resize(size=8, interpolation=Inter.AREA),",
        "    TypeCast(data_type=float32),",
        "], prob=0.2, seed=1)",
    ]


def test_a_users_class_is_not_mistaken_for_an_op():
    class Doubler:
        _stage = 2

        def __call__(self, x):
            return x * self._stage

    assert F.compose(INTS, [Doubler()]).tolist() == [0, 2, 4]
