"""Run stages in order, with neighbouring image stages fused."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

from ..._core.errors import locate
from .action import Action
from .base import Stage, ValueStage, one_by_one
from .borrowing import HOST_TYPES, run_borrowing
from .branching import WholeBatch, one_part
from .images import ImageStage, Part
from .lists import is_on_a_device
from .sample import Sample
from .targets import KINDS, Kinds, merge_kinds
from .views import EachView, Views


class Link(NamedTuple):
    """A stage, its position for error messages, and the number to fold into the key for it."""

    stage: Stage
    place: str | None = None
    stream: int | None = None


class Chain(Stage):
    def __init__(self, links: Sequence[Link], *, random: bool = False, kinds: Kinds = KINDS) -> None:
        self.links = tuple(links)
        self.random = random or any(link.stage.random for link in links)
        self.calls_user_code = any(link.stage.calls_user_code for link in links)
        self.borrows = all(link.stage.borrows for link in links)
        self.kinds = merge_kinds([kinds, *(link.stage.kinds for link in links)])
        self._fused = _fuse(links)
        self._chooses = self.random and not all(isinstance(link.stage, ImageStage) for link in links)
        self._has_views = any(isinstance(link.stage, Views) for link in links)
        _check_boxes_stay_boxes(links)

    def run(self, sample: Sample, key: Any) -> Sample:
        if sample.batch_axes:
            if self._chooses and (result := self._whole.run(sample, key)):
                return result
            if sample.names and sample.is_ragged and (self._has_views or not is_on_a_device(sample)):
                return one_by_one(self, sample, key)
        for stage, place, stream in self._fused:
            own_key = None if not stage.random else key if stream is None else key.fold_in(stream)
            try:
                is_on_host = type(sample.values[0]) in HOST_TYPES and not sample.names
                sample = stage.run(sample, own_key) if is_on_host else run_borrowing(stage, sample, own_key)
            except Exception as error:
                locate(error, place)
                raise
        return sample

    def as_parts(self) -> tuple[Part, ...] | None:
        parts: list[Part] = []
        for stage, place, stream in self._fused:
            if (own := stage.as_parts()) is None or not stage.borrows:
                return None
            if isinstance(stage, ImageStage):
                parts += own
            elif own:
                parts.append(one_part(own)._replace(place=place, stream=stream if stage.random else None))
        return tuple(parts)

    @cached_property
    def _whole(self) -> WholeBatch:
        return WholeBatch(self)

    @property
    def is_one_image_stage(self) -> bool:
        """Then a list of images gets just what each would alone, written straight into the batch."""
        return len(self._fused) == 1 and isinstance(self._fused[0].stage, ImageStage)

    def with_channels_first(self) -> Stage:
        links = [link._replace(stage=link.stage.with_channels_first()) for link in self.links]
        return type(self)(links, random=self.random, kinds=self.kinds)


def _check_boxes_stay_boxes(links: Sequence[Link]) -> None:
    for pair in pairwise(links):
        for boxed, plain in (pair, pair[::-1]):
            if boxed.stage.takes_boxes and isinstance(plain.stage, ImageStage):
                raise TypeError(
                    f"{plain.place} would treat the boxes of {boxed.place} as a second image. Run it on the "
                    "image alone, or use the plain geometric ops with named targets: op(image=..., boxes=...)"
                )


def _fuse(links: Sequence[Link]) -> list[Link]:
    fused: list[Link] = []
    for count, (link, following) in enumerate(zip_longest(links, links[1:]), 1):
        stage = link.stage
        if following and isinstance(stage, Views) and stage.has_members:
            return [*fused, link, Link(EachView(Chain(links[count:])))]
        previous = fused[-1].stage if fused else None
        if previous and (both := previous.then(stage)):
            fused[-1] = fused[-1]._replace(stage=both)
            continue
        if isinstance(stage, ImageStage):
            [part] = stage.parts
        elif isinstance(stage, ValueStage) and stage.lower and _meets_an_image(previous, following):
            part = Part(Action(stage.lower, None, {}))
        else:
            fused.append(link)
            continue
        part = part._replace(place=link.place, stream=link.stream if part.action.random else None)
        if isinstance(previous, ImageStage) and part.decode is None:
            fused[-1] = Link(ImageStage(*previous.parts, part))
        else:
            fused.append(Link(ImageStage(part)))
    return fused


def _meets_an_image(previous: Stage | None, following: Link | None) -> bool:
    after = following and following.stage
    return isinstance(previous, ImageStage) or (isinstance(after, ImageStage) and not after.parts[0].decode)
