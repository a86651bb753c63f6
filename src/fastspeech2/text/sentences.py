"""Words into utterances: what the model says in one go."""

from collections.abc import Iterable, Iterator

from fastspeech2.text.annotations import CLAUSE
from fastspeech2.text.symbols import SPACE
from fastspeech2.text.types import TextWord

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
            yield [*part, last._replace(after=after)]
            held = held[cut:]
            size = sum(len(word.symbols) for word in held)
        if word.after.ends:
            yield held
            held, size = [], 0


def _best_break(words: list[TextWord]) -> int:
    """The last punctuation, or else the last clause, that leaves a part of some length."""

    def merit(cut: int) -> tuple[bool, bool, int]:
        punctuated = words[cut - 1].gap != SPACE
        return punctuated, punctuated or words[cut].spoken in CLAUSE_OPENERS, cut

    return max(range(1 + (len(words) - 2) // 3, len(words)), key=merit)
