"""Speaking a text while it is still being written, as when it comes through a pipe."""

import re
import time
from collections.abc import Iterable, Iterator
from itertools import chain
from queue import Empty, Queue
from threading import Thread

from fastspeech2.errors import InputError
from fastspeech2.speech.result import Speech
from fastspeech2.speech.session import NO_WORDS, Session
from fastspeech2.text import TextOptions, TextWord
from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.markup.formats import may_be_document
from fastspeech2.text.pauses import SENTENCE
from fastspeech2.text.reader import Reader
from fastspeech2.text.tokens import TokenisedText, check_length
from fastspeech2.text.words import words

PAUSE_SECONDS = 0.25  # of the input: several times the gap between a language model's tokens
LONG_PAUSE_SECONDS = 1.0  # after a doubtful stop
MAX_WHOLE_SECONDS = 0.05  # an input that ends this soon was there all along
MAX_WAITING_FRAGMENTS = 64  # beyond these, the writer has to wait
CONTEXT_CHARACTERS = 200  # in which to judge whether a sentence has ended
STOP = re.compile(r"""(?:[.?!…‽。！？।॥؟۔։።፧។။།][\s"'”’»)\]*_]*+|\n\s*+)\Z""")
# A point that may lie within a word, as in "$3.50", or the end of a line that may be wrapped.
DOUBTFUL_STOP = re.compile(r"(?:(?:\d|\b[^\W\d]|[.@/]\w+|\bwww)\.|[\w,] *\r?\n)\Z")
LAST_WORD = re.compile(r"(?<=\s)\S{1,40}\Z")
NEXT_WORD = " Smith"  # a name, since a title's point ends no sentence before one


class LiveText:
    """Takes in fragments on a thread of its own, so that a pause between them can be noticed."""

    def __init__(self, fragments: Iterable[str]):
        self._queue = Queue[tuple[float, str | Exception | None]](MAX_WAITING_FRAGMENTS)
        self._arrival = time.monotonic()  # of the last fragment
        self.has_ended = False
        Thread(target=self._receive, args=[fragments], daemon=True).start()

    def beginning(self) -> str:
        """Wait for the first text, and return it with all that follows at once."""
        fragments = [self.next(None) or ""]
        deadline = time.monotonic() + MAX_WHOLE_SECONDS
        while not self.has_ended and time.monotonic() < deadline:
            fragments.append(self.next(deadline - self._arrival) or "")
        return "".join(fragments)

    def remainder(self) -> str:
        """Wait for all the rest."""
        fragments, size = [], 0
        while not self.has_ended:
            fragments.append(self.next(None) or "")
            check_length(size := size + len(fragments[-1]))
        return "".join(fragments)

    def next(self, pause: float | None) -> str | None:
        """The next fragment, or None if the text ends or none comes for `pause` seconds."""
        timeout = None if pause is None else max(self._arrival + pause - time.monotonic(), 0)
        try:
            self._arrival, fragment = self._queue.get(timeout=timeout)
        except Empty:
            return None
        if isinstance(fragment, Exception):
            raise fragment
        self.has_ended = fragment is None
        return fragment

    def _receive(self, fragments: Iterable[str]) -> None:
        try:
            for fragment in chain(filter(None, fragments), [None]):
                self._queue.put((time.monotonic(), fragment))
        except Exception as error:
            self._queue.put((time.monotonic(), error))


def speak(session: Session, beginning: str, rest: LiveText) -> Iterator[Speech]:
    """Speak each sentence once the next has begun, or the text has paused after it."""
    is_empty = True
    for sentence in session.plan(_sentences(session.reader, beginning, rest)):
        is_empty = False
        yield from session.render(sentence)
    if is_empty:
        raise InputError(NO_WORDS)


def ends_sentence(text: str, language: FrontEnd) -> bool:
    """Whether a text stops at the end of a sentence or a line. "Dr." and a list's "1." do not."""
    text = text[-CONTEXT_CHARACTERS:]
    if not (stop := STOP.search(text)) or "\n" in stop[0]:
        return bool(stop)
    options = TextOptions(unreadable="skip", input_format="markdown")
    source = TokenisedText(text + NEXT_WORD, language, options)
    written = [word for word in words(source) if word.span[0] < len(text)]
    return bool(written) and written[-1].after.ends


def _sentences(reader: Reader, beginning: str, rest: LiveText) -> Iterator[list[TextWord]]:
    fragment: str | None = beginning
    given: list[str] = []  # to this reader
    recent = last_word = ""  # the last word is held back, as it may begin another sentence
    pauses: list[float] = []  # those still to wait for
    while not rest.has_ended:
        if fragment:
            text, pauses = last_word + fragment, [PAUSE_SECONDS, LONG_PAUSE_SECONDS]
            before = recent[-1:]
            found = LAST_WORD.search(before + text)
            last_word = found[0] if found else ""
            given.append(text[: len(text) - len(last_word)])
            recent = (recent + given[-1])[-CONTEXT_CHARACTERS:]
            yield from reader.add(given[-1])
        elif pauses.pop(0) == LONG_PAUSE_SECONDS or not DOUBTFUL_STOP.search(recent + last_word):
            for end in dict.fromkeys([last_word, ""]):
                if _can_finish(recent + end, given, end, reader):
                    yield from _with_rest([*reader.finish(end)])
                    reader = reader.following()
                    given, recent, last_word, pauses = [], "", last_word[len(end) :], []
                    break
        fragment = rest.next(pauses[0] if pauses else None)
    yield from reader.finish(last_word)


def _can_finish(recent: str, given: list[str], end: str, reader: Reader) -> bool:
    """Nothing ends within SSML, subtitles or a block of code, whose rest would be misread."""
    is_ssml_closed = recent.rstrip().lower().endswith("</speak>")
    if not (is_ssml_closed or ends_sentence(recent, reader.language)):
        return False
    text = "".join(given) + end
    is_document = may_be_document(text + NEXT_WORD, reader.options.input_format)
    return is_ssml_closed or not (is_document or text.count("```") % 2)


def _with_rest(sentences: list[list[TextWord]]) -> list[list[TextWord]]:
    """Give the last sentence the silence that it would have had before another."""
    for sentence in sentences[-1:]:
        after = sentence[-1].after
        rest = max(after.rest, SENTENCE.rest)
        sentence[-1] = sentence[-1]._replace(after=after._replace(rest=rest))
    return sentences
