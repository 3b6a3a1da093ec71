"""Attaches state and temporary methods to instances of other packages' classes.

All our state on an instance is in one attribute: a dictionary with one value for each class.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


def find_state[State](owner: Any, state_class: type[State]) -> State | None:
    """Return the instance of `state_class` that is attached to `owner`, or None."""
    states: dict[type[State], State] | None = getattr(owner, "_pdfminer_differences", None)
    return states.get(state_class) if states else None


def set_state(owner: Any, state: object) -> None:
    """Attach `state` to `owner`, replacing any earlier instance of the same class."""
    states = getattr(owner, "_pdfminer_differences", {})
    owner._pdfminer_differences = states | {type(state): state}


def ensure_state[State](
    owner: object, state_class: type[State], create: Callable[[], State] | None = None
) -> State:
    """Return the attached instance of `state_class`. The first call constructs or `create`s it."""
    state = find_state(owner, state_class)
    if state is None:
        state = create() if create else state_class()
        set_state(owner, state)
    return state


@contextmanager
def replace_methods(target: object, **methods: object) -> Iterator[None]:
    """Set `methods` as instance attributes of `target` for the duration of the `with` block."""
    # vars() is avoided: materializing an instance dictionary slows every attribute read.
    originals = {name: getattr(target, name) for name in methods}
    for name, method in methods.items():
        setattr(target, name, method)
    try:
        yield
    finally:
        for name, original in originals.items():
            delattr(target, name)
            if getattr(target, name, None) != original:  # it was an instance attribute
                setattr(target, name, original)
