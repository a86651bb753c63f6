"""A cast: the speakers of the narrator and the characters, and the file that lists them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from unicodedata import normalize

from fastspeech2.errors import InputError
from fastspeech2.fileio.tables import SEPARATORS, find_header, split_cells, split_lines, trim
from fastspeech2.fileio.text import read_text

MAX_CAST_BYTES = 1_000_000
MAX_CHARACTERS = 1000
MAX_HEADER_LINE = 9
NARRATOR = "narrator"
DIALOGUE = ("dialogue", "dialog", "default", "other", "others")
NAME_COLUMN, SPEAKER_COLUMN = r"(?i)(?:character|name|role|part)s?", r"(?i)(?:speaker|voice)s?"
TITLES = frozenset(
    """aunt captain colonel cousin doctor dr general inspector king lady lord madam madame major
    miss monsieur mr mrs ms professor queen sir squire uncle""".split()
)


@dataclass(frozen=True)
class Cast:
    speakers: dict[str, str]  # by the character's name, as `plain_name` gives it
    narrator: str | None = None
    dialogue: str | None = None  # for all other speech

    @classmethod
    def load(cls, path: Path, check: Callable[[str], object], encoding: str | None = None) -> Self:
        """check: raises InputError for a speaker that the voice does not have."""
        speakers: dict[str, str] = {}
        for number, names, speaker in _rows(read_text(path, MAX_CAST_BYTES, encoding=encoding)):
            try:
                if not (names and speaker):
                    raise InputError("give a name and a speaker, as in: Anna = af_heart")
                check(speaker)
                for name in filter(None, map(plain_name, re.split(r"[,;|/\t]", names))):
                    name = DIALOGUE[0] if name in DIALOGUE else name
                    if speakers.setdefault(name, speaker) != speaker:
                        raise InputError(f"{name} has the speaker {speakers[name]} already")
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from error
        if not 0 < len(speakers) <= MAX_CHARACTERS:
            raise InputError(f"{path} must list from 1 to {MAX_CHARACTERS} names")
        return cls(speakers, speakers.pop(NARRATOR, None), speakers.pop(DIALOGUE[0], None))

    def speaker_of(self, character: str | None) -> str | None:
        """None is the narrator's own."""
        if character is None:
            return self.dialogue
        return self.speakers.get(character, self.narrator)

    def find(self, written: str) -> str | None:
        """The character of a name, also where it has more or fewer words: Holmes, Mr. Holmes."""
        if (name := plain_name(written)) in self.speakers or name == NARRATOR:
            return name
        words = _words(name)
        found = {one: speaker for one, speaker in self.speakers.items() if _may_be(words, one)}
        return next(iter(found)) if len(set(found.values())) == 1 else None


def plain_name(written: str) -> str:
    words = re.findall(r"\w+(?:['-]\w+)*", normalize("NFC", written.casefold()).replace("’", "'"))
    return " ".join(words[1:] if words[:1] == ["the"] and words[1:] else words)


def _words(name: str) -> set[str]:
    return {"dr" if word == "doctor" else word for word in name.split()}


def _may_be(words: set[str], character: str) -> bool:
    own = _words(character)
    titles, own_titles = words & TITLES, own & TITLES
    if (titles and own_titles and titles != own_titles) or ("mrs" in titles - own_titles):
        return False
    names, own_names = words - TITLES, own - TITLES
    if not names:  # "the captain"
        return bool(titles) and titles == own_titles
    if not own_names:
        return titles == own_titles
    # Jane Bennet is not Mr. Bennet.
    return names <= own_names or (own_names <= names and own_titles <= titles)


def _rows(text: str) -> Iterator[tuple[int, str, str]]:
    """Each line's number, names and speaker. A header may name the columns."""
    if text.lstrip().startswith("{") and text.strip().count("\n") == 0:  # JSON on one line
        text = re.sub(r'(?<="),', "\n", text)
    lines = split_lines(text)
    header = find_header(lines[:MAX_HEADER_LINE], lambda names: None not in _columns(names))
    first = header.line if header else 0
    for number, line in enumerate(lines[first:], first + 1):
        line = re.sub(r'(?:^"?|\s)#.*|^\s*\[\w+\]\s*$', "", line)
        if not line.strip(SEPARATORS + ' "{}-') or line.startswith("```"):
            continue
        if header and header.separator != " ":
            cells = dict(enumerate(split_cells(line, header.separator)))
            name, speaker = (cells.get(i or 0, "") for i in _columns(header.names))
            yield number, name, speaker
            continue
        line = line.strip(SEPARATORS + " {}")
        pair = re.fullmatch(r"(.*)(?:[=:,;|\t]|->| - )(.*)", line) or re.fullmatch(
            r"(.*) (.*)", line
        )
        yield (number, pair[1], trim(pair[2]).strip("'")) if pair else (number, line, "")


def _columns(names: list[str]) -> list[int | None]:
    return [
        next((i for i, name in enumerate(names) if re.fullmatch(pattern, name)), None)
        for pattern in (NAME_COLUMN, SPEAKER_COLUMN)
    ]
