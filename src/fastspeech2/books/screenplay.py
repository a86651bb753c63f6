"""The lines of a script, each of which begins with its character's name."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from fastspeech2.books.book import Span
from fastspeech2.books.cast import Cast

# "ANNA:", "Anna (aside):", "ANNA." or "ANNA" on a line of its own.
LABEL = re.compile(
    r"(?m)^[^\S\n]*+(?P<name>[^\W\d_][\w'’-]*+(?:\.? [^\W\d_][\w'’-]*+){0,3}?(?: \d)?)"
    r" *+(?P<aside>[(\[][^()\[\]\n]{1,80}[)\]])? *+(?P<sign>:(?=\s)|\.(?=\s)|$)"
)
DIRECTION = re.compile(r"\[[^\[\]]*+\]|\([^()]*+\)")


class ScriptLine(NamedTuple):
    label: Span
    name: str
    spans: list[Span]  # what is said, without the stage directions


def script_lines(text: str, cast: Cast) -> list[ScriptLine]:
    """A speech runs to the next label or blank line. Only a colon shows an unlisted name."""
    found = [*LABEL.finditer(text)]
    counts = Counter(label["name"] for label in found if label["sign"] == ":")
    listed = {name for name in {label["name"] for label in found} if cast.find(name)}
    is_cast_script = not listed.isdisjoint(counts)

    def is_label(label: re.Match[str]) -> bool:
        name = label["name"]
        if label["sign"] != ":":
            return name.isupper() and len(name) > 1 and name in listed and _begins_paragraph(label)
        is_capitalised = all(word[0].isupper() or word.isdecimal() for word in name.split())
        if name in listed:
            return name.isupper() or (is_capitalised and _begins_speech(label))
        is_usual = name.isupper() or counts[name] > 1
        return is_capitalised and (
            is_cast_script and is_usual or name.isupper() and counts[name] > 1
        )

    labels = [*filter(is_label, found)]
    ends = [*(label.start() for label in labels[1:]), len(text)]
    lines = [_line(text, label, end) for label, end in zip(labels, ends, strict=False)]
    return [line for line in lines if line.spans]


def is_script(text: str, lines: list[ScriptLine]) -> bool:
    """Whether much of a text is such lines. Its other quotation marks then show no speech."""
    spoken = sum(end - start for line in lines for start, end in line.spans)
    return 2 * spoken > len(text.strip())


def _begins_paragraph(label: re.Match[str]) -> bool:
    before = label.string[max(label.start() - 200, 0) : label.start()]
    return not before.strip() or bool(re.search(r"\n[^\S\n]*+\n\Z", before))


def _begins_speech(label: re.Match[str]) -> bool:
    """Unlike a wrapped line of prose, as in "she said to / Anna: ..."."""
    return not re.search(r"[a-z,] ?\n\Z", label.string[max(label.start() - 3, 0) : label.start()])


def _line(text: str, label: re.Match[str], end: int) -> ScriptLine:
    speech = re.compile(r"[^\S\n]*+\n?[^\S\n]*+(\S.*+(?:\n[^\S\n]*+\S.*+)*+)").match(
        text, label.end(), end
    )
    spans = [*_without_directions(text, Span(*speech.span(1)))] if speech else []
    name_end = label.end("name") if label["aside"] else label.end()
    return ScriptLine(Span(label.start("name"), name_end), label["name"], spans)


def _without_directions(text: str, speech: Span) -> Iterator[Span]:
    """Round brackets hold a direction only at the start of a speech or a line."""
    position = speech.start
    for found in DIRECTION.finditer(text, *speech):
        before = text[max(found.start() - 40, speech.start) : found.start()].rstrip(" ")
        if found[0][0] == "[" or before[-1:] in ("", "\n"):
            yield from [Span(position, found.start())] * (position < found.start())
            position = found.end()
    yield from [Span(position, speech.end)] * (position < speech.end)
