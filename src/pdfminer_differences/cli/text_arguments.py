"""The flags of pdf2txt.py and pdftotext that the `text` command accepts."""

from argparse import SUPPRESS, Action, ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from pdfminer.layout import LAParams

from pdfminer_differences.adapters.pdfminer.document import derive_block_options
from pdfminer_differences.cli.arguments import (
    add_page_arguments,
    add_version_argument,
    build_options,
    build_page_selection,
)
from pdfminer_differences.cli.conversion import (
    BLOCK_OUTPUT_TYPES,
    JSON_OUTPUT_TYPES,
    OUTPUT_TYPES,
    Converter,
)
from pdfminer_differences.cli.encoding import LINE_ENDINGS
from pdfminer_differences.cli.errors import UserError
from pdfminer_differences.exporters.chunk_size import DEFAULT_MAX_CHARACTERS, MIN_MAX_CHARACTERS
from pdfminer_differences.options import Options

_OUTPUT_TYPE_BY_SUFFIX = {".htm": "html", ".html": "html", ".xml": "xml", ".tag": "tag"}
_OUTPUT_TYPE_BY_SUFFIX |= {".md": "markdown", ".jsonl": "jsonl"}
_LAPARAMS_FLAG_HELP = {
    ("--line-overlap",): "minimum overlap of characters in one line, as a ratio of height",
    ("--char-margin", "-M"): "maximum gap within a line, in character widths",
    ("--word-margin", "-W"): "minimum gap that is a space, in character widths",
    ("--line-margin", "-L"): "maximum gap within a paragraph, in line heights",
}

_CROP_HINT = "it has no equivalent; `-t jsonl` gives each block's bbox to filter by"
_UNSUPPORTED_FLAG_HINTS = {
    **dict.fromkeys(("-x", "-y", "-H"), _CROP_HINT),
    **dict.fromkeys(("-r", "-fixed", "-nodiag", "-colspacing"), "it has no equivalent"),
    **dict.fromkeys(("-bbox", "-tsv"), "`-t hocr` gives each word's bbox"),
    "-bbox-layout": "`-t jsonl` gives each block's bbox, and `-t hocr` each line's and word's",
    "-htmlmeta": "use `-t html`",
    "-cropbox": "text outside the CropBox is left out by default; see --drop-hidden",
    "-listenc": "--codec takes any of Python's codecs",
    "-q": "it has no equivalent; messages go to standard error",
    "-?": "use --help",
}


def add_pdf2txt_arguments(parser: ArgumentParser) -> None:
    """Add the flags of pdfminer's pdf2txt.py, with the same names and defaults."""
    add_version_argument(parser)
    parser.add_argument("--debug", "-d", action="store_true", help="print pdfminer's debug log")
    parser.add_argument(
        "--disable-caching", "-C", action="store_true", help="use less memory and more time"
    )
    add_page_arguments(parser)
    _add_layout_arguments(parser)
    _add_output_arguments(parser)


def _add_layout_arguments(parser: ArgumentParser) -> None:
    add_argument = parser.add_argument_group("layout analysis").add_argument
    defaults = LAParams()
    add_argument("--no-laparams", "-n", action="store_true", help="no layout analysis")
    add_argument("--detect-vertical", "-V", action="store_true", help="look for vertical text")
    for flags, help_text in _LAPARAMS_FLAG_HELP.items():
        default = getattr(defaults, flags[0][2:].replace("-", "_"))
        add_argument(
            *flags, type=float, default=default, metavar="X", help=f"{help_text} ({default})"
        )
    add_argument(
        "--boxes-flow",
        "-F",
        type=_parse_boxes_flow,
        default=defaults.boxes_flow,
        metavar="X",
        help="order boxes by x (-1), by y (1), by a mix (%(default)s), or 'disabled'",
    )
    add_argument("--all-texts", "-A", action="store_true", help="analyse text in figures too")


def _add_output_arguments(parser: ArgumentParser) -> None:
    add_argument = parser.add_argument_group("output").add_argument
    add_argument(
        "--outfile", "-o", default="-", metavar="FILE", help="write here, not to standard output"
    )
    add_argument("--output_type", "--output-type", "-t", choices=OUTPUT_TYPES, default="text")
    add_argument(
        "--max-characters",
        type=_parse_max_characters,
        metavar="N",
        help=f"the length limit of a chunk, for -t chunks ({DEFAULT_MAX_CHARACTERS})",
    )
    add_argument(
        "--codec", "-c", "--encoding", default="utf-8", help="UTF-8 (default), ASCII7, Latin1, ..."
    )
    add_argument("--output-dir", "-O", metavar="FOLDER", help="save the images here")
    add_argument(
        "--layoutmode", "-Y", choices=("normal", "exact", "loose"), default="normal", help="HTML"
    )
    add_argument("--scale", "-s", type=float, default=1.0, metavar="X", help="the zoom of HTML")
    add_argument(
        "--strip-control", "-S", action="store_true", help="drop control characters from XML"
    )


