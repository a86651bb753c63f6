"""Words into utterances: what the model says in one go."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from fastspeech2.text.symbols import ENDINGS, SPACE
from fastspeech2.text.words import TextWord, read

LONGEST = 200  # symbols, about twelve seconds: voices are trained on clips no longer than that
CLAUSE_OPENERS = set("and but or because which that when while where who if although so".split())


def sentences(words: list[TextWord]) -> Iterator[list[TextWord]]:
    """Each sentence, or the parts of one that is too long to say in one breath."""
    start = 0
    while start < len(words):
        end, size = start + 1, len(words[start].symbols)
        while end < len(words) and words[end - 1].gap not in ENDINGS:
            size += len(words[end].symbols)
            if size > LONGEST:
                end = _best_break(words, start, end)
                break
            end += 1
        yield words[start:end]
        start = end


def stream_sentences(text: str | Iterable[str]) -> Iterator[tuple[list[TextWord], bool]]:
    """Each sentence of a text, and whether it is the last.

    Fragments give the sentences of the whole, each as soon as more text cannot change it.
    """
    if isinstance(text, bytes) or not isinstance(text, Iterable):
        raise TypeError(f"expected a string, or strings, not {type(text).__name__}")
    pending, fragments = (text, ()) if isinstance(text, str) else ("", text)
    offset = 0  # of `pending`, which begins with a sentence already given, for context
    given = 0  # where the words not yet given begin
    seen = 0  # where the complete words end

    def parts(part: str) -> list[list[TextWord]]:
        words = (replace(w, span=(w.span[0] + offset, w.span[1] + offset)) for w in read(part))
        return list(sentences([word for word in words if word.span[0] >= given]))

    for fragment in fragments:
        pending += fragment
        if not any(map(str.isspace, fragment)):
            continue
        unfinished = "" if pending[-1].isspace() else pending.rsplit(None, 1)[-1]
        complete = pending.removesuffix(unfinished)
        news, seen = complete[seen - offset :], offset + len(complete)
        if not any(map(str.isalnum, news)) or _is_one_part(complete[given - offset :]):
            continue
        found = parts(complete)
        settled = found[:-1]
        if settled and settled[-1][-1].gap not in ENDINGS:
            settled.pop()  # a better place to break may still come
        if settled:
            start, given = settled[-1][0].span[0], found[len(settled)][0].span[0]
            pending, offset = pending[start - offset :], start
            yield from ((sentence, False) for sentence in settled)
    found = parts(pending)
    yield from ((sentence, sentence is found[-1]) for sentence in found)


def _is_one_part(text: str) -> bool:
    """A cheap look that spares most fragments a reading."""
    return len(text) < LONGEST and bool(re.fullmatch(r"[\w ,'’-]*", text))


def _best_break(words: list[TextWord], start: int, end: int) -> int:
    """The last punctuation, or else the last clause, that leaves a part of some length."""

    def merit(cut: int) -> tuple[bool, bool, int]:
        punctuated = words[cut - 1].gap != SPACE
        return punctuated, punctuated or words[cut].spoken in CLAUSE_OPENERS, cut

    return max(range(start + 1 + (end - start - 1) // 3, end + 1), key=merit)
