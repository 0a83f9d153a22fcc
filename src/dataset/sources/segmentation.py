"""Images in one folder, and their masks in another."""

from collections.abc import Iterable

from ..._core import checks
from ..._core.enums import ImageReadMode
from ..._core.files import PathLike
from ...functional import read_image
from .. import arguments
from ..rows import Row
from ..samples import Samples
from .base import Indices, Source
from .image_files import ImageFiles
from .listing import image_endings
from .packed import Strings
from .pairing import by_stem, check_partners, chosen


class SegmentationDataset(Source):
    """Rows of the named targets `image` (the file's bytes) and `mask`, as `ImageReadMode.MASK` reads it.

    Files are paired by their *stem*: the path below their folder, without the ending. A file without its
    partner is an error. The other arguments are those of `ImageFolderDataset`.

    Args:
        images: The folder of the images.
        masks: The folder of the masks. With a `mask_suffix`, it may be the same.
        image_suffix: What ends each image's stem but not its mask's, such as "_leftImg8bit".
        mask_suffix: The reverse, such as "_mask". Files without their suffix are left out.
        stems: The pairs to read, in order, such as the lines of Pascal VOC's `train.txt`.
    """

    def __init__(
        self,
        images: PathLike,
        masks: PathLike,
        *,
        image_suffix: str = "",
        mask_suffix: str = "",
        stems: Iterable[str] | None = None,
        decode: bool = False,
        num_samples: int | None = None,
        num_parallel_workers: int | None = None,
        shuffle: bool | None = None,
        sampler: Indices | None = None,
        num_shards: int | None = None,
        shard_id: int | None = None,
        seed: int | None = None,
    ) -> None:
        root, mask_root = arguments.folder("images", images), arguments.folder("masks", masks)
        suffixes = checks.text("image_suffix", image_suffix), checks.text("mask_suffix", mask_suffix)
        if (is_shared := root.samefile(mask_root)) and image_suffix == mask_suffix:
            raise ValueError("images and masks are one folder, so pass the mask_suffix that tells them apart")
        longer = max(suffixes, key=len) if is_shared else ""
        photos, labels = (
            by_stem(folder, image_endings(), suffix, longer if longer != suffix else "")
            for folder, suffix in zip((root, mask_root), suffixes, strict=True)
        )
        if not photos:
            raise ValueError(f"images {root} holds no image" + (image_suffix and f" named *{image_suffix}"))
        names = list(photos) if stems is None else chosen(stems, photos, root)
        check_partners(names, photos, root, labels, f"mask in {mask_root}")
        if stems is None:
            check_partners(labels, labels, mask_root, photos, f"image in {root}")
        samples = _Samples(
            ImageFiles(root, Strings(photos[name] for name in names), decode),
            ImageFiles(mask_root, Strings(labels[name] for name in names), False),
        )
        order = num_samples, shuffle, sampler, num_shards, shard_id
        self._open(samples, ("image", "mask"), order, num_parallel_workers, seed, targets=True)


class _Samples(Samples):
    def __init__(self, images: ImageFiles, masks: ImageFiles) -> None:
        self._images, self._masks = images, masks

    def __len__(self) -> int:
        return len(self._images)

    def read(self, index: int) -> Row:
        mask = read_image(path := self._masks.path(index), ImageReadMode.MASK)
        return self._images.read(index, (mask.shape[0], mask.shape[1]), path), mask

    def describe(self, index: int) -> str:
        return self._images.path(index)

    def files(self, index: int) -> list[str]:
        return [self._images.path(index), self._masks.path(index)]
