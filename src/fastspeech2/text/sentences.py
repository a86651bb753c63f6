"""Grouping words into sentences, each of which is one input to the model."""

from collections import deque
from collections.abc import Container, Iterable, Iterator

from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.pauses import CLAUSE
from fastspeech2.text.questions import rises
from fastspeech2.text.symbols import SPACE
from fastspeech2.text.types import TextWord

MAX_SENTENCE_SYMBOLS = 200  # about twelve seconds, the longest clip that voices are trained on
MAX_QUESTION_WORDS = 100  # that decide whether a question rises


def sentences(
    words: Iterable[TextWord], language: FrontEnd, earlier: Iterable[TextWord] = ()
) -> Iterator[list[TextWord]]:
    """Each sentence, or the parts of one that is too long for the model.

    `earlier` are the words of a stream that came just before.
    """
    held: list[TextWord] = []
    recent = deque(earlier, MAX_QUESTION_WORDS)
    size = 0
    for word in words:
        if word.after.gap == "?":
            is_rising = rises(_clauses([*recent, word]), language.keywords)
            word = word._replace(after=word.after._replace(rises=is_rising))
        recent.append(word)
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


def _clauses(words: list[TextWord]) -> list[str]:
    """The spoken clauses of the question that the last word ends."""
    clauses = [words[-1].spoken]
    for word in reversed(words[:-1]):
        if word.after.ends or word.after.gap in (";", ":"):
            break
        if word.after.gap == SPACE:
            clauses[0] = f"{word.spoken} {clauses[0]}"
        else:
            clauses.insert(0, word.spoken)
    return clauses


def _best_break(words: list[TextWord], clause_openers: Container[str]) -> int:
    """The last punctuation, or else the last clause, that leaves a part of some length."""

    def rank(cut: int) -> tuple[bool, bool, int]:
        punctuated = words[cut - 1].gap != SPACE
        opens = words[cut].spoken in clause_openers and words[cut - 1].spoken not in clause_openers
        return punctuated, punctuated or opens, cut

    return max(range(1 + (len(words) - 2) // 3, len(words)), key=rank)
