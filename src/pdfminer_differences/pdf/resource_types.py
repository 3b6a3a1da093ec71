"""The typed values that a resource lookup returns (ISO 32000-1, 7.8.3)."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

from pdfminer_differences.geometry import BBox, Matrix

# Grey, RGB or CMYK components. None for a pattern or an unsupported colour space.
Color = tuple[float, ...] | None
# What the `FontLoader` returns. This package only caches it, and passes it back to its caller.
type LoadedFont = Any


class ImageProperties(NamedTuple):
    """The dictionary of an image XObject or an inline image (ISO 32000-1, 8.9.5)."""

    is_opaque: bool  # it has no /SMask, /Mask, /ImageMask or /SMaskInData
    width: int  # in samples, like `height`
    height: int
    components: int  # per sample; 0 if the colour space is unknown
    bits_per_component: int
    # Decodes on the first call. Returns None for an unsupported filter, or above a size limit.
    read_samples: Callable[[], bytes | None]


class FormXObject(NamedTuple):
    object_id: int  # identifies recursive invocations
    content: bytes
    bbox: BBox  # `INFINITE_BBOX` if it does not clip
    matrix: Matrix
    resources: ResourceProvider
    is_hidden: bool = False  # its optional content is off
    is_group: bool = False  # a transparency group (11.6.6)
    stream: object = None  # the corresponding pdfminer object


class TilingPattern(NamedTuple):
    form: FormXObject  # its cell
    x_step: float
    y_step: float
    is_colored: bool  # the cell sets its own colours


class SoftMask(NamedTuple):
    form: FormXObject
    is_alpha: bool  # the mask is the group's alpha, and not its luminosity
    backdrop: Color  # None for an alpha mask


IndirectContent = TilingPattern | SoftMask
# The component values that a transfer function maps to themselves. None for the identity.
FixedPoints = frozenset[float] | None


class ImageXObject(NamedTuple):
    is_hidden: bool
    properties: ImageProperties


class ColorSpace(NamedTuple):
    component_count: int = 0  # 0 if it is unknown
    is_solid: bool = False  # its colours mark the page uniformly
    is_device: bool = False  # its components are grey, RGB or CMYK values


DEVICE_SPACES = {count: ColorSpace(count, is_solid=True, is_device=True) for count in (1, 3, 4)}
PATTERN_SPACE = ColorSpace()


class ExtGState(NamedTuple):
    """An ExtGState dictionary."""

    parameters: Mapping[str, Any]  # the fields of `GraphicsState` that it sets
    font: tuple[LoadedFont, float] | None
    sets_transfer: bool = False
    fixed_points: FixedPoints = None


class PropertyList(NamedTuple):
    """The property list of marked content."""

    actual_text: bytes | None = None
    mcid: int | None = None
    is_hidden: bool = False


class ResourceProvider(Protocol):
    def get_font(self, name: object) -> LoadedFont: ...

    def get_xobject(self, name: object) -> FormXObject | ImageXObject | None: ...

    def get_ext_gstate(self, name: object) -> ExtGState: ...

    def get_property_list(self, tag: str, operand: object) -> PropertyList: ...

    def find_pattern(self, name: object) -> TilingPattern | None:
        """Return None unless `name` is a tiling pattern that may contain text."""

    def find_soft_mask(self, name: object) -> SoftMask | None:
        """Return None unless the ExtGState `name` has a soft mask that may contain text."""

    def get_page_bbox(self) -> BBox: ...

    def report_font_error(self, font_name: str, error: Exception) -> None: ...

    def get_color_space(self, name: object) -> ColorSpace: ...

    def read_inline_image(self, entries: dict[str, Any], data: bytes) -> ImageProperties: ...