def build_converter(args: Namespace) -> Converter:
    output_type = args.output_type
    if output_type == "text" and not args.text_layout:
        output_type = _OUTPUT_TYPE_BY_SUFFIX.get(Path(args.outfile).suffix, "text")
    laparams_keywords = {name: getattr(args, name) for name in vars(LAParams())}
    return Converter(
        options=_build_output_options(args, output_type),
        laparams=None if args.no_laparams else LAParams(**laparams_keywords),
        output_type=output_type,
        pages=build_page_selection(args),
        caching=not args.disable_caching,
        image_directory=args.output_dir,
        layoutmode=args.layoutmode,
        scale=args.scale,
        strip_control=args.strip_control,
        text_layout=None
        if (args.text_layout, args.mode) == ("raw", "pdftotext")
        else args.text_layout,
        max_characters=args.max_characters or DEFAULT_MAX_CHARACTERS,
    )


def _build_output_options(args: Namespace, output_type: str) -> Options:
    """Return the options for `output_type`. Raise UserError if flags in `args` conflict."""
    if args.text_layout and output_type != "text":
        raise UserError(f"-{args.text_layout} is for plain text, not {output_type}")
    format_flag = f"-{args.text_layout}" if args.text_layout else f"-t {output_type}"
    if (args.text_layout or output_type in BLOCK_OUTPUT_TYPES) and (
        args.output_dir or args.no_laparams
    ):
        raise UserError(
            f"{format_flag} cannot be combined with {'-O' if args.output_dir else '-n'}"
        )
    if output_type in JSON_OUTPUT_TYPES and args.eol == "mac":
        raise UserError(f"{format_flag} cannot be combined with --eol mac: JSON lines end in LF")
    if args.max_characters and output_type != "chunks":
        raise UserError(f"--max-characters is for -t chunks, not {output_type}")
    try:
        return (
            derive_block_options(build_options(args))
            if output_type in BLOCK_OUTPUT_TYPES
            else build_options(args)
        )
    except ValueError as error:
        raise UserError(f"{format_flag}: {error}") from None


def _parse_max_characters(text: str) -> int:
    if text.isdecimal() and int(text) >= MIN_MAX_CHARACTERS:
        return int(text)
    raise ArgumentTypeError(f"expected an integer of at least {MIN_MAX_CHARACTERS}, not {text!r}")


def _parse_boxes_flow(text: str) -> float | None:
    if text.strip().lower() == "disabled":
        return None
    try:
        if -1 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"expected a number from -1 to 1 or 'disabled', not {text!r}")


class _UnsupportedFlagAction(Action):
    def __call__(self, parser: ArgumentParser, _: Namespace, __: Any, flag: Any = None) -> None:
        parser.error(f"{flag} is a flag of pdftotext: {_UNSUPPORTED_FLAG_HINTS[flag]}")


def add_pdftotext_arguments(parser: ArgumentParser) -> None:
    """Add the flags of pdftotext. An unsupported one fails with a hint at the alternative."""
    add_argument = parser.add_argument_group("as in pdftotext").add_argument
    layout_flag_settings: dict[str, Any] = {"action": "store_const", "dest": "text_layout"}
    add_argument(
        "-layout",
        "--layout",
        const="layout",
        help="fixed-width text that keeps the layout",
        **layout_flag_settings,
    )
    add_argument(
        "-raw", "--raw", const="raw", help="lines in content stream order", **layout_flag_settings
    )
    add_argument("-nopgbrk", action="store_true", dest="no_page_breaks", help="--no-page-breaks")
    add_argument("-enc", dest="codec", default=SUPPRESS, help="--codec")
    add_argument("-eol", choices=LINE_ENDINGS, default=SUPPRESS, help="--eol")
    add_argument("-upw", "-opw", dest="password", default=SUPPRESS, help="--password")
    add_argument("-help", action="help", help=SUPPRESS)
    add_argument(
        *_UNSUPPORTED_FLAG_HINTS,
        action=_UnsupportedFlagAction,
        nargs="?",
        dest=SUPPRESS,
        default=SUPPRESS,
        help=SUPPRESS,
    )
