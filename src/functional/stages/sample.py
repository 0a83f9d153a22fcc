"""What a stage runs on: the positional or named entries of one sample, or a column of each for a batch."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from ..._core.arrays import namespace
from .clips import AUDIO, check_clips, with_clip_kinds
from .columns import as_columns, collate, holds_objects, sample_at, sample_count
from .targets import KINDS, Kinds, Targets, check_names, check_targets, flags_of

Values: TypeAlias = tuple[Any, ...]


class Sample(NamedTuple):
    """
    Attributes:
        values: The entries. In a batch each is an array with the samples along its first axis, or a list.
        batch_axes: 1 for a batch, and 0 for one sample.
        names: One for each entry, or none if the entries are positional.
        kinds: For each name that is a target, its kind.
        is_checked: Whether the targets are known to have passed the checks of their kinds.
    """

    values: Values
    batch_axes: int = 0
    names: tuple[str, ...] = ()
    kinds: Kinds = KINDS
    is_checked: bool = False

    @classmethod
    def named(cls, targets: Targets, kinds: Kinds) -> "Sample":
        check_names(targets, kinds)
        return cls(tuple(targets.values()), 0, tuple(targets), with_clip_kinds(targets, kinds))

    def as_batch(self) -> "Sample":
        """Read the entries as a user passes them to `batch`. One matrix may serve every sample."""
        shared = {
            name: value
            for name, value in self.targets.items()
            if self.kinds.get(name) is KINDS["matrix"] and getattr(value, "shape", None) == (3, 3)
        }
        if not shared:
            return Sample(as_columns(self.values), 1, self.names, self.kinds)
        rest = self.with_targets(
            {n: value for n, value in self.targets.items() if n not in shared}
        ).as_batch()
        matrices = {name: namespace(x).broadcast_to(x, (rest.size, 3, 3)) for name, x in shared.items()}
        return rest.with_targets(self.targets | rest.targets | matrices)

    @property
    def targets(self) -> Targets:
        return dict(zip(self.names, self.values, strict=False)) if self.names else {}

    @property
    def main(self) -> Any:
        """The entry whose library and device decide how the work is done."""
        for name in ("image", "audio") if self.names else ():
            if name in self.names:
                return self.values[self.names.index(name)]
        return self.values[0]

    def names_of(self, *families: str) -> list[str]:
        return [name for name in self.names if name in self.kinds and self.kinds[name].family in families]

    def image_names(self) -> list[str]:
        if names := self.names_of("image"):
            return sorted(names, key=lambda name: name != "image")
        needed = "'audio'" if "lengths" in self.names and "audio" not in self.names else "'image'"
        raise TypeError(
            f"this transform needs the target {needed}, got only {', '.join(map(repr, self.names))}"
        )

    @property
    def time_axis(self) -> int | None:
        """That of the target `audio`, if the sample is one of audio."""
        if "audio" not in self.names or self.names_of("image"):
            return None
        return next((axis for axis, kind in AUDIO.items() if self.kinds.get("audio") is kind), None)

    def with_clips(self, audio: Any, lengths: Any, axis: int) -> "Sample":
        """With new audio and lengths, which must be in their checked form."""
        changed = self.with_targets(self.targets | {"audio": audio, "lengths": lengths}, is_checked=True)
        return changed._replace(kinds={**self.kinds, "audio": AUDIO[axis]})

    def moving_names(self) -> list[str]:
        """The targets that follow the image."""
        return [name for name in self.names if name in self.kinds and self.kinds[name].move]

    def flag_names(self) -> list[str]:
        return [flags_of(name) for name in self.names if name in self.kinds and self.kinds[name].clip]

    def unwrapped(self) -> Any:
        """The form in which a user gets it back."""
        if self.names:
            return self.targets
        return self.values[0] if len(self.values) == 1 else self.values

    def checked(self) -> "Sample":
        """With targets in the form of their kinds. It must be one sample, or a batch that is not ragged."""
        if self.is_checked or not self.names:
            return self
        targets = check_targets(self.targets, self.kinds, self.batch_axes)
        if "lengths" in targets and (axis := self.time_axis):
            targets = check_clips(targets, axis, self.batch_axes)
        return self.with_targets(targets, is_checked=True)

    def with_values(self, values: Iterable[Any]) -> "Sample":
        return Sample(tuple(values), self.batch_axes, self.names, self.kinds, self.is_checked)

    def with_targets(self, targets: Targets, *, is_checked: bool = False) -> "Sample":
        return Sample(tuple(targets.values()), self.batch_axes, tuple(targets), self.kinds, is_checked)

    @property
    def size(self) -> int:
        """The number of samples in a batch."""
        return sample_count(self.values[0])

    @property
    def is_ragged(self) -> bool:
        """Whether it is a batch whose samples cannot be taken as one stack."""
        if not self.batch_axes:
            return False
        if not self.names:
            return any(isinstance(column, list) for column in self.values)
        flags = self.flag_names()
        return any(
            holds_objects(x) for name, x in self.targets.items() if name in self.kinds or name in flags
        )

    def at(self, index: int) -> "Sample":
        """One sample of a batch."""
        return Sample(tuple([sample_at(column, index) for column in self.values]), 0, self.names, self.kinds)


def collate_samples(samples: Sequence[Sample]) -> Sample:
    first = samples[0]
    if len({frozenset(sample.names) for sample in samples}) > 1:
        raise ValueError("in a batch, every sample must come out with the same targets")
    rows = [list(map(sample.targets.get, first.names)) or sample.values for sample in samples]
    return Sample(tuple(map(collate, zip(*rows, strict=True))), 1, first.names, first.kinds)
