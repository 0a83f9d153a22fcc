import numpy as np
from harness.case import RECORDED, Case
from harness.images import CLIP, FLOATS, GREY, MEAN, ONE_LEVEL, PHOTO, STD, encoded

from arrayprep import Border, Inter, ops

FAST = ["resample"]
RAMP = np.uint8([[0, 0, 0, 255, 0, 0, 0, 255]])
PNG = encoded(PHOTO, "PNG")
WHOLE = (1.0, 1.0), (29 / 19, 29 / 19)
# MindSpore lacks NEAREST_EXACT, and its ANTIALIAS needs a PIL image.
ARRAY_FILTERS = [mode for mode in Inter if mode not in (Inter.ANTIALIAS, Inter.NEAREST_EXACT)]
IMAGENET = [ops.RandomResizedCrop(12), ops.RandomHorizontalFlip(), ops.Normalize(MEAN, STD), ops.HWC2CHW()]


def level(interpolation):
    return 0 if interpolation in (Inter.NEAREST, Inter.NEAREST_EXACT) else 1


CASES = [
    *(
        Case(ops.Resize(size, mode), PHOTO, gives=RECORDED, atol=level(mode), kernels=FAST)
        for mode in ARRAY_FILTERS
        for size in [(8, 11), (12, 37)]
    ),
    Case(ops.Resize(9, Inter.ANTIALIAS), PHOTO, gives=RECORDED, atol=1, pil=True, kernels=FAST),
    Case(ops.Resize(7), GREY, gives=RECORDED, atol=1, kernels=FAST),
    Case(ops.Resize(7), CLIP, gives=RECORDED, atol=1, kernels=FAST),
    Case(ops.Resize((7, 9), Inter.BICUBIC), FLOATS, gives=RECORDED, atol=1e-5, kernels=FAST),
    Case(ops.Resize((1, 2)), RAMP, gives=np.uint8([[0, 0]])),
    Case(
        ops.Resize((1, 4), Inter.BICUBIC), np.uint8([[0, 255]]), gives=np.uint8([[0, 58, 197, 255]]), atol=1
    ),
    Case(ops.Resize((1, 4), Inter.NEAREST), np.array([[True, False]]), gives=[[True, True, False, False]]),
    Case(ops.ResizedCrop(2, 3, 11, 17, (8, 9), Inter.AREA), PHOTO, gives=RECORDED, atol=1, kernels=FAST),
    Case(
        ops.ResizedCrop(0, 2, 1, 4, 2, Inter.NEAREST),
        RAMP,
        gives=np.uint8([[0, 0, 255, 255, 0, 0, 0, 0]] * 2),
    ),
    Case(ops.Crop((3, 5), (6, 9)), PHOTO, gives=RECORDED, kernels=FAST),
    Case(ops.CenterCrop((6, 8)), PHOTO, gives=RECORDED, kernels=FAST),
    Case(ops.CenterCrop((22, 4)), GREY, gives=RECORDED, kernels=["pad"]),
    Case(ops.HorizontalFlip(), PHOTO, gives=PHOTO[:, ::-1], kernels=FAST),
    Case(ops.HorizontalFlip(), GREY.astype(np.int32), gives=GREY[:, ::-1].astype(np.int32)),
    Case(ops.VerticalFlip(), CLIP, gives=CLIP[:, ::-1], kernels=FAST),
    Case(ops.RandomHorizontalFlip(), PHOTO, GREY),
    Case(ops.RandomHorizontalFlip(1.0), GREY, gives=GREY[:, ::-1]),
    Case(ops.RandomVerticalFlip(), CLIP),
    Case(ops.RandomVerticalFlip(0.0), PHOTO, gives=PHOTO),
    Case(ops.RandomCrop((5, 7)), PHOTO, GREY, kernels=FAST),
    Case(ops.RandomCrop((20, 30), pad_if_needed=True), GREY),
    Case(
        ops.RandomCrop((25, 33), (1, 2, 3, 4), fill_value=(9, 8, 7)), PHOTO, gives=RECORDED, kernels=["pad"]
    ),
    *(
        Case(ops.RandomCrop((23, 31), (1, 2), padding_mode=mode), GREY, gives=RECORDED)
        for mode in (Border.EDGE, Border.REFLECT, Border.SYMMETRIC)
    ),
    *(Case(ops.RandomResizedCrop((9, 12), interpolation=mode), PHOTO, atol=level(mode)) for mode in Inter),
    Case(ops.RandomResizedCrop(8, (0.7, 1.0), max_attempts=1), CLIP, atol=1),
    Case(ops.RandomResizedCrop((8, 9), *WHOLE), PHOTO, gives=RECORDED, atol=1),
    Case(ops.RandomResizedCrop((8, 9), (1.0, 1.0), (0.9, 1.05)), PHOTO, gives=RECORDED, atol=1),
    Case(ops.Normalize(MEAN, STD), PHOTO[:6], gives=RECORDED, atol=1e-5, kernels=FAST),
    Case(ops.Normalize((1, 2, 3), (4, 5, 6), False), FLOATS[:3, :4], gives=RECORDED, atol=1e-6),
    Case(ops.Normalize([33.3], [78.6]), GREY[:4], gives=RECORDED, atol=1e-6),
    Case(
        ops.Normalize([1000], [0.001]),
        np.float32([[1000, 1000.125]]),
        gives=np.float32([[0, 125]]),
        atol=1e-4,
    ),
    Case(ops.Rescale(2 / 255, -1.0), PHOTO[:4], gives=RECORDED, atol=1e-6, kernels=FAST),
    Case(ops.HWC2CHW(), PHOTO, gives=PHOTO.transpose(2, 0, 1), kernels=FAST),
    Case(ops.HWC2CHW(), GREY, gives=GREY),
    Case(ops.HWC2CHW(add_channel=True), GREY, gives=GREY[None]),
    *(
        Case(
            ops.Compose([ops.ConvertImageDtype(), ops.HWC2CHW()]),
            image,
            gives=np.float32(PHOTO / 255).transpose(2, 0, 1),
            atol=2e-7,
            skip=["jax", "jit"],
        )
        for image in (PHOTO, PHOTO * np.uint16(257), np.float32(PHOTO / 255))
    ),
    Case(ops.ToTensor(), PHOTO[:4], gives=RECORDED, atol=2e-7, kernels=FAST),
    Case(
        ops.ToTensor("float16"), GREY, gives=(GREY[None] / 255).astype(np.float16), atol=5e-4, skip=["strict"]
    ),
    Case(ops.ToType("uint8"), FLOATS[:2] * 254.3, gives=RECORDED),
    Case(ops.ToPIL(), PHOTO, gives=PHOTO, host=True),
    # These are torchvision's results, but for the clipping of floats out of range.
    Case(ops.ConvertImageDtype(), np.uint8([0, 51, 255]), gives=np.float32([0, 0.2, 1]), atol=1e-7),
    Case(ops.ConvertImageDtype("uint8"), np.float32([0, 0.5, 0.999, 1]), gives=np.uint8([0, 127, 255, 255])),
    Case(ops.ConvertImageDtype("int16"), np.uint8([1, 255]), gives=np.int16([128, 32640])),
    Case(ops.ConvertImageDtype("uint8"), np.int16([-5, 128, 32767]), gives=np.uint8([0, 1, 255])),
    Case(ops.ConvertImageDtype("uint8"), np.float32([-1, 2, np.nan]), gives=np.uint8([0, 255, 0])),
    Case(ops.ConvertImageDtype("int32"), np.float32([0, 1]), gives=np.int32([0, 2**31 - 1])),
    Case(ops.Decode(), PNG, gives=PHOTO, host=True, inert=["to_pil", "exif_transpose"]),
    Case(ops.RandomCropDecodeResize((8, 9), *WHOLE, Inter.BICUBIC), PNG, gives=RECORDED, atol=1, host=True),
    Case(ops.RandomCropDecodeResize(8, (0.7, 1.0), max_attempts=1, antialias=True), PNG, atol=1, host=True),
    Case(ops.RandomCropDecodeResize(8), encoded(PHOTO, "JPEG"), atol=2, host=True, kernels=["decode_jpeg"]),
    Case(ops.Compose(IMAGENET), PHOTO, atol=ONE_LEVEL, kernels=["resample"]),
    Case(
        ops.Compose(
            [ops.Resize(14), ops.CenterCrop(9), ops.ToTensor(), ops.Normalize([0.5] * 3, [0.2] * 3, False)]
        ),
        PHOTO,
        gives=RECORDED,
        atol=0.02,
        kernels=FAST,
    ),
]
