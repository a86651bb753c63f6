"""Another pronunciation for one word of a text, where a lexicon would change all its like."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from fastspeech2.errors import InputError
from fastspeech2.text import unreadable
from fastspeech2.text.front_end import FrontEnd, Token
from fastspeech2.text.words import TextWord


class Mend(NamedTuple):
    """One of the two, as in SSML's <phoneme> and <sub>."""

    phonemes: str | None = None
    alias: str | None = None


def mended(
    utterances: Iterable[list[TextWord]], mends: Mapping[int, Mend], language: FrontEnd
) -> Iterator[list[TextWord]]:
    """mends: by the number of a word, from 0."""
    count = 0
    for words in utterances:
        numbered = enumerate(words, count)
        yield [_mend(word, mends[n], language) if n in mends else word for n, word in numbered]
        count += len(words)
    if (last := max(mends, default=-1)) >= count:
        raise InputError(f"there is no word {last}: the text has {count}, counted from 0")


def _mend(word: TextWord, mend: Mend, language: FrontEnd) -> TextWord:
    if mend.phonemes is not None:
        token = Token(0, 0, word.spoken, language.phonemes(mend.phonemes, word.text))
    else:
        token = Token(0, 0, language.alias(mend.alias or "").strip(", "))
    if fault := language.fault(token) if token.spoken else "it has no words":
        raise unreadable.word_refusal(mend.alias or word.text, "", fault)
    return word._replace(
        spoken=token.spoken.replace(" ,", "").lower(),
        symbols=language.symbols(token, None, word.gap),
        is_fixed=bool(token.phonemes),
    )
