"""Sizes, guided crops, dense warps, groups and tiles on 500x375 uint8 photos, beside their peers.

Where no installed library has the op, the peer is the usual few lines of OpenCV and NumPy. Arguments select
the rows whose titles contain one of them. `large` is a row too.
"""

from functools import partial

import albumentations as alb
import cv2
import numpy as np
import torch
from op_by_op import PHOTOS, PLANES, compare_on_photos, on_a_large_photo, run_selected
from timing import OURS
from torchvision import tv_tensors
from torchvision.transforms import v2

from arrayprep import Border, Inter, functional as F, ops, targets
from arrayprep.random import OneOf, Uniform

SIZE = HEIGHT, WIDTH = 375, 500
LINEAR, RANDOM = Inter.BILINEAR, np.random.default_rng(0)
CORNERS = RANDOM.integers(0, 250, (8, 2))
BOXES = np.float32(np.hstack([CORNERS, CORNERS + RANDOM.integers(30, 120, (8, 2))]))
POINTS = np.float32(RANDOM.uniform(0, 370, (17, 2)))
MASKS = np.stack(
    [cv2.rectangle(np.zeros(SIZE, np.uint8), box[:2], box[2:] - 1, 1, -1) for box in BOXES.astype(int)]
)
MASK = np.uint8((MASKS * np.arange(1, 9)[:, None, None]).max(axis=0))
OTHER = PHOTOS[-1]
SCORES = np.float32(RANDOM.normal(size=(640, 640, 4)))
LETTERBOXED = ops.Letterbox(640)(image=OTHER, matrix=np.eye(3))["matrix"]
SCORE_TILES = F.tiles(SCORES, 256, 64)
BOX_PARAMS = {"format": "pascal_voc"}


def a(*steps, boxes=None, points=None, **given):
    chain = alb.Compose(
        list(steps),
        bbox_params=boxes and alb.BboxParams(**boxes),
        keypoint_params=points and alb.KeypointParams(**points),
    )
    if len(steps) == 1 and not (boxes or points):
        [chain] = steps
    given |= {"bboxes": BOXES} if boxes else {}
    return {"Albumentations": (PHOTOS, lambda x: np.ascontiguousarray(chain(image=x, **given)["image"]))}


def tv(*steps, boxes=False):
    chain = v2.Compose(steps) if len(steps) > 1 else steps[0]
    if boxes:
        marked = tv_tensors.BoundingBoxes(BOXES, format="XYXY", canvas_size=SIZE)
        run = lambda x: chain(x, marked)[0].contiguous()  # noqa: E731
    else:
        run = lambda x: chain(x).contiguous()  # noqa: E731
    return {"torchvision": (list(map(torch.from_numpy, PLANES)), run)}


def plain(function):
    return {"OpenCV and NumPy": (PHOTOS, function)}


def letterbox(image):
    return cv2.copyMakeBorder(cv2.resize(image, (640, 480)), 80, 80, 0, 0, cv2.BORDER_CONSTANT)


def scale_jitter(image):
    factor = 640 / WIDTH * RANDOM.uniform(0.1, 2)
    image = cv2.resize(image, None, fx=factor, fy=factor)
    top, left = (RANDOM.integers(max(side - 640, 0) + 1) for side in image.shape[:2])
    image = image[top : top + 640, left : left + 640]
    return cv2.copyMakeBorder(image, 0, 640 - image.shape[0], 0, 640 - image.shape[1], cv2.BORDER_CONSTANT)


def balanced_crop(image):
    for _ in range(11):
        top, left = RANDOM.integers((HEIGHT - 255, WIDTH - 255))
        place = np.s_[top : top + 256, left : left + 256]
        labels, counts = np.unique(MASK[place], return_counts=True)
        if counts[labels != 255].max() < 0.75 * counts[labels != 255].sum():
            break
    return image[place].copy(), MASK[place].copy()


def mosaic(image):
    canvas, (x, y), boxes = np.full((1280, 1280, 3), 114, np.uint8), RANDOM.integers(320, 960, 2), []
    for i in range(4):
        part = cv2.resize(image, (640, 480))
        top, left = y - 480 * (i < 2), x - 640 * (i % 2 == 0)
        part = part[max(-top, 0) : 1280 - top, max(-left, 0) : 1280 - left]
        canvas[max(top, 0) :, max(left, 0) :][: part.shape[0], : part.shape[1]] = part
        boxes.append(BOXES * 1.28 + (left, top, left, top))
    return canvas, np.concatenate(boxes).clip(0, 1280)


