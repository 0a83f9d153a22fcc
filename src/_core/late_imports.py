"""Act on a library once the program has imported it, without importing it ourselves."""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

_waiting: dict[str, list[Callable[[ModuleType], object]]] = {}


def when_imported(name: str, action: Callable[[ModuleType], object]) -> None:
    """Call `action` with the module `name`: now if it is there, or else as its import ends."""
    if sys.modules.get(name) is not None:
        action(sys.modules[name])
        return
    if name not in _waiting:
        sys.meta_path.insert(0, _Watcher(name))
    _waiting.setdefault(name, []).append(action)


class _Watcher:
    """Lets the other finders find the module, and adds the actions to its loader."""

    def __init__(self, name: str) -> None:
        self._name, self._is_finding = name, False

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != self._name or self._is_finding or not _waiting[name]:
            return None
        self._is_finding = True
        try:
            spec = find_spec(name)
        finally:
            self._is_finding = False
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_act(module: ModuleType) -> None:
                execute(module)
                while module.__name__ == name and _waiting[name]:
                    _waiting[name].pop(0)(module)

            spec.loader.exec_module = execute_and_act  # type: ignore[method-assign]
        return spec
