"""Classifies colour spaces (ISO 32000-1, 8.6), and evaluates transfer functions (10.5)."""

from pdfminer.pdftypes import PDFStream

from pdfminer_differences.diagnostics import log_skipped
from pdfminer_differences.pdf.budget import BudgetExceededError, WorkBudget
from pdfminer_differences.pdf.objects import ObjectResolver
from pdfminer_differences.pdf.resource_types import (
    DEVICE_SPACES,
    PATTERN_SPACE,
    ColorSpace,
    FixedPoints,
)
from pdfminer_differences.pdf.streams import read_stream_with_budget

# The abbreviations are those of inline images (table 94).
_SPACES_BY_FAMILY = {
    **dict.fromkeys(("DeviceGray", "CalGray", "G"), DEVICE_SPACES[1]),
    **dict.fromkeys(("DeviceRGB", "CalRGB", "RGB"), DEVICE_SPACES[3]),
    **dict.fromkeys(("DeviceCMYK", "CMYK"), DEVICE_SPACES[4]),
    "Lab": ColorSpace(3, is_solid=True),
    "Pattern": PATTERN_SPACE,
}

_MAX_FUNCTION_BYTES = 256 << 10
_MAX_FUNCTION_COUNT = 4  # one for each colorant
_TOLERANCE = 0.005  # about one step of 255
_SAMPLED, _EXPONENTIAL, _CALCULATOR = 0, 2, 4  # values of /FunctionType


def read_color_space(objects: ObjectResolver, value: object) -> ColorSpace:
    """Return the properties of `value`, a family name or a colour space array."""
    parts = objects.get_as_list(value)
    if parts[1:] and objects.get_name(parts[0]) in ("Indexed", "I"):
        base_space = _read_base_space(objects, objects.get_as_list(parts[1]))
        return ColorSpace(1, is_solid=base_space.is_solid)
    return _read_base_space(objects, parts)


def _read_base_space(objects: ObjectResolver, parts: list[object]) -> ColorSpace:
    family = objects.get_name(parts[0]) if parts else ""
    if family == "ICCBased" and parts[1:]:
        component_count = int(objects.get_number(objects.get_dictionary(parts[1]).get("N")))
        return DEVICE_SPACES.get(component_count, ColorSpace())
    if family in ("Separation", "DeviceN") and parts[1:]:
        colorants = [objects.get_name(item) for item in objects.get_as_list(parts[1])]
        # The colorant /None never marks the page (8.6.6.4).
        return ColorSpace(len(colorants), is_solid=any(item != "None" for item in colorants))
    return _SPACES_BY_FAMILY.get(family, ColorSpace())


def find_fixed_points(objects: ObjectResolver, transfer: object, budget: WorkBudget) -> FixedPoints:
    """`transfer` is the value of /TR or /TR2. Return None if it is the identity."""
    functions = [
        function
        for function in objects.get_as_list(transfer)[:_MAX_FUNCTION_COUNT]
        if objects.get_name(function) not in ("Identity", "Default")
    ]
    if not functions:
        return None
    endpoints = [_evaluate_endpoints(objects, function, budget) for function in functions]
    return frozenset(
        value
        for value in (0, 1)
        if all(outputs and abs(outputs[value] - value) < _TOLERANCE for outputs in endpoints)
    )


def _evaluate_endpoints(
    objects: ObjectResolver, function: object, budget: WorkBudget
) -> tuple[float, float] | None:
    """Return the outputs for the inputs 0 and 1 (7.10), or None if they are unknown."""
    entries = objects.get_dictionary(function)
    function_type = objects.get_number(entries.get("FunctionType"), -1)
    if objects.get_numbers(entries.get("Domain")) != [0, 1]:
        return None
    if function_type == _EXPONENTIAL and objects.get_number(entries.get("N")) > 0:
        first, last = objects.get_numbers(entries.get("C0")), objects.get_numbers(entries.get("C1"))
        return first[0] if first else 0, last[0] if last else 1
    data = _read_function_data(objects, function, budget)
    if function_type == _CALCULATOR:
        return (0, 1) if b"".join(data.split()) == b"{}" else None
    sample_size, spare_bits = divmod(int(objects.get_number(entries.get("BitsPerSample"))), 8)
    sizes = objects.get_numbers(entries.get("Size"))
    if function_type != _SAMPLED or spare_bits or not (1 <= sample_size <= 4 and sizes):
        return None
    last_index = int(sizes[0]) - 1
    has_default_mapping = objects.get_numbers(entries.get("Encode")) in ([], [0, last_index])
    output_range = objects.get_numbers(entries.get("Decode", entries.get("Range")))
    last_sample = data[last_index * sample_size :][:sample_size]
    if not (has_default_mapping and output_range == [0, 1] and last_sample):
        return None
    maximum = (1 << 8 * sample_size) - 1
    return int.from_bytes(data[:sample_size]) / maximum, int.from_bytes(last_sample) / maximum


def _read_function_data(objects: ObjectResolver, function: object, budget: WorkBudget) -> bytes:
    if not isinstance(function, PDFStream):
        return b""
    try:
        return read_stream_with_budget(objects, function, _MAX_FUNCTION_BYTES, budget)
    except BudgetExceededError:
        raise
    except Exception as error:  # pdfminer's filters raise every type
        log_skipped("a transfer function", error)
        return b""
