"""The size of an array or a PIL image, whose pixels are left where they are."""

from ...._core.arrays import Array, Shape, as_array
from ...._core.geometry import image_channels, image_size
from ...stages.pil import is_pil

__all__ = ["get_image_num_channels", "get_image_size"]


def get_image_size(image: Array) -> list[int]:
    """[height, width] of a PIL image, or of an array of shape (H, W) or (..., H, W, C).

    >>> F.get_image_size(np.zeros((8, 4, 6, 3)))
    [4, 6]
    """
    return list(image_size(_shape(image)))


def get_image_num_channels(image: Array) -> int:
    """The channels of a PIL image, or of an array of shape (H, W) or (..., H, W, C).

    >>> F.get_image_num_channels(np.zeros((4, 6)))
    1
    """
    return image_channels(_shape(image))


def _shape(image: Array) -> Shape:
    shape: Shape = getattr(image, "shape", None) or (
        (image.height, image.width, len(image.getbands())) if is_pil(image) else as_array(image).shape
    )
    if len(shape) < 2:
        raise ValueError(f"expected an image with dimensions (H, W) or (..., H, W, C), got {image!r:.80}")
    return shape
