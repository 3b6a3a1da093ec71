"""Sanitizes the file names of exported images. pdfminer lets the PDF choose any path."""

import re
from collections.abc import Callable
from copy import copy
from typing import Any

# A file name is limited to 255 bytes, and a character encodes to at most four.
_MAX_STEM_LENGTH, _MAX_SUFFIX_LENGTH = 50, 40
# Windows reserves these names for devices, in any directory and with any suffix.
_WINDOWS_DEVICE_NAME = re.compile(r"(?i)(?:con|prn|aux|nul|(?:com|lpt)\w)(?:\.|$)")

ImageNamer = Callable[[Any, Any, str], tuple[str, str]]


def make_safe_image_namer(previous: ImageNamer) -> ImageNamer:
    """Wrap `previous`, the naming method of `ImageWriter`, so paths stay in its directory."""

    def create_image_name(writer: Any, image: Any, suffix: str) -> tuple[str, str]:
        renamed = copy(image)
        renamed.name = _sanitize_stem(str(image.name))
        # A raw image's suffix contains its unvalidated /Width, /Height and /BitsPerComponent.
        suffix = re.sub(r"(?a)[^\w.]", "_", suffix)[-_MAX_SUFFIX_LENGTH:]
        return previous(writer, renamed, suffix if suffix[:1] == "." else f".{suffix}")

    return create_image_name


def _sanitize_stem(name: str) -> str:
    """Return a safe stem. A leading dot would hide the file, and a hyphen would parse as a flag."""
    stem = re.sub(r"^[.-]|[^\w.+-]", "_", name[:_MAX_STEM_LENGTH])
    return f"_{stem}" if not stem or _WINDOWS_DEVICE_NAME.match(stem) else stem
