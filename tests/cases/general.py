import numpy as np
from harness.case import RECORDED, Case

from arrayprep import Relational, ops

INTS = np.array([3, -1, 0, 7, 3], np.int32)
BYTES = np.array([0, 200, 255], np.uint8)
REALS = np.array([0.1, -2.7, np.nan, np.inf], np.float32)
GRID = np.arange(12, dtype=np.int32).reshape(3, 4)
WORDS = np.array(["pear", "fig", "月"])
EMPTY = np.zeros((0, 2), np.float32)
T, F = True, False


def int32(values):
    return np.array(values, np.int32)


def add_ten(x):
    return x + 10


def double(x):
    return x * 2


def negate(x):
    return -x


CASES = [
    *(Case(ops.Mask(relation, 3), INTS, gives=RECORDED) for relation in Relational),
    Case(ops.Mask(Relational.GE, 2.5), INTS, gives=[T, F, F, T, T]),
    Case(ops.Mask(Relational.LT, 256), BYTES, gives=[T, T, T]),
    Case(ops.Mask(Relational.GT, -1, "float32"), BYTES, gives=np.ones(3, np.float32)),
    Case(ops.Mask(Relational.EQ, 0.1), REALS, gives=[T, F, F, F]),
    Case(ops.Mask(Relational.NE, float("nan")), REALS, gives=[T, T, T, T]),
    Case(ops.Mask(Relational.GT, 1e40), REALS, gives=[F, F, F, T]),
    Case(ops.Mask(Relational.GT, 0.5), np.array([T, F]), gives=[T, F]),
    Case(ops.Mask(Relational.GE, 2**31), np.array([1, 2**31], np.uint32), gives=[F, T], skip=["torch"]),
    Case(ops.Mask(Relational.EQ, 3), int32(3), gives=T),
    Case(ops.Mask(Relational.GT, "fig"), WORDS, gives=[T, F, T], host=True),
    Case(ops.Mask(Relational.EQ, "fig"), WORDS.astype(object), gives=[F, T, F], host=True),
    Case(ops.OneHot(8), int32([3, 0, 7]), gives=RECORDED),
    Case(ops.OneHot(4, 0.2), int32(1), gives=RECORDED, atol=1e-6),
    Case(ops.OneHot(2, 0.5), int32([1, 0]), gives=[[0.25, 0.75], [0.75, 0.25]]),
    Case(ops.OneHot(300), BYTES, gives=np.eye(300, dtype=np.uint8)[[0, 200, 255]]),
    Case(ops.OneHot(2), int32([[1], [0]]), gives=int32([[0, 1], [1, 0]])),
    Case(ops.OneHot(2, dtype="float32"), int32([1, 0]), gives=np.float32([[0, 1], [1, 0]])),
    Case(ops.Standardize(), int32([[1, 3], [3, 1]]), gives=np.float32([[-1, 1], [1, -1]]), atol=1e-6),
    Case(
        ops.Standardize(0, 2.0),
        int32([[1, 10], [3, 30]]),
        gives=np.float32([[-0.5, -1], [0.5, 1]]),
        atol=1e-6,
    ),
    Case(
        ops.Normalize([1, 10], [2, 5], axis=0), int32([[3, 5], [0, 20]]), gives=np.float32([[1, 2], [-2, 2]])
    ),
    Case(ops.OneHot(2), int32([1]), gives=int32([[0, 1]])),
    Case(ops.RangeMask(6), int32([1, 2, 5, 4]), int32([3, 4, 99, 4]), gives=[F, T, T, T, F, T]),
    Case(ops.RangeMask(4), np.float32([-np.inf, 2.9, 3]), np.float32([1.9, 1e30, 0]), gives=[T, F, T, T]),
    Case(ops.RangeMask(300), BYTES[1:2], BYTES[2:], gives=np.isin(np.arange(300), range(200, 255))),
    Case(ops.RangeMask(2), int32([]), int32([]), gives=[F, F]),
    Case(ops.Fill(-2.7), INTS, gives=RECORDED),
    Case(ops.Fill(300), BYTES, gives=RECORDED),
    Case(ops.Fill(-1), np.zeros(1, np.uint32), gives=np.array([2**32 - 1], np.uint32)),
    Case(ops.Fill(1), EMPTY, gives=EMPTY),
    Case(ops.Fill("a longer word"), WORDS, gives=["a longer word"] * 3, host=True),
    Case(ops.FullLike(2.5), BYTES, gives=np.uint8([2, 2, 2])),
    Case(ops.FullLike(2.5, "float32"), BYTES, gives=np.float32([2.5, 2.5, 2.5])),
    Case(ops.OnesLike(), REALS, gives=np.float32([1, 1, 1, 1])),
    Case(ops.OnesLike("int64"), BYTES, gives=np.int64([1, 1, 1])),
    Case(ops.ZerosLike(bool), BYTES, gives=[F, F, F]),
    Case(ops.ZerosLike(), WORDS, gives=["", "", ""], host=True),
    Case(ops.PadEnd([4, 3], 9), GRID, gives=RECORDED),
    Case(ops.PadEnd([None, 5]), GRID[:1], gives=int32([[0, 1, 2, 3, 0]])),
    Case(ops.PadEnd([2], 16777217), int32([]), gives=int32([16777217] * 2)),
    Case(ops.PadEnd([2]), int32(5), gives=int32(5)),
    Case(ops.PadEnd([4], "<padding>"), WORDS, gives=["pear", "fig", "月", "<padding>"], host=True),
    Case(ops.Concatenate(0, int32([9]), int32([8, 8])), INTS, INTS[:2], gives=RECORDED),
    Case(ops.Concatenate(append=np.int64([102])), np.int64([1]), gives=np.int64([1, 102])),
    Case(
        ops.Concatenate(prepend=np.array(["<start>"])), WORDS[1:], gives=["<start>", "fig", "月"], host=True
    ),
    Case(ops.Duplicate(), GRID, gives=RECORDED),
    Case(ops.Slice(1, [3, 0, -1]), GRID, gives=RECORDED),
    Case(ops.Slice(..., slice(1, 20, 2)), GRID, gives=RECORDED),
    Case(ops.Slice(slice(None, None, -2)), INTS, gives=int32([3, 0, 3])),
    Case(ops.Slice(slice(4, 2)), INTS, gives=int32([])),
    Case(ops.TypeCast("int8"), np.float32([2.7, -2.7]), gives=RECORDED),
    Case(ops.TypeCast(np.uint8), int32([-1, 300]), gives=RECORDED),
    Case(ops.TypeCast(bool), REALS, gives=[T, T, T, T]),
    Case(ops.TypeCast(str), INTS[:2], gives=["3", "-1"], host=True),
    Case(ops.TypeCast(bytes), WORDS[2:], gives=[b"\xe6\x9c\x88"], host=True),
    Case(ops.Unique(), int32([[3, 1, 3], [2, 1, 0]]), gives=RECORDED, skip=["jit"]),
    Case(
        ops.Unique(),
        np.float32([np.nan, 0.0, np.nan, -0.0]),
        gives=(np.float32([np.nan, 0, np.nan]), int32([0, 1, 2, 1]), int32([1, 2, 1])),
        skip=["jit"],
    ),
    Case(ops.Unique(), WORDS[[0, 1, 0]], gives=(["pear", "fig"], int32([0, 1, 0]), int32([2, 1])), host=True),
    Case(ops.Compose([ops.PadEnd([6], 3), ops.Mask(Relational.EQ, 3)]), INTS, gives=[T, F, F, F, T, T]),
    Case(ops.Compose([ops.Duplicate(), ops.Concatenate(), double]), INTS[:2], gives=int32([6, -2, 6, -2])),
    Case(ops.RandomApply([add_ten, double], 1.0), INTS[:2], gives=int32([26, 18])),
    Case(ops.RandomApply([add_ten], 0), INTS, gives=INTS),
    Case(ops.RandomApply([ops.RandomChoice([add_ten, double]), negate]), INTS),
    Case(ops.RandomApply([ops.PadEnd([9])]), INTS, skip=["jit"]),
    Case(ops.RandomChoice([add_ten, double, ops.Fill(5)]), INTS),
    Case(ops.RandomChoice([add_ten, double], weights=[0, 2]), INTS[:2], gives=int32([6, -2])),
    Case(ops.RandomSubset([add_ten, double], 2), INTS[:2], gives=int32([26, 18])),
    Case(ops.RandomSubset([add_ten, double, negate], 2), INTS),
    Case(ops.MultiView([add_ten, double]), INTS[:2], gives=(int32([13, 9]), int32([6, -2]))),
    Case(ops.MultiView([ops.RandomApply([negate])] * 3), INTS),
    Case(
        ops.Compose([ops.HorizontalFlip()], channels_first=True), int32([[[1, 2]]]), gives=int32([[[2, 1]]])
    ),
    Case(ops.Compose([negate], targets={"depth": "mask"}), INTS[:1], gives=int32([-3]), inert=["targets"]),
    Case(ops.RandomOrder([add_ten, double, negate]), INTS),
    Case(ops.RandomOrder([add_ten, ops.PadEnd([7], 1)]), INTS),
    Case(ops.RandomOrder([add_ten, double, negate, add_ten, double]), INTS),
]
