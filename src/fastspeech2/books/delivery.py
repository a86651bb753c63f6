"""How a text's layout and its cast are spoken: as annotations beside those of its own markup."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import partial
from operator import itemgetter
from typing import Any

from fastspeech2.books import dialogue, screenplay
from fastspeech2.books.book import Chapter, Passage
from fastspeech2.books.cast import Cast
from fastspeech2.books.numbering import numbering
from fastspeech2.errors import input_log
from fastspeech2.text import Excerpt, markup
from fastspeech2.text.annotations import BARRIER, Edit, FixedReading, Markup
from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.markup import emphasis
from fastspeech2.text.markup.formats import DOCUMENTS, format_of
from fastspeech2.text.options import InputFormat
from fastspeech2.text.pauses import Break

HEADING = Break(".", 1.2, ends=True)  # before it and after it
SCENE_BREAK = Break(".", 2.0, ends=True)
LINE_BREAK = Break(",", 0.15)
OPENING_SECONDS, CLOSING_SECONDS = 1.0, 2.0  # of silence in each chapter, as ACX asks

Change = tuple[int, int, dict[str, Any]]  # a span, and fields of its style


def of_chapter(chapter: Chapter, cast: Cast | None) -> Excerpt:
    """A space goes before the text, as the place for the opening silence."""
    return Excerpt(" " + chapter.text, chapter.offset - 1, partial(_parse_chapter, chapter, cast))


def of_text(text: str, input_format: InputFormat, cast: Cast) -> Excerpt:
    def parse(tidy: str, language: FrontEnd) -> Markup:
        format = format_of(tidy, input_format)
        found = markup.parse(tidy, language, format)
        _add_cast(found, tidy, format, cast)
        return found

    return Excerpt(text, 0, parse)


def _parse_chapter(chapter: Chapter, cast: Cast | None, text: str, language: FrontEnd) -> Markup:
    found = markup.parse(text, language, chapter.input_format)
    passages = [one._replace(start=one.start + 1, end=one.end + 1) for one in chapter.passages]
    stressed: list[Change] = []
    for passage in passages:
        start, end, kind, _ = passage
        if kind == "heading":
            _add_heading(found, text, passage, language)
        elif kind == "italics" and (strength := emphasis.strength(len(text[start:end].split()))):
            stressed.append((start, end, {"emphasis": strength}))
        elif kind != "italics":
            found.breaks.append((start, SCENE_BREAK if kind == "scene break" else LINE_BREAK))
    _restyle(found, stressed)
    # The chapter's edges have their own silence.
    first, last = len(text) - len(text.lstrip()), len(text.rstrip())
    found.breaks = [one for one in found.breaks if first < one[0] < last]
    found.breaks += [(0, Break(pause=OPENING_SECONDS)), (len(text), Break(pause=CLOSING_SECONDS))]
    if cast:
        _add_cast(found, text, chapter.input_format, cast)
    return found


def _add_heading(found: Markup, text: str, heading: Passage, language: FrontEnd) -> None:
    """A Roman numeral there is a number, even "I" or "MIX"."""
    found.breaks += [(heading.start - 1, HEADING), (heading.end, HEADING)]
    number = numbering(text[heading.start : heading.end], is_sure=True)
    if number and number.kind == "roman" and (spoken := language.alias(str(number.value))):
        start, end = (heading.start + at for at in number.span)
        found.fixed = sorted([*found.fixed, FixedReading(start, end, spoken)])


def _add_cast(found: Markup, text: str, format: str, cast: Cast) -> None:
    """A speaker that SSML names stays. So does the narrator's, where the cast has no other."""
    unknown = set[str]()

    def speaker_of(name: str) -> str | None:
        if (character := cast.find(name)) is None:
            unknown.add(name)
        return cast.speaker_of(character)

    found.styles = [
        (at, style._replace(speaker=speaker_of(style.character)))
        if style.character
        else (at, style)
        for at, style in found.styles
    ]
    shown = _shown(text, found.edits)
    lines = screenplay.script_lines(shown, cast)
    found.edits += [Edit(*line.label, BARRIER) for line in lines]
    spoken = [(span, speaker_of(line.name)) for line in lines for span in line.spans]
    if format != "subtitles" and not screenplay.is_script(shown, lines):
        quotes = dialogue.quotes(_shown(shown, [Edit(*span) for span, _ in spoken]), cast)
        spoken += [(one.span, cast.speaker_of(one.character)) for one in quotes]
    changes = [
        (*span, {"speaker": name}) for span, name in sorted(spoken, key=itemgetter(0)) if name
    ]
    _restyle(found, changes, keeps_speaker=format in DOCUMENTS)
    if unknown:
        names = ", ".join(sorted(unknown))[:300]
        input_log.warning("not in the cast, so spoken as other dialogue is: %s", names)


def _shown(text: str, edits: list[Edit]) -> str:
    """The text with its markup blanked. No offset and no line break moves."""
    characters = list(text)
    for start, end, meaning in edits:
        for at in range(start, min(end, len(text))):
            characters[at] = "\n" if text[at] == "\n" else " "
        if len(meaning) == 1 and start < end and text[start] == "&":
            characters[start] = meaning
    return "".join(characters)


def _restyle(found: Markup, changes: Iterable[Change], keeps_speaker: bool = False) -> None:
    """The changes are in order, and do not overlap."""
    old, styles, done = sorted(found.styles, key=itemgetter(0)), [], 0
    for start, end, fields in changes:
        first, last = (bisect_right(old, at, key=itemgetter(0)) for at in (start, end - 1))
        inside = [(start, old[first - 1][1]), *old[first:last]]
        styles += old[done:first]
        styles += [
            (at, style if keeps_speaker and style.speaker else style._replace(**fields))
            for at, style in inside
        ]
        styles.append((end, old[last - 1][1]))
        done = last
    found.styles = styles + old[done:]
