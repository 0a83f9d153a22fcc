"""Put a patch into an image."""

from ..._core.arrays import Array, beside, namespace
from ..._core.dispatch import primitive
from ..._core.geometry import image_size


@primitive
def paste(image: Array, patch: Array, top: int, left: int) -> Array:
    """`image`, which is (H, W) or (..., H, W, C), with `patch` inside it. A kernel may write to `image`."""
    if image.ndim == 2:
        return paste(image[..., None], patch[..., None], top, left)[..., 0]
    xp = namespace(image)
    height, width = image_size(patch.shape)
    band = image[..., top : top + height, :, :]
    band = xp.concat([band[..., :left, :], patch, band[..., left:, :][..., width:, :]], axis=-2)
    return xp.concat([image[..., :top, :, :], band, image[..., top + height :, :, :]], axis=-3)


@primitive
def paste_where(images: Array, others: Array, marked: Array) -> Array:
    """A copy of `images` (..., H, W, C), with the pixels of `others` where `marked` (..., H, W)."""
    return namespace(images).where(beside(marked, images)[..., None], others, images)
