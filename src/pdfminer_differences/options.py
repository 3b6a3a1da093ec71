"""The options that every entry point accepts."""

from dataclasses import dataclass, fields, replace
from functools import cache
from string import Formatter
from typing import TYPE_CHECKING, Any, Literal, TypedDict, get_args

from pdfminer_differences.fonts.overrides import Overrides, OverridesInput, load_overrides
from pdfminer_differences.fonts.programs.sfnt import PathsInput, validate_font_paths
from pdfminer_differences.locks import LOCK

if TYPE_CHECKING:
    from pdfminer_differences.modes import ModeConfig

Mode = Literal["auto", "strict", "pdftotext"]
MODES: tuple[Mode, ...] = get_args(Mode)
# For these options, None selects the default of the mode.
PAGE_OPTIONS = (
    "actual_text",
    "compose_accents",
    "layout_turned",
    "layout_forms",
    "annotations",
    "drop_duplicates",
    "logical_order",
    "reading_order",
    "drop_hidden",
    "superscripts",
)
_MARKDOWN_OPTIONS = ("pipe_tables", "inline_styles", "page_comments", "keep_running_heads")


class OptionKeywords(TypedDict, total=False):
    """The fields of `Options`, for type checkers."""

    mode: Mode
    missing: str | None
    expand_ligatures: bool
    overrides: OverridesInput | None
    actual_text: bool | None
    compose_accents: bool | None
    recover: bool | None
    layout_turned: bool | None
    layout_forms: bool | None
    annotations: bool | None
    drop_duplicates: bool | None
    join_hyphens: bool
    logical_order: bool | None
    reference_fonts: PathsInput | None
    reading_order: bool | None
    drop_hidden: bool | None
    superscripts: bool | None
    pipe_tables: bool
    inline_styles: bool
    page_comments: bool
    keep_running_heads: bool


@dataclass(frozen=True)
class Options:
    """Extraction options. See docs/api.md."""

    mode: Mode = "auto"
    missing: str | None = None
    expand_ligatures: bool = False
    overrides: OverridesInput | None = None
    actual_text: bool | None = None
    compose_accents: bool | None = None
    recover: bool | None = None
    layout_turned: bool | None = None
    layout_forms: bool | None = None
    annotations: bool | None = None
    drop_duplicates: bool | None = None
    join_hyphens: bool = False
    logical_order: bool | None = None
    reference_fonts: PathsInput | None = None
    reading_order: bool | None = None
    drop_hidden: bool | None = None
    superscripts: bool | None = None
    pipe_tables: bool = False
    inline_styles: bool = True
    page_comments: bool = True
    keep_running_heads: bool = False

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise ValueError(f"mode must be one of {', '.join(MODES)}, not {self.mode!r}")
        mode_dependent_names = ("recover", *PAGE_OPTIONS)
        for name in ("expand_ligatures", "join_hyphens", *_MARKDOWN_OPTIONS, *mode_dependent_names):
            value = getattr(self, name)
            if not isinstance(value, bool) and not (value is None and name in mode_dependent_names):
                raise ValueError(f"{name} must be True or False, not {value!r}")
        if self.missing is not None:
            _validate_missing_format(self.missing)
        if self.overrides is not None:
            # Loaded eagerly, so that errors are raised here and worker processes need no file.
            object.__setattr__(self, "overrides", load_overrides(self.overrides))
        if self.reference_fonts is not None:
            object.__setattr__(self, "reference_fonts", validate_font_paths(self.reference_fonts))

    @property
    def reference_paths(self) -> tuple[str, ...]:
        return self.reference_fonts if isinstance(self.reference_fonts, tuple) else ()

    @property
    def rules(self) -> Overrides:
        return self.overrides if isinstance(self.overrides, Overrides) else Overrides()

    def is_on(self, name: str, is_plain_text: bool = False) -> bool:
        """Return the value of the boolean option `name`, or the mode's default if it is None."""
        value: bool | None = getattr(self, name)
        if value is not None:
            return value
        mode_config = get_mode_config(self)
        return name in mode_config.default_options or (
            is_plain_text and name in mode_config.plain_text_options
        )

    def marker(self, code: int, glyph_name: str | None) -> str:
        """Return the text for a `code` that has no Unicode mapping."""
        if self.missing is None:
            return get_mode_config(self).unmapped_text
        name = "".join(filter(str.isprintable, glyph_name or ""))
        return self.missing.format(code=code, name=name)


def get_mode_config(options: Options) -> ModeConfig:
    return _load_mode_config(options.mode)


@cache
def _load_mode_config(mode: str) -> ModeConfig:
    with LOCK:  # imported lazily, since a patched program may never open a PDF
        from pdfminer_differences.modes import MODE_CONFIGS

    return MODE_CONFIGS[mode]


def get_markdown_keywords(options: Options) -> dict[str, bool]:
    """Return the keyword arguments of `MarkdownWriter`."""
    return {name: getattr(options, name) for name in _MARKDOWN_OPTIONS}


def merge_options(options: Options | None, keywords: OptionKeywords) -> Options:
    """Return `options`, or the defaults if it is None, updated with `keywords`."""
    names = [field.name for field in fields(Options)]
    for keyword in keywords:
        if keyword not in names:
            raise TypeError(f"unknown option {keyword!r}; the options are {', '.join(names)}")
    if options is None:
        return Options(**keywords)
    if not isinstance(options, Options):
        raise TypeError(f"options must be an Options, not {options!r}")
    return replace(options, **keywords) if keywords else options


def _validate_missing_format(missing: Any) -> None:
    try:
        for _, field, specification, _ in Formatter().parse(missing):
            if field not in (None, "code", "name") or "{" in (specification or ""):
                raise ValueError(field)
        missing.format(code=0xD800, name="").encode()
    except TypeError, ValueError:
        raise ValueError(
            "missing must be text whose only fields are {code} and {name} "
            f"(write {{{{ or }}}} for a brace), not {missing!r}"
        ) from None
