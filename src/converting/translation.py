"""Walk through a pipeline, apply the rules, and gather all that cannot be translated."""

import dataclasses
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

from .. import ops
from .._core import checks, limits
from .._core.enums import Inter
from ..targets import Mask, Masks
from .rules import Foreign, Rule, Steps, tidy

T = TypeVar("T")

_MOST_TRANSFORMS = 10_000  # A few lines of YAML can repeat a list inside itself a billion times.
# These draw the same with a coin of their own, and fuse with their neighbours.
_WITH_A_COIN: dict[type, Callable[..., ops.Transform]] = {
    ops.HorizontalFlip: ops.RandomHorizontalFlip,
    ops.VerticalFlip: ops.RandomVerticalFlip,
}
_FINISHING = (ops.ConvertImageDtype, ops.ToType, ops.Rescale, ops.Normalize, ops.HWC2CHW)


class Pixels(NamedTuple):
    """What their pipeline holds at some point. Ours keeps the channels last until its end.

    Attributes:
        form: None where a PIL image and a tensor are both possible. Only a "tensor" has its channels first.
        has_white: Whether values still run from black to the white of their dtype.
    """

    dtype: str
    form: Literal["pil", "array", "tensor"] | None = None
    has_white: bool = True

    @property
    def is_float(self) -> bool:
        return "float" in self.dtype


class Finding(NamedTuple):
    """Something that does not translate faithfully. If `near`, the steps come close all the same."""

    text: str
    near: bool


class Translation:
    """What rules share: the state of the image, the declared targets, and the findings so far."""

    def __init__(self, describe: Callable[[Any], Foreign], pixels: Pixels) -> None:
        self.pixels = pixels
        self.targets: dict[str, Any] = {}
        self.mask_filters: set[Inter] = set()
        self.seed: int | None = None
        self.last_steps: Steps = []  # They follow the move of the channels, and nothing may follow them.
        self.findings: list[Finding] = []
        self._describe = describe
        self._path: list[str] = []
        self._current: list[Foreign] = []
        self._count = 0

    @property
    def is_outermost(self) -> bool:
        return len(self._path) == 1

    @property
    def source(self) -> Foreign:
        return self._current[-1]

    def pipeline(self, item: Any) -> ops.Compose:
        steps = self.steps(item)
        if self.pixels.form == "tensor":
            steps = _with_channels_first(steps)
        if self.mask_filters == {Inter.NEAREST}:
            kinds = {"mask": Mask(Inter.NEAREST), "masks": Masks(Inter.NEAREST)}
            declared = {"mask": "mask", "masks": "masks", **self.targets}
            self.targets = {name: kinds.get(kind, kind) for name, kind in declared.items()}
        elif len(self.mask_filters) > 1:
            self.findings.append(Finding("masks are resized with two kinds of nearest; ours use one", True))
        return ops.Compose(
            _drops_last(steps + self.last_steps) or [_nothing()], targets=self.targets or None, seed=self.seed
        )

    def steps(self, item: Any, place: int | None = None) -> Steps:
        source = self.describe(item)
        limits.check_nesting(len(self._path))
        self._count += 1
        if self._count > _MOST_TRANSFORMS:
            raise OverflowError(f"the pipeline holds more than {_MOST_TRANSFORMS} transforms")
        self._path.append(source.name if place is None else f"[{place}] {source.name}")
        self._current.append(source)
        try:
            if checks.probability("p", source.prob) == 0:
                return []
            return self.sometimes(source.prob, lambda: self._by_rule(source))
        except (TypeError, ValueError, LookupError, ZeroDivisionError) as error:
            self.refuse(None, str(error))
            return []
        finally:
            self._path.pop()
            self._current.pop()

    def describe(self, item: Any) -> Foreign:
        return item if isinstance(item, Foreign) else self._describe(item)

    def in_order(self, items: Iterable[Any]) -> Steps:
        return [step for place, item in enumerate(items) for step in self.steps(item, place)]

    def branches(self, items: Iterable[Any]) -> Steps:
        """One op for each item, as any of them may be the one that runs."""
        return [joined(self._optional(self.steps, item, place)) for place, item in enumerate(items)]

    def sometimes(self, prob: float, build: Callable[[], Steps]) -> Steps:
        return build() if prob == 1 else with_prob(prob, self._optional(build))

    def refuse(self, setting: str | None, reason: str) -> None:
        self._note(setting, reason, near=False)

    def differs(self, setting: str | None, how: str) -> None:
        """Refuse, unless the user has asked for an approximation."""
        self._note(setting, how, near=True)

    def pick(self, setting: str, value: Any, table: Mapping[Any, T]) -> T:
        """Our value for theirs. After a refusal any will do, so that the other settings are looked at."""
        for theirs, ours in table.items():
            if theirs == value:
                return ours
        self.refuse(setting, "has no counterpart")
        return next(iter(table.values()))

    def needs_white(self) -> None:
        if not self.pixels.has_white:
            self.refuse(None, "needs values from black to white, which an earlier step has rescaled")

    def becomes(self, **changes: Any) -> None:
        self.pixels = self.pixels._replace(**changes)

    def _by_rule(self, source: Foreign) -> Steps:
        rule = source.library and source.library.rules.get(source.name)
        if not rule:
            self.refuse(None, "has no counterpart" if source.library else "is not from a known library")
            return []
        if self.last_steps:
            self.refuse(None, f"cannot follow {type(self.last_steps[0]).__name__}")
        if not self._check_settings(rule):
            return []
        named = {parameter.name for parameter in rule.parameters}
        return rule.translate(self, **{k: v for k, v in source.settings.items() if k in named})

    def _check_settings(self, rule: Rule) -> bool:
        """Whether the rule has all that it needs. Settings that it does not know are refused."""
        settings, parameters = self.source.settings, rule.parameters
        known = {*(parameter.name for parameter in parameters), *rule.only, *rule.ignores}
        for name, value in settings.items():
            if name not in known:
                self.refuse(name, "is an unknown setting")
            elif name in rule.only and value != rule.only[name]:
                self.refuse(name, f"converts only as {rule.only[name]!r}")
        missing = [p.name for p in parameters if p.default is p.empty and p.name not in settings]
        if missing:
            self.refuse(None, f"lacks {', '.join(missing)}")
        return not missing

    def _optional(self, build: Callable[..., Steps], *arguments: Any) -> Steps:
        before = self.pixels, self.last_steps
        steps = build(*arguments)
        if (self.pixels, self.last_steps) != before:
            self.refuse(None, "changes the dtype, range or layout for only some samples")
        return steps

    def _note(self, setting: str | None, text: str, near: bool) -> None:
        settings = self.source.settings
        if setting is not None:
            text = (
                f"{setting}={reprlib.repr(settings[setting])} {text}"
                if setting in settings
                else f"{setting} {text}"
            )
        finding = Finding(f"{' > '.join(self._path[1:] or self._path)}: {text}", near)
        if finding not in self.findings:
            self.findings.append(finding)


