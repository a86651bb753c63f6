"""The sentences to read: a bundled list, or the user's own file."""

import re
import unicodedata
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from fastspeech2.corpus.transcript import words_of
from fastspeech2.errors import InputError
from fastspeech2.fileio.tables import split_lines
from fastspeech2.fileio.text import read_text
from fastspeech2.text import TextOptions, read_sentences, symbols_of
from fastspeech2.text.front_end import primary

BUNDLED = Path(__file__).with_name("sentences")
MAX_FILE_BYTES = 1_000_000  # nearly twenty hours of reading
MAX_LINE_CHARACTERS = 150  # a longer line is shown a sentence at a time
MIN_WRAPPED_CHARACTERS = 40  # of a line that an editor broke at its margin
MAX_NAME_WORDS = 4
# A list's number or bullet, a heading's mark, or a clip's name in a table.
LABEL = re.compile(r"^\s*+(?:(?:\d{1,5}[.)]|[-*•]|#{1,6})\s|[\w.-]++ *+[|\t](?=\s*+\S))")
NAME = re.compile(r"([a-z0-9]+-)+[0-9a-f]{10}")


class Prompt(NamedTuple):
    text: str
    spoken: str  # how to read it, if it has numbers, signs or abbreviations
    symbols: list[str]

    @property
    def name(self) -> str:
        """Its clip's name. That depends only on the text, so any list resumes in any corpus."""
        letters = unicodedata.normalize("NFKD", self.text.lower()).encode("ascii", "ignore")
        words = re.findall("[a-z0-9]{1,20}", letters.decode().replace("'", ""))[:MAX_NAME_WORDS]
        return "-".join([*(words or ["clip"]), sha256(self.text.encode()).hexdigest()[:10]])


def bundled(language: str) -> Path:
    lists = {path.stem: path for path in BUNDLED.glob("*.txt")}
    if primary(language) not in lists:
        known = ", ".join(sorted(lists))
        raise InputError(f"there are sentences for {known}: for {language}, add --sentences FILE")
    return lists[primary(language)]


def read_prompts(path: Path, language: str, encoding: str | None = None) -> list[Prompt]:
    """In the file's order, each only once. Training can read every one as a transcript."""
    prompts: dict[str, Prompt] = {}
    for number, line in _lines(read_text(path, MAX_FILE_BYTES, encoding=encoding)):
        try:
            for text in filter(_has_words, _sentences(line, language)):
                prompts[text] = prompts.get(text) or _prompt(text, language)
        except InputError as error:
            cause = re.sub(r" at line 1, column \d+", "", str(error))  # it saw only one sentence
            raise InputError(f"{path} line {number}: {cause}") from error
    if not prompts:
        raise InputError(f"{path} has no sentences: write one on each line")
    return list(prompts.values())


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line with its number. The lines of a sentence that was wrapped are joined again."""
    groups: list[tuple[int, list[str]]] = []
    is_open = False
    for number, written in enumerate(split_lines(unicodedata.normalize("NFC", text)), 1):
        line = " ".join(LABEL.sub("", written).split())
        if not (is_open and line[:1].islower() and not LABEL.match(written)):
            groups.append((number, []))
        groups[-1][1].append(line)
        is_open = len(line) >= MIN_WRAPPED_CHARACTERS and line[-1] not in ".?!"
    return ((number, " ".join(lines)) for number, lines in groups)


def _sentences(line: str, language: str) -> list[str]:
    if len(line) <= MAX_LINE_CHARACTERS:
        return [line]
    found = read_sentences(line, TextOptions(input_format="text"), language)
    return ["".join(word.caption for word in words).strip() for words in found]


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def _prompt(text: str, language: str) -> Prompt:
    words = words_of((text,), language)
    spoken = " ".join(word.spoken for word in words)
    return Prompt(text, spoken * (_letters(spoken) != _letters(text)), symbols_of(words))


def _letters(text: str) -> list[str]:
    return [*filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold()))]
