"""The enums of the general and the image transforms."""

from enum import IntEnum, StrEnum


class Relational(IntEnum):
    """The comparison that `Mask` makes."""

    EQ = 0
    NE = 1
    GT = 2
    GE = 3
    LT = 4
    LE = 5


class Inter(IntEnum):
    """How a resize or a warp computes its pixels.

    - `NEAREST`: the pixel at `floor(index * scale)`, which shifts the picture by up to half a pixel.
    - `NEAREST_EXACT`: the pixel under the output pixel's centre, as in Pillow.
    - `BILINEAR` (or `LINEAR`) and `BICUBIC` (or `CUBIC`): OpenCV's, with no low-pass filter when shrinking.
    - `AREA`: the mean of the covered pixels when shrinking, as in OpenCV.
    - `PILCUBIC` and `ANTIALIAS`: Pillow's bicubic and Lanczos filters, which widen when shrinking.

    A warp takes all but the last two. There both nearest filters round, and `AREA` means `BILINEAR`.
    """

    NEAREST = 0
    ANTIALIAS = 1
    BILINEAR = 2
    LINEAR = 2
    BICUBIC = 3
    CUBIC = 3
    AREA = 4
    PILCUBIC = 5
    NEAREST_EXACT = 6


class Border(StrEnum):
    """What padding holds. Each member means what the `numpy.pad` mode of that name does."""

    CONSTANT = "constant"
    EDGE = "edge"
    REFLECT = "reflect"
    SYMMETRIC = "symmetric"


class AutoAugmentPolicy(StrEnum):
    """The data set for which an `AutoAugment` policy was learned."""

    IMAGENET = "imagenet"
    CIFAR10 = "cifar10"
    SVHN = "svhn"


class SliceMode(IntEnum):
    """What `SlicePatches` does with an image that does not divide evenly."""

    PAD = 0
    DROP = 1


class ImageBatchFormat(IntEnum):
    """The order of the axes of a batch of images."""

    NHWC = 0
    NCHW = 1


class ImageReadMode(IntEnum):
    """What `read_image` and `Decode` make of a file's pixels.

    - `UNCHANGED`: (H, W, C), the stored values of every band, in their own type. A palette is looked up.
    - `GRAYSCALE`: (H, W, 1) uint8 luma.
    - `COLOR`: (H, W, 3) uint8 RGB.
    - `MASK`: (H, W) labels, which are the indices of a palette image or the values of a grey one.
    """

    UNCHANGED = 0
    GRAYSCALE = 1
    COLOR = 2
    MASK = 3