def mix_up(image):
    weight = RANDOM.beta(32, 32)
    return cv2.addWeighted(image, weight, OTHER, 1 - weight, 0), np.concatenate([BOXES, BOXES])


def copy_paste(image):
    chosen = RANDOM.random(len(MASKS)) < 0.5
    cover = MASKS[chosen].any(axis=0)
    left = MASKS * ~cover
    boxes = np.float32([cv2.boundingRect(mask) for mask in left])
    image = cv2.copyTo(OTHER, cover.view(np.uint8), image.copy())
    return image, np.concatenate([left, MASKS[chosen]]), np.concatenate([boxes, BOXES[chosen]])


def tiles(image):
    return np.stack(
        [image[y : y + 128, x : x + 128] for y in (0, 96, 192, 247) for x in (0, 96, 192, 288, 372)]
    )


def stitch(_):
    total, weights = np.zeros_like(SCORES), np.zeros((640, 640, 1), np.float32)
    for i, tile in enumerate(SCORE_TILES):
        place = np.s_[i // 3 * 192 : i // 3 * 192 + 256, i % 3 * 192 : i % 3 * 192 + 256]
        total[place] += tile
        weights[place] += 1
    return total / weights


def back(values, flag):
    matrix = LETTERBOXED[:2]
    return plain(lambda _: cv2.warpAffine(values, matrix, (WIDTH, HEIGHT), flags=flag | cv2.WARP_INVERSE_MAP))


def named(op, **given):
    return lambda image: op(image=image, **given)


def grouped(op, **given):
    return lambda image: op(
        image=[image, *[OTHER] * (op.group_size - 1)], **{n: [x] * op.group_size for n, x in given.items()}
    )


def bordered(mode, flag):
    ours = ops.RandomAffine(30, (-0.1, 0.1), (0.8, 1.2), resample=LINEAR, padding_mode=mode)
    return ours, a(alb.Affine((0.8, 1.2), (-0.1, 0.1), rotate=(-30, 30), border_mode=flag, p=1))


FLIP, SIDES = alb.HorizontalFlip(p=1), [480, 512, 544, 576]
BYTES = np.uint8(SCORES[..., 0] > 0)
ROWS = {
    "Resize, max_size": (ops.Resize(480, max_size=600), tv(v2.Resize(480, max_size=600, antialias=False))),
    "ResizeToFit": (ops.ResizeToFit(640), a(alb.LongestMaxSize(640))),
    "ResizeToFit, drawn side": (
        ops.ResizeToFit(shorter=OneOf(SIDES)),
        a(alb.SmallestMaxSize(SIDES)) | tv(v2.RandomShortestSize(SIDES, antialias=False)),
    ),
    "ResizeToFit, drawn scale": (ops.ResizeToFit(scale=Uniform(0.5, 1.5)), a(alb.RandomScale(0.5, p=1))),
    "Letterbox": (
        ops.Letterbox(640),
        a(alb.LongestMaxSize(640), alb.PadIfNeeded(640, 640)) | plain(letterbox),
    ),
    "ScaleJitter": (
        ops.ScaleJitter(640),
        tv(v2.ScaleJitter((640, 640), antialias=False), v2.RandomCrop(640, pad_if_needed=True))
        | plain(scale_jitter),
    ),
    "PadIfSmaller": (ops.PadIfSmaller(512), a(alb.PadIfNeeded(512, 512))),
    "RandomSizedCrop": (
        ops.RandomSizedCrop((200, 350), size=224),
        a(alb.RandomSizedCrop((200, 350), (224, 224))),
    ),
    "RandomAffine, REFLECT": bordered(Border.REFLECT, cv2.BORDER_REFLECT_101),
    "RandomAffine, EDGE": bordered(Border.EDGE, cv2.BORDER_REPLICATE),
    "RandomIoUCrop": (named(ops.RandomIoUCrop(), boxes=BOXES), tv(v2.RandomIoUCrop(), boxes=True)),
    "RandomZoomOut": (ops.RandomZoomOut(), tv(v2.RandomZoomOut(p=1))),
    "RandomBoxSafeCrop": (
        named(ops.RandomBoxSafeCrop(320), boxes=BOXES),
        a(alb.RandomSizedBBoxSafeCrop(320, 320), boxes=BOX_PARAMS),
    ),
    "RandomForegroundCrop": (
        named(ops.RandomForegroundCrop(224), mask=MASK),
        a(alb.CropNonEmptyMaskIfExists(224, 224), mask=MASK),
    ),
    "RandomBalancedCrop": (named(ops.RandomBalancedCrop(256), mask=MASK), plain(balanced_crop)),
    "Boxes(min_visibility)": (
        named(
            ops.Compose([ops.RandomCrop(224), ops.DropInvalidBoxes()], targets={"boxes": targets.Boxes(0.3)}),
            boxes=BOXES,
        ),
        a(alb.RandomCrop(224, 224), boxes=BOX_PARAMS | {"min_visibility": 0.3}),
    ),
    "Keypoints(pairs)": (
        named(
            ops.Compose(
                [ops.HorizontalFlip(), ops.DropInvalidKeypoints()],
                targets={"keypoints": targets.Keypoints([(1, 2)])},
            ),
            keypoints=POINTS,
        ),
        a(FLIP, points={"format": "xy"}, keypoints=POINTS),
    ),
    "QuarterTurn": (
        ops.QuarterTurn(),
        tv(lambda x: v2.functional.rotate(x, 90, expand=True))
        | plain(partial(cv2.rotate, rotateCode=cv2.ROTATE_90_COUNTERCLOCKWISE)),
    ),
    "Transpose": (ops.Transpose(), a(alb.Transpose(p=1)) | plain(cv2.transpose)),
    "RandomQuarterTurn": (ops.RandomQuarterTurn(), a(alb.RandomRotate90(p=1))),
    "RandomSymmetry": (ops.RandomSymmetry(), a(alb.D4(p=1))),
    "RandomElastic, sigma 5": (
        ops.RandomElastic(25, 5),
        a(alb.ElasticTransform(25, 5, noise_distribution="uniform", p=1)),
    ),
    "RandomElastic, sigma 1.5": (
        ops.RandomElastic(9, 1.5),
        a(alb.ElasticTransform(9, 1.5, noise_distribution="uniform", p=1)),
    ),
    "RandomGridDistortion": (ops.RandomGridDistortion(), a(alb.GridDistortion(p=1))),
    "LensDistortion": (ops.LensDistortion(Uniform(-0.3, 0.3)), a(alb.OpticalDistortion(0.3, p=1))),
    "Mosaic": (grouped(ops.Mosaic(1280, fill_value=114), boxes=BOXES), plain(mosaic)),
    "MixUpPair": (grouped(ops.MixUpPair(), boxes=BOXES), plain(mix_up)),
    "CopyPaste": (grouped(ops.CopyPaste(), boxes=BOXES, masks=MASKS), plain(copy_paste)),
    "Tiles": (ops.Tiles(128, 32), plain(tiles)),
    "stitch_tiles": (lambda _: F.stitch_tiles(SCORE_TILES, 640, 64, blend="mean"), plain(stitch)),
    "mask_to_original": (
        lambda _: F.mask_to_original(BYTES, LETTERBOXED, SIZE),
        back(BYTES, cv2.INTER_NEAREST),
    ),
    "scores_to_original": (
        lambda _: F.scores_to_original(SCORES, LETTERBOXED, SIZE),
        back(SCORES, cv2.INTER_LINEAR),
    ),
}
SIZED_BY_INPUT = [
    "RandomAffine, REFLECT",
    "RandomZoomOut",
    "QuarterTurn",
    "RandomElastic, sigma 5",
    "RandomGridDistortion",
    "LensDistortion",
    "Tiles",
]


def one_row(title, ours, peers):
    drawn_work = any(word in title for word in ("drawn", "Jitter", "Crop", "Zoom", "Random", "Copy"))
    compare_on_photos(title, {OURS: (PHOTOS, ours), **peers}, 0.9, least_repeats=3 if drawn_work else 1)


def main():
    jobs = {title: partial(one_row, title, *row) for title, row in ROWS.items()}
    jobs["large"] = lambda: on_a_large_photo([ROWS[title][0] for title in SIZED_BY_INPUT])
    run_selected(jobs)


if __name__ == "__main__":
    main()
