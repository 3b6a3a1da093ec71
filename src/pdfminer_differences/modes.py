"""The configuration of each mode: its resolver chains, its page steps and its default options."""

from typing import NamedTuple

from pdfminer_differences.fonts.heuristics import digit_outlines, glyph_order, numbered_names, tex
from pdfminer_differences.fonts.mapping import Source
from pdfminer_differences.fonts.resolver import ResolverChain
from pdfminer_differences.fonts.sources import (
    built_in,
    legacy_encodings,
    normalization,
    pdftotext,
    simple_encodings,
    standard,
)
from pdfminer_differences.fonts.validators import (
    glyph_ids,
    invalid_mappings,
    name_mismatch,
    word_tounicode,
)
from pdfminer_differences.page import (
    accents,
    actual_text,
    annotations,
    combining_marks,
    degree_sign,
    duplicates,
    layout_steps,
    legacy_fonts,
    rotation,
    syllables,
    type3_bboxes,
    visibility,
)
from pdfminer_differences.page.model import Step
from pdfminer_differences.recovery import page_steps
from pdfminer_differences.recovery.shape_corrector import ShapeCorrector


class ModeConfig(NamedTuple):
    simple: ResolverChain
    composite: ResolverChain
    unmapped_text: str  # for a code without a mapping, unless `missing` is set
    steps: tuple[Step, ...]  # in execution order
    default_options: frozenset[str]  # the page options that are enabled by default
    # Enabled by default only for plain text: they change the layout tree that programs traverse.
    plain_text_options: frozenset[str] = frozenset({"layout_forms", "reading_order"})
    infers_missing_widths: bool = True  # for a simple font without /Widths
    interprets_content: bool = True  # if False, pdfminer does so unless a step is enabled


_COMMON_OPTIONS = frozenset(
    {"actual_text", "compose_accents", "layout_turned", "annotations", "logical_order"}
)

_COLLECTION_STEPS = (annotations.ADD_ANNOTATIONS, layout_steps.LIFT_FORMS)
_RECOVERY_STEPS = (
    page_steps.RECOVER_RENUMBERED_BITMAPS,
    page_steps.VERIFY_GARBLED_FONTS,
    page_steps.VERIFY_INTRUDING_GLYPHS,
    page_steps.RESTORE_INVISIBLE_TEXT,
    page_steps.RESOLVE_AMBIGUOUS_GLYPHS,
)
_GEOMETRY_STEPS = (
    visibility.DROP_HIDDEN,
    rotation.ROTATE_TEXT,
    duplicates.DROP_DUPLICATES,
    rotation.ROTATE_STACKED_TEXT,
)
_CLUSTER_STEPS = (syllables.REORDER_SYLLABLES, combining_marks.ATTACH_MARKS)
_LAYOUT_STEPS = (
    layout_steps.FIND_LINES,
    layout_steps.ARRANGE_BLOCKS,
    layout_steps.MARK_LISTINGS,
    layout_steps.REORDER_BIDI,
    layout_steps.MARK_SCRIPTS,
    layout_steps.JOIN_HYPHENS,
)

_TO_UNICODE_VALIDATORS = (
    word_tounicode.check_syllable_pairing,
    invalid_mappings.check_mapped_text,
    invalid_mappings.check_blank_glyph,
)

