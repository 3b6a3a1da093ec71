"""The default and the limit of `max_characters`. They load without the document stage."""

DEFAULT_MAX_CHARACTERS = 2000
MIN_MAX_CHARACTERS = 32  # enough for one escaped character inside its inline markup


def validate_max_characters(max_characters: object) -> None:
    if not isinstance(max_characters, int) or max_characters < MIN_MAX_CHARACTERS:
        raise ValueError(
            f"max_characters must be an integer of at least {MIN_MAX_CHARACTERS}, "
            f"not {max_characters!r}"
        )