def with_prob(prob: float, steps: Steps) -> Steps:
    if prob == 1 or not steps:
        return steps
    if len(steps) == 1 and type(steps[0]) in _WITH_A_COIN:
        return [_WITH_A_COIN[type(steps[0])](prob)]
    return [ops.RandomApply(steps, prob)] if prob else []


def joined(steps: Steps) -> ops.Transform:
    return steps[0] if len(steps) == 1 else ops.Compose(steps) if steps else _nothing()


def choice(members: Steps, weights: Sequence[float] | None = None) -> Steps:
    if len(members) < 2:
        return members
    uneven = weights is not None and len(set(weights)) > 1
    return [ops.RandomChoice(members, weights=[*map(tidy, weights or ())] if uneven else None)]


def _nothing() -> ops.Transform:
    return ops.Pad(0)


def _with_channels_first(steps: Steps) -> Steps:
    """Erasing comes after the move, which can then ride on the pass before it."""
    if steps and isinstance(last := steps[-1], ops.RandomErasing):
        return [*_with_channels_first(steps[:-1]), dataclasses.replace(last, is_hwc=False)]
    return [*steps, ops.HWC2CHW(add_channel=True)]


def _drops_last(steps: Steps) -> Steps:
    """Between a resize and the steps that finish the image, dropping boxes would cost a pass."""
    start = len(steps)
    while start and isinstance(steps[start - 1], (*_FINISHING, ops.DropInvalidBoxes)):
        start -= 1
    return steps[:start] + sorted(steps[start:], key=lambda step: not isinstance(step, _FINISHING))
