"""Many short sequences in two flat arrays, where a list would hold an object for each."""

from array import array
from collections.abc import Iterable
from typing import Any


class Packed:
    """Sequences of numbers of one `array` type code."""

    def __init__(self, typecode: str) -> None:
        self.values: Any = array(typecode)
        self._ends = array("q", [0])

    def append(self, values: Iterable[Any]) -> None:
        self.values.extend(values)
        self._ends.append(len(self.values))

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: int) -> Any:
        return self.values[self._ends[index] : self._ends[index + 1]]


class Strings:
    def __init__(self, strings: Iterable[str] = ()) -> None:
        self._packed = Packed("B")
        for string in strings:
            self.append(string)

    def append(self, string: str) -> None:
        self._packed.append(array("B", string.encode("utf-8", "surrogatepass")))

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, index: int) -> str:
        return str(self._packed[index], "utf-8", "surrogatepass")
