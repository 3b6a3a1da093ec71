"""Installs and removes wrappers around the methods of other packages' classes."""

from collections.abc import Callable
from functools import wraps
from typing import Any


class MethodHook:
    """One wrapped method. Classes are never replaced, since other packages import them by name."""

    def __init__(self, owner: object, name: str, make_wrapper: Callable[[Any], Any]) -> None:
        self.owner, self.name, self._make_wrapper = owner, name, make_wrapper
        self._previous: Any = None
        self._method: Any = None
        self._unhooked_methods = {getattr(owner, name, None)}  # these do not call our wrapper

    def install(self) -> None:
        current = getattr(self.owner, self.name)
        if self._method is not None and current not in self._unhooked_methods:
            return  # still in the call chain, possibly wrapped by another package
        self._unhooked_methods.add(current)
        self._previous = current
        self._method = wraps(current)(self._make_wrapper(current))
        setattr(self.owner, self.name, self._method)

    def remove(self) -> None:
        """Restore the previous method, unless another package has since wrapped ours.

        In that case our wrapper stays in the call chain, and only delegates.
        """
        if self._method is not None and getattr(self.owner, self.name) is self._method:
            setattr(self.owner, self.name, self._previous)
            self._method = None


def is_from_package(instance: object, package: str) -> bool:
    """Return True if the class of `instance` or any base class is defined in `package`.

    Base classes count because markitdown subclasses pdfplumber's device.
    """
    return any(cls.__module__.partition(".")[0] == package for cls in type(instance).__mro__)
