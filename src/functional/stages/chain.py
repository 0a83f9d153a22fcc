"""Run stages in order, with neighbouring image stages fused."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

from ..._core.errors import locate
from .base import Elementwise, Stage, Values
from .images import ImageStage, Part
from .targets import Targets, is_ragged

T = TypeVar("T")


class Link(NamedTuple):
    """A stage, its position for error messages, and the number to fold into the key for it."""

    stage: Stage
    place: str | None = None
    stream: int | None = None


class Chain(Stage):
    def __init__(self, links: Sequence[Link], *, random: bool = False) -> None:
        self.links = tuple(links)
        self.random = random or any(link.stage.random for link in links)
        self.calls_user_code = any(link.stage.calls_user_code for link in links)
        self._fused = _fuse(links)
        _check_boxes_stay_boxes(links)

    def one(self, inputs: Values, key: Any) -> Values:
        return self._run(inputs, key, lambda stage, values, own_key: stage.one(values, own_key))

    def batch(self, inputs: Values, keys: Any) -> Values:
        return self._run(inputs, keys, lambda stage, values, own_keys: stage.batch(values, own_keys))

    def named(self, targets: Targets, key: Any, batch_axes: int) -> Targets:
        if batch_axes and is_ragged(targets):
            return self.each_named(targets, key)
        return self._run(
            targets, key, lambda stage, values, own_key: stage.named(values, own_key, batch_axes)
        )

    def _run(self, values: T, key: Any, call: Callable[[Stage, T, Any], T]) -> T:
        for stage, place, stream in self._fused:
            own_key = None if not stage.random else key if stream is None else key.fold_in(stream)
            try:
                values = call(stage, values, own_key)
            except Exception as error:
                locate(error, place)
                raise
        return values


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
    for link in links:
        stage = link.stage
        previous = fused[-1].stage if fused else None
        if previous and (both := previous.then(stage)):
            fused[-1] = fused[-1]._replace(stage=both)
            continue
        if isinstance(stage, ImageStage):
            [part] = stage.parts
        elif isinstance(stage, Elementwise) and stage.finish and isinstance(previous, ImageStage):
            part = _only(stage.finish)
        else:
            fused.append(link)
            continue
        part = part._replace(place=link.place, stream=link.stream if part.random else None)
        if isinstance(previous, ImageStage) and part.decode is None:
            fused[-1] = Link(ImageStage(*previous.parts, part))
        else:
            fused.append(Link(ImageStage(part)))
    return fused


def _only(step: Any) -> Part:
    return Part(lambda image, key: [step])
