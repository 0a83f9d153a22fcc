"""The stage of the crops that look at the boxes or at a mask before they draw."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..._core.arrays import Array, as_array, is_traced, namespace, to_host
from ..._core.draws import Drawn, is_number
from ..._core.geometry import image_size
from ..._core.notes import record
from .action import OP_NAME
from .base import Stage, one_by_one, quietly
from .images import Lowering, image_stage
from .layouts import Turned
from .moving import in_one_trace
from .plan import Plan
from .sample import Sample
from .targets import Targets, flags_of


class Guide(NamedTuple):
    """What a draw sees: the image's size, and a target of some `family` with its flags, if it has any."""

    size: tuple[int, int]
    family: str
    value: Array
    flags: Array
    batch: tuple[int, ...]


class GuidedCrop(Stage):
    """`draw(guide, key)` gives the `top`, `left`, `height` and `width` that `lower` turns into steps.

    The guide is the target of the first of the `families` that a sample has, or its second positional input.
    `prepare(sample, box)` gives the targets that change before the crop.
    """

    random = True

    def __init__(
        self,
        families: tuple[str, ...],
        draw: Callable[[Guide, Any], dict[str, Drawn]],
        lower: Lowering,
        *,
        ragged: bool = False,
        prepare: Callable[[Sample, dict[str, Drawn]], Targets] = lambda sample, box: {},
    ) -> None:
        self._op, self._families, self._ragged = OP_NAME.get(), families, ragged
        self._draw, self._lower, self._prepare = draw, lower, prepare

    def with_channels_first(self) -> Stage:
        return Turned(self)

    @quietly
    def run(self, sample: Sample, key: Any) -> Sample:
        if not sample.names:
            if len(sample.values) != 2:
                raise TypeError(
                    f"{self._op} takes (image, {self._families[0]}), got {len(sample.values)} input(s)"
                )
            named = self.run(sample._replace(names=("image", self._families[0])), key)
            return sample.with_values(named.values[:2])
        if sample.batch_axes and (self._ragged or sample.is_ragged or not sample.size):
            return one_by_one(self, sample, key)
        sample = in_one_trace(sample.checked(), key)
        box = {name: _readable(value) for name, value in self._draw(self._guide(sample), key).items()}
        record(self._op, box)
        sample = sample.with_targets(sample.targets | self._prepare(sample, box), is_checked=True)
        return image_stage(lambda image: self._lower(image, **box), geometric=True).run(sample, None)

    def _guide(self, sample: Sample) -> Guide:
        targets = sample.targets
        image = Plan(targets[sample.image_names()[0]], sample.batch_axes)
        for family in self._families:
            if names := sample.names_of(family):
                name, size = family if family in names else names[0], image_size(image.shape)
                value, kind = targets[name], sample.kinds[name]
                if kind.plan:
                    kind.plan(name, value, size, sample.batch_axes)  # Refuses a mask of another size.
                return Guide(size, family, as_array(value), targets.get(flags_of(name)), image.batch)
        wanted = " or ".join(map(repr, self._families))
        raise TypeError(
            f"{self._op} needs the target {wanted}, got only {', '.join(map(repr, sample.names))}"
        )


def _readable(value: Drawn) -> Drawn:
    """A window's numbers are on the host unless they are traced."""
    if is_number(value) or is_traced(value):
        return value
    value = to_host(namespace(value).asarray(value))
    return value if value.ndim else value.item()
