"""Dispatches to a subcommand, and converts its exceptions to exit statuses."""

from argparse import ArgumentParser
from collections.abc import Sequence

from pdfminer_differences.cli.arguments import add_version_argument
from pdfminer_differences.cli.commands import (
    check,
    compare,
    explain,
    fonts,
    layout,
    run,
    tables,
    text,
)
from pdfminer_differences.cli.errors import (
    PROGRAM,
    StandardOutputError,
    UserError,
    ensure_standard_error,
    flush_messages,
    print_message,
)
from pdfminer_differences.cli.files import flush_standard_output

COMMANDS = {
    "text": text,
    "tables": tables,
    "layout": layout,
    "check": check,
    "fonts": fonts,
    "explain": explain,
    "compare": compare,
    "run": run,
}
_EXIT_INTERRUPTED, _EXIT_BROKEN_PIPE = 130, 141  # what a shell reports for SIGINT and SIGPIPE


def dispatch_command(arguments: Sequence[str] | None) -> int:
    """Run the subcommand that `arguments` names, and return its exit status."""
    ensure_standard_error()
    try:
        try:
            args = _build_parser().parse_args(arguments)
            status: int = args.run(args)
        finally:  # argparse leaves its help and its errors in the buffers
            flush_messages()
            flush_standard_output()
    except (UserError, StandardOutputError) as error:
        print_message(str(error))
        return 2
    except KeyboardInterrupt:
        return _EXIT_INTERRUPTED
    except BrokenPipeError:
        return _EXIT_BROKEN_PIPE
    except OSError as error:
        print_message(f"{error.filename or 'output'}: {error.strerror or error}")
        return 2
    return status


def _build_parser() -> ArgumentParser:
    parser = ArgumentParser(prog=PROGRAM, description="pdfminer.six with the right characters.")
    add_version_argument(parser)
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, module in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(subparser)
        subparser.set_defaults(run=module.run_command)
    return parser
