"""Read back what a `_saved` method wrote, without trusting it."""

from typing import Any


def saved_fields(owner: type, state: Any, *names: str) -> list[Any]:
    if not isinstance(state, dict) or state.keys() != set(names):
        found = list(state) if isinstance(state, dict) else state
        raise ValueError(f"a saved {owner.__name__} must hold just {', '.join(names)}, got {found!r:.80}")
    return [state[name] for name in names]
