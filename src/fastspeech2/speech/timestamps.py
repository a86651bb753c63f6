"""When each word is said, as JSON, captions or a TextGrid."""

import html
import json
import pickle
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple, Self

from fastspeech2.fileio import textgrid

FORMAT = 1
MAX_LINE_CHARACTERS = 42  # a caption has two lines at most
MAX_CAPTION_SECONDS = 7.0
CAPTION_BREAK_SECONDS = 0.7  # a silence this long ends a caption
CLAUSE_END = r"[,;:—–…)،؛፣] $|[，、；：]$"


@dataclass(frozen=True, slots=True)
class TimedWord:
    text: str
    span: tuple[int, int]  # offsets into the source text
    spoken: str
    phonemes: list[str]
    start: float  # seconds
    end: float
    phoneme_times: list[tuple[float, float]]
    caption: str  # with its punctuation and any space after it
    is_last: bool  # of its sentence

    def shifted(self, seconds: float) -> Self:
        def later(time: float) -> float:
            return round(time + seconds, 4)

        times = [(later(start), later(end)) for start, end in self.phoneme_times]
        return replace(self, start=later(self.start), end=later(self.end), phoneme_times=times)


class TimedMark(NamedTuple):
    name: str
    time: float


class Timeline:
    """Speech without its samples. The words are pickled: as objects, a book's take 100 MB."""

    def __init__(self) -> None:
        self._packed: list[bytes] = []
        self.marks: list[TimedMark] = []
        self.duration = 0.0

    def add(self, words: list[TimedWord], marks: list[TimedMark], duration: float) -> None:
        self._packed.append(pickle.dumps(words))
        self.marks += marks
        self.duration += duration

    def chunks(self) -> Iterator[list[TimedWord]]:
        return map(pickle.loads, self._packed)

    def words(self) -> Iterator[TimedWord]:
        return chain.from_iterable(self.chunks())


def _json(timeline: Timeline) -> Iterator[str]:
    marks = json.dumps([mark._asdict() for mark in timeline.marks], ensure_ascii=False)
    yield f'{{"format": {FORMAT}, "duration": {round(timeline.duration, 6)}, "marks": {marks}, '
    yield '"words": ['
    for i, word in enumerate(timeline.words()):
        yield ("," if i else "") + "\n  " + json.dumps(entry(word), ensure_ascii=False)
    yield "\n]}\n"


def entry(word: TimedWord) -> dict[str, object]:
    phonemes = [{"symbol": s, "start": a, "end": b} for a, b, s in _phones(word)]
    keys = "text", "span", "spoken", "start", "end"
    return {key: getattr(word, key) for key in keys} | {"phonemes": phonemes}


def _textgrid(timeline: Timeline) -> Iterator[str]:
    return textgrid.lines(
        {
            "words": lambda: ((w.start, w.end, _bare(w)) for w in timeline.words()),
            "phones": lambda: (phone for word in timeline.words() for phone in _phones(word)),
        },
        round(timeline.duration, 6),
    )


def _bare(word: TimedWord) -> str:
    """Return the word without its punctuation, and without any markup within it."""
    return word.text if word.text and word.text in word.caption else word.spoken


def _phones(word: TimedWord) -> list[textgrid.Interval]:
    return [(*times, s) for times, s in zip(word.phoneme_times, word.phonemes, strict=True)]


def _srt(timeline: Timeline) -> Iterator[str]:
    for number, (start, end, text) in enumerate(_captions(timeline), 1):
        # SRT has no escapes, so an invisible joiner breaks what would be a tag or a timing.
        text = re.sub(r"<(?=[A-Za-z/])|\{(?=\\)|--(?=>)", "\\g<0>\u2060", text)
        yield f"{number}\n{_timecode(start, ',')} --> {_timecode(end, ',')}\n{text}\n\n"


def _vtt(timeline: Timeline) -> Iterator[str]:
    yield "WEBVTT\n\n"
    for start, end, text in _captions(timeline):
        text = html.escape(text, quote=False)
        yield f"{_timecode(start, '.')} --> {_timecode(end, '.')}\n{text}\n\n"


def _timecode(seconds: float, point: str) -> str:
    n = int(seconds * 1000 + 1e-6)
    return f"{n // 3_600_000:02}:{n // 60_000 % 60:02}:{n // 1000 % 60:02}{point}{n % 1000:03}"


def _captions(timeline: Timeline) -> Iterator[textgrid.Interval]:
    return chain.from_iterable(map(_chunk_captions, timeline.chunks()))


def _chunk_captions(words: list[TimedWord]) -> Iterator[textgrid.Interval]:
    """Give each sentence a caption. Divide one that is too long, at a comma if it has one."""
    first = 0
    while first < len(words):
        end, size, clause = first + 1, len(words[first].caption), 0
        while end < len(words) and not _ends_caption(words[end - 1], words[end]):
            if size > MAX_LINE_CHARACTERS // 2 and re.search(CLAUSE_END, words[end - 1].caption):
                clause = end
            size += len(words[end].caption)
            if (
                size > 2 * MAX_LINE_CHARACTERS - 8
                or words[end].end - words[first].start > MAX_CAPTION_SECONDS
            ):
                end = clause or end
                break
            end += 1
        text = "".join(word.caption or f"{word.text} " for word in words[first:end]).strip()
        yield words[first].start, words[end - 1].end, _wrap(text)
        first = end


def _ends_caption(word: TimedWord, following: TimedWord) -> bool:
    return word.is_last or following.start - word.end >= CAPTION_BREAK_SECONDS


def _wrap(text: str) -> str:
    spaces = [i for i, character in enumerate(text) if character == " "]
    if len(text) <= MAX_LINE_CHARACTERS or not spaces:
        return text
    middle = min(spaces, key=lambda i: abs(2 * i - len(text)))
    return f"{text[:middle]}\n{text[middle + 1 :]}"


WRITERS: dict[str, Callable[[Timeline], Iterator[str]]] = {
    "json": _json,
    "srt": _srt,
    "vtt": _vtt,
    "textgrid": _textgrid,
}
