"""Grouping words into sentences, each of which is one input to the model."""

from collections.abc import Container, Iterable, Iterator

from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.pauses import CLAUSE
from fastspeech2.text.symbols import SPACE
from fastspeech2.text.types import TextWord

MAX_SENTENCE_SYMBOLS = 200  # about twelve seconds, the longest clip that voices are trained on


def sentences(words: Iterable[TextWord], language: FrontEnd) -> Iterator[list[TextWord]]:
    """Each sentence, or the parts of one that is too long for the model."""
    held: list[TextWord] = []
    size = 0
    for word in words:
        held.append(word)
        size += len(word.symbols)
        while size > MAX_SENTENCE_SYMBOLS and len(held) > 1:
            cut = _best_break(held, language.keywords.clause_openers)
            *part, last = held[:cut]
            after = last.after._replace(rest=max(last.after.rest, CLAUSE.rest))
            yield [*part, last._replace(after=after)]
            held = held[cut:]
            size = sum(len(word.symbols) for word in held)
        if word.after.ends:
            yield held
            held, size = [], 0


def _best_break(words: list[TextWord], clause_openers: Container[str]) -> int:
    """The last punctuation, or else the last clause, that leaves a part of some length."""

    def rank(cut: int) -> tuple[bool, bool, int]:
        punctuated = words[cut - 1].gap != SPACE
        return punctuated, punctuated or words[cut].spoken in clause_openers, cut

    return max(range(1 + (len(words) - 2) // 3, len(words)), key=rank)
