"""Another pronunciation for one word of a text, where a lexicon would change all its like."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from fastspeech2.errors import InputError
from fastspeech2.text import unreadable
from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.sentences import sentences
from fastspeech2.text.source import LONGEST_TOKEN
from fastspeech2.text.types import TextWord, Token


class PronunciationOverride(NamedTuple):
    """One of the two, as in SSML's <phoneme> and <sub>."""

    phonemes: str | None = None
    alias: str | None = None


def apply_overrides(
    utterances: Iterable[list[TextWord]],
    mends: Mapping[int, PronunciationOverride],
    language: FrontEnd,
) -> Iterator[list[TextWord]]:
    """mends: by the number of a word, from 0."""
    count = 0
    for words in utterances:
        if mends.keys().isdisjoint(range(count, count + len(words))):
            yield words
        else:
            *first, last = (
                _mend(word, mends.get(n), language) for n, word in enumerate(words, count)
            )
            # It may have grown too long to say in one go.
            yield from sentences([*first, last._replace(after=last.after._replace(ends=True))])
        count += len(words)
    if (highest := max(mends, default=-1)) >= count:
        raise InputError(f"there is no word {highest}: the text has {count}, counted from 0")


def _mend(word: TextWord, mend: PronunciationOverride | None, language: FrontEnd) -> TextWord:
    if mend is None:
        return word
    if mend.phonemes is not None:
        token = Token(0, 0, word.spoken, language.phonemes(mend.phonemes, word.text))
    else:
        token = Token(0, 0, language.alias(mend.alias or "").strip(", "))
    if len(token.spoken.split()) > LONGEST_TOKEN:
        raise InputError(f"the alias of {word.text[:40]!r} has more than {LONGEST_TOKEN} words")
    if fault := language.fault(token) if token.spoken else "it has no words":
        raise unreadable.word_refusal(mend.alias or word.text, "", fault)
    return word._replace(
        spoken=token.spoken.replace(" ,", "").lower(),
        symbols=language.symbols(token, None, word.gap),
        is_fixed=bool(token.phonemes),
    )
