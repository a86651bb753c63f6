"""Written text to words, each with its place in the source, its phonemes and the gap after it."""

import re
import unicodedata
from array import array
from dataclasses import dataclass

from fastspeech2.errors import InputError
from fastspeech2.text.characters import is_readable, plain
from fastspeech2.text.pronounce import pronounce_before
from fastspeech2.text.readings import SENTENCE_OPENERS, scan
from fastspeech2.text.symbols import SPACE, START

LONGEST_TEXT = 5_000_000  # characters

# What stands between two words decides their gap: the first pattern that is found there.
GAP_PATTERNS = [
    (re.compile(pattern), gap)
    for pattern, gap in [
        (r"[?‽]", "?"),
        (r"!", "!"),
        (r"…|\. ?\. ?\.", "…"),
        (r"\.(?![,;:])|。|\n[^\S\n]*\n|\u2029", "."),
        (r";", ";"),
        (r":", ":"),
        (r"[—–―]|--|\s-\s", "—"),
        (r"[,、()\[\]{}]", ","),
    ]
]


@dataclass(frozen=True)
class TextWord:
    """One written word. It may be said as several: "$38" is "thirty eight dollars"."""

    text: str
    span: tuple[int, int]
    spoken: str
    symbols: tuple[str, ...]  # for each word that is said, its phonemes and then a gap

    @property
    def gap(self) -> str:
        return self.symbols[-1]


def read(text: str) -> list[TextWord]:
    """Every word of a text. Raises InputError if some of it is not English writing."""
    if len(text) > LONGEST_TEXT:
        raise InputError(f"the text is longer than {LONGEST_TEXT:,} characters: speak it in parts")
    for character in dict.fromkeys(text):
        if not is_readable(character):
            name = unicodedata.name(character, f"U+{ord(character):04X}")
            raise InputError(f"cannot read {character!r} ({name}): only English text can be spoken")
    simple, origins = _simplify(text)
    found = list(scan(simple))
    starts = [start for (start, _), _ in found] + [len(simple)]
    written = [simple[start:end] for (start, end), _ in found] + [""]
    between = [simple[end : starts[i + 1]] for i, ((_, end), _) in enumerate(found)]
    gaps = [*map(_gap, between)]
    if gaps and gaps[-1] == SPACE:
        gaps[-1] = "."
    said = [spoken.split() for _, spoken in found]
    for i, gap in enumerate(gaps):
        previous = written[i - 1] if i and gaps[i - 1] == SPACE else ""
        if said[i] == ["a"] and (gap != SPACE or _is_letter(previous, *written[i : i + 2])):
            said[i] = ["A"]
        if re.fullmatch(r"\. ?\r?\n?", between[i]) and _is_initial(*written[i : i + 2]):
            gaps[i] = SPACE

    words = []
    for i, ((start, end), _) in enumerate(found):
        following = [*said[i][1:], said[i + 1][0] if gaps[i] == SPACE else None]
        symbols = [
            symbol
            for word, after in zip(said[i], following, strict=True)
            for symbol in (*pronounce_before(word, after), SPACE)
        ]
        # Reaching to the next character's origin keeps combining accents with their letter.
        span = origins[start], max(origins[end], origins[end - 1] + 1)
        spoken = " ".join(said[i]).lower()
        words.append(TextWord(text[slice(*span)], span, spoken, (*symbols[:-1], gaps[i])))
    return words


def symbols_of(words: list[TextWord]) -> list[str]:
    """The model's input for one utterance."""
    return [START, *(symbol for word in words for symbol in word.symbols)]


def _simplify(text: str) -> "tuple[str, array[int]]":
    """The text in plain characters, and where each of those, and the end, came from."""
    text = re.sub(r"\x1b\[[\d;]*m", lambda code: "\u200b" * len(code[0]), text)  # terminal colours
    parts = [plain(character) for character in text]
    origins = array("q", (i for i, part in enumerate([*parts, "."]) for _ in part))
    return "".join(parts), origins


def _gap(between: str) -> str:
    return next((gap for pattern, gap in GAP_PATTERNS if pattern.search(between)), SPACE)


def _is_letter(previous: str, word: str, following: str) -> bool:
    """Tells "plan A is" and "A B C" from the article."""
    in_row = following in ("b", "B") or previous[-1:].isdigit()
    return word == "A" and (in_row or (previous != "" and following.islower()))


def _is_initial(word: str, following: str) -> bool:
    """Tells "John F. Kennedy" and "U.S. Army" from "plan B. Then"."""
    is_name = following[:1].isupper() and following.rstrip(".") not in SENTENCE_OPENERS
    return is_name and bool(re.fullmatch(r"[A-HJ-Z]|[A-Z](\.[A-Z])+", word))
