"""What a service says to itself as it starts, so that its first listener does not wait."""

from fastspeech2.text.front_end import ENGLISH, primary

# It has no vowel that only British English has, which an older voice may lack.
ENGLISH_TEXT = "Mr. Zorblax read the 2 NASA notes, and it's a *steep* way to the mill. Is it?"


def warm_up_text(language: str) -> str:
    """Speaking this loads every lazy table that the language reads with."""
    return ENGLISH_TEXT if primary(language) == ENGLISH else "1"
