"""A transcript's words. It is plain text: nothing in it is markup."""

import re

from fastspeech2.errors import InputError
from fastspeech2.text import TextWord, read

MAX_TRANSCRIPT_CHARACTERS = 5000  # a minute of speech has about 1,000

# `read` keeps the words that Markdown would hide. These rewrite what it would still refuse as SSML,
# take for a pronunciation, or say aloud as a sign.
REWRITES = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        (r"\s+", " "),
        (r"<(\w+)>([^<>]*)</\1>", r"\2"),  # only a pair of tags is surely not words
        (r"<([^\s\d<>][^<>]*)>", r" \1 "),
        (r"<(?=[^\s\d=])", "< "),
        (r"\](?=[(\[:])", "] "),
        (r"-+>", " — "),
        (r"^# (?=\d)", "#"),  # a heading would pause after "number"
    ]
]


def words_of(texts: tuple[str, ...], language: str) -> list[TextWord]:
    """Of two texts, the second is the first with its numbers spelled out."""
    words = _read(texts[-1], language) if texts else []
    if not words:
        raise InputError("it has no transcript")
    if not agree(texts[0], texts[-1], language):
        raise InputError("its two columns of text disagree: write name|text, or add a header")
    return words


def agree(first: str, second: str, language: str) -> bool:
    """Whether two texts say much the same. Trigrams work in scripts without spaces too."""

    def alike(a: str, b: str) -> bool:
        ours, theirs = _trigrams(a), _trigrams(b)
        return 3 * len(ours & theirs) >= max(len(ours), len(theirs))

    return (
        first == second
        or alike(first, second)
        or alike(_spoken(first, language), _spoken(second, language))
    )


def _trigrams(text: str) -> set[str]:
    text = f" {text[:MAX_TRANSCRIPT_CHARACTERS].casefold()} "
    return {text[i : i + 3] for i in range(len(text) - 2)}


def _spoken(text: str, language: str) -> str:
    try:
        return " ".join(word.spoken for word in _read(text, language)) or text
    except InputError:
        return text


def _read(text: str, language: str) -> list[TextWord]:
    if len(text) > MAX_TRANSCRIPT_CHARACTERS:
        raise InputError(
            f"its transcript is too long: the limit is {MAX_TRANSCRIPT_CHARACTERS:,} characters"
        )
    for pattern, plain in REWRITES:
        text = pattern.sub(plain, text).strip()
    return read(text, language)
