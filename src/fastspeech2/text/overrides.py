"""Another pronunciation for one occurrence of a word. A lexicon would change every occurrence."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from fastspeech2.errors import InputError
from fastspeech2.text import unreadable
from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.sentences import sentences
from fastspeech2.text.tokens import MAX_TOKEN_WORDS
from fastspeech2.text.types import TextWord, Token


class PronunciationOverride(NamedTuple):
    """Phonemes or other words to say, as in SSML's <phoneme> and <sub>."""

    phonemes: str | None = None
    alias: str | None = None


def apply_overrides(
    parts: Iterable[list[TextWord]],
    overrides: Mapping[int, PronunciationOverride],
    language: FrontEnd,
) -> Iterator[list[TextWord]]:
    """`overrides` is keyed by the index of a word in the whole text."""
    count = 0
    for words in parts:
        if overrides.keys().isdisjoint(range(count, count + len(words))):
            yield words
        else:
            *first, last = (
                _apply(word, overrides.get(n), language) for n, word in enumerate(words, count)
            )
            last = last._replace(after=last.after._replace(ends=True))
            yield from sentences([*first, last], language)  # it may have grown too long
        count += len(words)
    if (highest := max(overrides, default=-1)) >= count:
        raise InputError(f"there is no word {highest}: the text has {count}, counted from 0")


def _apply(word: TextWord, override: PronunciationOverride | None, language: FrontEnd) -> TextWord:
    if override is None:
        return word
    if override.phonemes is not None:
        token = Token(0, 0, word.spoken, language.phonemes(override.phonemes, word.text))
    else:
        token = Token(0, 0, language.alias(override.alias or "").strip(", "))
    if len(token.spoken.split()) > MAX_TOKEN_WORDS:
        raise InputError(f"the alias of {word.text[:40]!r} has more than {MAX_TOKEN_WORDS} words")
    if reason := language.why_unsayable(token) if token.spoken else "it has no words":
        raise unreadable.word_error(override.alias or word.text, "", reason)
    return word._replace(
        spoken=token.spoken.replace(" ,", "").lower(),
        symbols=language.symbols(token, None, word.gap),
        is_fixed=bool(token.phonemes),
    )
