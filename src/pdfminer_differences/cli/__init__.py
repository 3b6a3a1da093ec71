"""The `pdfminer-differences` command."""

import signal
from collections.abc import Sequence
from contextlib import ExitStack, suppress

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line `arguments` (default: `sys.argv[1:]`) and return the exit status."""
    with ExitStack() as import_scope:
        # During the imports, SIGINT terminates the process. There is nothing to clean up yet,
        # and a module may print a KeyboardInterrupt or convert it to another exception.
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            with suppress(ValueError):  # only the main thread may set a handler
                signal.signal(signal.SIGINT, signal.SIG_DFL)
                import_scope.callback(signal.signal, signal.SIGINT, signal.default_int_handler)
        from pdfminer_differences.cli.dispatcher import dispatch_command

    return dispatch_command(arguments)
