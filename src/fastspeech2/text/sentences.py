"""Words into utterances: what the model says in one go."""

from collections.abc import Iterable, Iterator

from fastspeech2.text import heteronyms
from fastspeech2.text.characters import plain_text
from fastspeech2.text.markup.notes import CLAUSE
from fastspeech2.text.pronounce import by_accents
from fastspeech2.text.symbols import SPACE
from fastspeech2.text.words import TextWord

LONGEST = 200  # symbols, about twelve seconds: voices are trained on clips no longer than that
CLAUSE_OPENERS = set("and but or because which that when while where who if although so".split())


def sentences(words: Iterable[TextWord]) -> Iterator[list[TextWord]]:
    """Each sentence, or the parts of one that is too long to say in one breath."""
    held: list[TextWord] = []
    size = 0
    for word in words:
        held.append(word)
        size += len(word.symbols)
        while size > LONGEST and len(held) > 1:
            cut = _best_break(held)
            *part, last = held[:cut]
            after = last.after._replace(rest=max(last.after.rest, CLAUSE.rest))
            yield _in_context([*part, last._replace(after=after)])
            held = held[cut:]
            size = sum(len(word.symbols) for word in held)
        if word.after.ends:
            yield _in_context(held)
            held, size = [], 0


def _best_break(words: list[TextWord]) -> int:
    """The last punctuation, or else the last clause, that leaves a part of some length."""

    def merit(cut: int) -> tuple[bool, bool, int]:
        punctuated = words[cut - 1].gap != SPACE
        return punctuated, punctuated or words[cut].spoken in CLAUSE_OPENERS, cut

    return max(range(1 + (len(words) - 2) // 3, len(words)), key=merit)


def _in_context(words: list[TextWord]) -> list[TextWord]:
    """With each heteronym said as the words around it suggest."""
    for i, word in enumerate(words):
        if not word.is_fixed and (sounds := _choice(words, i)):
            words[i] = word._replace(symbols=(*sounds, word.gap))
    return words


def _choice(words: list[TextWord], i: int) -> tuple[str, ...] | None:
    word = words[i]
    if not word.text.isascii() and (sounds := by_accents(word.text)):
        return sounds
    if not heteronyms.is_heteronym(word.spoken):
        return None
    before, own, after = map(_written, (words[:i], [word], words[i + 1 :]))
    start = own.lower().find(word.spoken)
    if start < 0:  # it stands for another, as "min" does
        return None
    end = start + len(word.spoken)
    return heteronyms.choose(before + own[:start], own[start:end], own[end:] + after)


def _written(words: list[TextWord]) -> str:
    text = "".join(word.caption for word in words)
    return text if text.isascii() else plain_text(text)
