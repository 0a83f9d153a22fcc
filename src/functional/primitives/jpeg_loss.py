"""What saving as a JPEG and reading back does to an image, in the integer arithmetic of libjpeg.

The entropy coding loses nothing, and so is left out.
"""

import numpy as np

from ..._core.arrays import Array, beside, fresh_copy, namespace, take
from ..._core.dispatch import primitive
from ..._core.dtypes import cast

_BLOCK = 8
_MIDDLE = 128
# The steps for luma and for chroma at a quality of 50 (ITU-T T.81, tables K.1 and K.2).
_LUMA_STEPS = np.array(
    [
        [16, 11, 10, 16, 24, 40, 51, 61],
        [12, 12, 14, 19, 26, 58, 60, 55],
        [14, 13, 16, 24, 40, 57, 69, 56],
        [14, 17, 22, 29, 51, 87, 80, 62],
        [18, 22, 37, 56, 68, 109, 103, 77],
        [24, 35, 55, 64, 81, 104, 113, 92],
        [49, 64, 78, 87, 103, 121, 120, 101],
        [72, 92, 95, 98, 112, 100, 103, 99],
    ],
    np.int32,
)
_CHROMA_STEPS = np.full((_BLOCK, _BLOCK), 99, np.int32)
_CHROMA_STEPS[:4, :4] = [[17, 18, 24, 47], [18, 21, 26, 66], [24, 26, 56, 99], [47, 66, 99, 99]]
# The cosine transform times 2**13 * sqrt(8), as the 13-bit factors of Loeffler's butterflies add up.
_HALF_COSINES = np.array(
    [
        [8192, 8192, 8192, 8192],
        [11363, 9633, 6437, 2260],
        [10703, 4433, -4433, -10703],
        [9633, -2259, -11362, -6436],
        [8192, -8192, -8192, 8192],
        [6437, -11362, 2261, 9633],
        [4433, -10704, 10704, -4433],
        [2260, -6436, 9633, -11363],
    ]
)
_COSINES = np.hstack([_HALF_COSINES, _HALF_COSINES[:, ::-1] * (-1) ** np.arange(_BLOCK)[:, None]])


@primitive
def jpeg_round_trip(images: Array, qualities: Array, is_bgr: bool) -> Array:
    """For uint8 `images` of shape (..., H, W, 1 or 3). Chroma is kept at half the size on both axes.

    `qualities` holds one integer from 1 to 100, or one for each entry of the first axis, perhaps on the host.
    """
    xp, (height, width, channels) = namespace(images), images.shape[-3:]
    planes = [cast(images[..., c], "int32") for c in range(channels)][:: -1 if is_bgr else 1]
    if channels == 1:
        return fresh_copy(cast(_coded(planes[0], qualities, _LUMA_STEPS), "uint8")[..., None])
    luma = _coded(_weighed(planes, 0.299, 0.587, 0.114), qualities, _LUMA_STEPS)
    chromas = []
    for weights in ((-0.16874, -0.33126, 0.5), (0.5, -0.41869, -0.08131)):
        small = _halved(_weighed(planes, *weights, ties_up=False) + _MIDDLE)
        coded = _coded(small, qualities, _CHROMA_STEPS)[..., : -(-width // 2)]
        chromas.append(_doubled(coded)[..., :height, :width] - _MIDDLE)
    planes = [
        luma + _weighed(chromas, *weights) for weights in ((0, 1.402), (-0.34414, -0.71414), (1.772, 0))
    ]
    return fresh_copy(xp.stack([cast(_clipped(x), "uint8") for x in planes][:: -1 if is_bgr else 1], axis=-1))


def _weighed(planes: list[Array], *weights: float, ties_up: bool = True) -> Array:
    total: Array = sum(x * round(weight * 2**16) for x, weight in zip(planes, weights, strict=True))
    return (total + (2**15 - 1 + ties_up)) >> 16


def _clipped(x: Array, low: int = 0) -> Array:
    return namespace(x).minimum(namespace(x).maximum(x, low), 255)


def _padded(x: Array, axis: int, multiple: int) -> Array:
    """With the last entry repeated up to a multiple."""
    length = x.shape[axis]
    extra = -length % multiple
    return take(x, np.minimum(np.arange(length + extra), length - 1), axis) if extra else x


def _halved(plane: Array) -> Array:
    plane = _padded(_padded(plane, -2, 2), -1, 2 * _BLOCK)
    pairs = plane[..., ::2, :] + plane[..., 1::2, :]
    bias = beside(1 + np.arange(plane.shape[-1] // 2, dtype=np.int32) % 2, plane)
    return (pairs[..., ::2] + pairs[..., 1::2] + bias) >> 2


def _doubled(plane: Array) -> Array:
    """Each new value weighs its nearest old one by 3 and the next by 1. A narrow plane is only repeated."""
    is_narrow = plane.shape[-1] <= 2
    for axis in (-2, -1):
        places = np.arange(2 * plane.shape[axis])
        nearest = places // 2
        following = nearest if is_narrow else np.clip(nearest + 2 * (places % 2) - 1, 0, nearest[-1])
        plane = 3 * take(plane, nearest, axis) + take(plane, following, axis)
    return (plane + beside(np.int32(8) - (places % 2).astype(np.int32), plane)) >> 4


def _coded(plane: Array, qualities: Array, base: Array) -> Array:
    """A plane of shape (..., H, W) after its blocks have been transformed, rounded and transformed back."""
    xp, (height, width) = namespace(plane), plane.shape[-2:]
    plane = _padded(_padded(plane, -2, _BLOCK), -1, _BLOCK) - _MIDDLE
    *leading, rows, columns = plane.shape
    blocks = xp.reshape(plane, (*leading, rows // _BLOCK, _BLOCK, columns // _BLOCK, _BLOCK))
    steps = beside(_steps(qualities, base), plane, plane.dtype)
    steps = xp.reshape(
        steps, (*steps.shape[: min(len(leading), 1)], *[1] * len(leading[1:]), 1, _BLOCK, 1, _BLOCK)
    )
    spectra = _transformed(_transformed(blocks, _COSINES, -1, 11), _COSINES, -3, 15)  # Eight times too large.
    spectra = xp.sign(spectra) * ((xp.abs(spectra) + 4 * steps) // (8 * steps)) * steps
    blocks = _transformed(_transformed(spectra, _COSINES.T, -3, 11), _COSINES.T, -1, 18)
    return _clipped(xp.reshape(blocks, plane.shape)[..., :height, :width] + _MIDDLE)


def _steps(qualities: Array, base: Array) -> Array:
    percent = namespace(qualities).where(qualities < 50, 5000 // qualities, 200 - 2 * qualities)
    return _clipped((beside(base, qualities) * percent[:, None, None] + 50) // 100, 1)


def _transformed(blocks: Array, matrix: Array, axis: int, bits: int) -> Array:
    """`matrix @ blocks` along a negative `axis`, less `bits`. Not all devices have integer `matmul`."""
    after = -1 - axis
    columns = beside(matrix.T.reshape(_BLOCK, _BLOCK, *[1] * after), blocks, blocks.dtype)
    total: Array = sum(
        blocks[..., k : k + 1, *[slice(None)] * after] * columns[k, ...] for k in range(_BLOCK)
    )
    return (total + (1 << bits - 1)) >> bits
