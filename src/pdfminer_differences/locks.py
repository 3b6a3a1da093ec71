"""The lock that makes the package thread-safe and fork-safe."""

import os
import threading
from collections.abc import Iterable
from importlib import import_module

# Held while patching, resolving a code, running a page's steps or importing a module on demand. A
# fork acquires it first, so the child never inherits a partially imported module or a lock that no
# thread will release.
LOCK = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=LOCK.acquire, after_in_parent=LOCK.release, after_in_child=LOCK.release
    )


def import_modules(names: Iterable[str]) -> None:
    """Import `names` while holding `LOCK`.

    A module in `__lazy_modules__` is imported at its first use, without the lock. Steps and font
    resolvers hold it already; other code that can run in a thread calls this before that use.
    """
    with LOCK:
        for name in names:
            import_module(name)