AUTO = ModeConfig(
    simple=ResolverChain(
        sources=(
            (Source.CODE_PAGE, legacy_encodings.decode_vietnamese),
            (Source.TEX_ENCODING, legacy_encodings.decode_ams_cyrillic),
            (Source.TO_UNICODE, standard.lookup_to_unicode),
            (Source.CODE_PAGE, legacy_encodings.decode_double_byte),
            (Source.SYMBOL_FONT, built_in.decode_symbol_code),
            (Source.TEX_ENCODING, simple_encodings.decode_unembedded_tex),
            (Source.GLYPH_NAME, simple_encodings.lookup_adobe_name),
            (Source.EXTRA_NAME, simple_encodings.lookup_extra_name),
            (Source.PROGRAM, built_in.lookup_program_glyph),
        ),
        heuristics=(
            glyph_order.infer_cambria_math_order,
            tex.infer_ot1_from_control_names,
            numbered_names.infer_from_codes,
            numbered_names.infer_tex_positions,
            numbered_names.infer_character_codes,
            numbered_names.infer_glyph_ids,
        ),
        fallbacks=(
            (Source.CODE, simple_encodings.decode_assumed_win_ansi),
            (Source.BLANK, normalization.decode_whitespace),
            (Source.BLANK, normalization.decode_blank_glyph),
        ),
        validators={
            Source.TO_UNICODE: (
                name_mismatch.check_glyph_name,
                name_mismatch.check_digit_name,
                glyph_ids.check_cambria_math_glyph_id,
                *_TO_UNICODE_VALIDATORS,
            )
        },
        sanitize_text=normalization.sanitize_text,
        normalize_text=normalization.normalize_text,
        create_corrector=ShapeCorrector,
        detect_code_page=legacy_encodings.detect_code_page,
    ),
    composite=ResolverChain(
        sources=(
            (Source.CODE_PAGE, legacy_encodings.decode_vietnamese),
            (Source.TO_UNICODE, standard.lookup_to_unicode),
            (Source.COLLECTION, standard.lookup_collection_or_unicode_cmap),
            (Source.CODE, standard.decode_unicode_code),
            (Source.PROGRAM, built_in.lookup_program_glyph),
        ),
        heuristics=(
            glyph_order.infer_cambria_math_order,
            glyph_order.infer_mac_order,
            digit_outlines.infer_digit_order,
        ),
        fallbacks=((Source.BLANK, normalization.decode_blank_glyph),),
        validators={
            Source.TO_UNICODE: (
                glyph_ids.check_cambria_math_glyph_id,
                glyph_ids.check_glyph_id_as_text,
                *_TO_UNICODE_VALIDATORS,
            ),
            Source.COLLECTION: (glyph_ids.check_collection_order,),
        },
        sanitize_text=normalization.sanitize_text,
        normalize_text=normalization.normalize_text,
        create_corrector=ShapeCorrector,
    ),
    unmapped_text="\ufffd",
    steps=(
        *_COLLECTION_STEPS,
        *_RECOVERY_STEPS,
        type3_bboxes.MEASURE_BITMAP_GLYPHS,
        type3_bboxes.RESIZE_TYPE3_GLYPHS,
        *_GEOMETRY_STEPS,
        actual_text.APPLY_ACTUAL_TEXT,
        legacy_fonts.CONVERT_LEGACY_FONTS,
        accents.COMPOSE_ACCENTS,
        degree_sign.REPLACE_DEGREE_SIGNS,
        syllables.REPAIR_SARA_AM,
        *_CLUSTER_STEPS,
        syllables.COMPOSE_SPLIT_VOWELS,
        combining_marks.COMPOSE_CODE_PAGE_MARKS,
        actual_text.RESTORE_JOINERS,
        *_LAYOUT_STEPS,
    ),
    default_options=_COMMON_OPTIONS | {"drop_duplicates", "drop_hidden", "recover", "superscripts"},
)

STRICT = ModeConfig(
    simple=ResolverChain(
        (
            (Source.TO_UNICODE, standard.lookup_to_unicode),
            (Source.GLYPH_NAME, standard.lookup_glyph_name),
        ),
        create_corrector=ShapeCorrector,
    ),
    composite=ResolverChain(
        (
            (Source.TO_UNICODE, standard.lookup_to_unicode),
            (Source.COLLECTION, standard.lookup_collection),
        ),
        create_corrector=ShapeCorrector,
    ),
    unmapped_text="\ufffd",
    steps=(
        *_COLLECTION_STEPS,
        *_RECOVERY_STEPS,
        *_GEOMETRY_STEPS,
        actual_text.APPLY_ACTUAL_TEXT,
        accents.COMPOSE_ACCENTS,
        syllables.REPAIR_SARA_AM,
        *_CLUSTER_STEPS,
        syllables.COMPOSE_SPLIT_VOWELS,
        *_LAYOUT_STEPS,
    ),
    default_options=frozenset(),
    plain_text_options=frozenset(),
    infers_missing_widths=False,
    interprets_content=False,
)

PDFTOTEXT = ModeConfig(
    simple=ResolverChain(
        (
            (Source.TO_UNICODE, pdftotext.lookup_to_unicode),
            (Source.GLYPH_NAME, pdftotext.lookup_glyph_name),
            (Source.NUMBERED_NAME, pdftotext.decode_numbered_name),
            (Source.CODE, pdftotext.decode_raw_code),
        ),
        create_corrector=ShapeCorrector,
    ),
    composite=ResolverChain(
        (
            (Source.TO_UNICODE, pdftotext.lookup_to_unicode),
            (Source.COLLECTION, pdftotext.lookup_collection),
            (Source.CODE, pdftotext.decode_raw_code),
        ),
        create_corrector=ShapeCorrector,
    ),
    unmapped_text="",
    steps=(
        *_COLLECTION_STEPS,
        annotations.DROP_SYNTHETIC_CHECK_MARKS,
        visibility.DROP_OFF_PAGE,
        *_RECOVERY_STEPS,
        type3_bboxes.RESIZE_TYPE3_GLYPHS,
        *_GEOMETRY_STEPS,
        actual_text.APPLY_ACTUAL_TEXT_LIKE_PDFTOTEXT,
        accents.COMPOSE_ACCENTS_LIKE_PDFTOTEXT,
        *_CLUSTER_STEPS,
        layout_steps.ARRANGE_RAW_ORDER,
        layout_steps.FIND_LINES,
        layout_steps.REORDER_BIDI,
        layout_steps.MARK_SCRIPTS,
        layout_steps.JOIN_HYPHENS,
    ),
    default_options=_COMMON_OPTIONS,
)

MODE_CONFIGS = {"auto": AUTO, "strict": STRICT, "pdftotext": PDFTOTEXT}
