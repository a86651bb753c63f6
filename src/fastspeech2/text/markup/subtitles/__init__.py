"""Subtitles. Libraries such as pysubs2 give no offsets into the file, and the words need them."""

import re
from functools import cache

from fastspeech2.errors import InputError
from fastspeech2.text.annotations import BARRIER, Edit, Markup, Style
from fastspeech2.text.markup import formats
from fastspeech2.text.markup.subtitles import blocks, substation, track, whisper
from fastspeech2.text.markup.subtitles.cue_text import SPACE, CueText
from fastspeech2.text.markup.subtitles.entry import Entry, checked


def parse(text: str) -> Markup:
    is_json = re.match(formats.WHISPER_JSON, text)
    entries, cue_text = (whisper.json_entries(text), CueText(text)) if is_json else _read(text)
    if not entries:
        raise InputError("found no subtitles: a cue begins like 00:01:02,500 --> 00:01:04,000")
    until, shown = max(checked(entry).end for entry in entries), cache(cue_text.shown)
    entries = track.without_repeats(entries, shown)
    markup, position = Markup(), 0
    for entry, cue in zip(entries, track.cues(entries, shown, until), strict=True):
        style = Style(cue=cue, character=entry.character)
        markup.styles.append((entry.lines[0].start, style))
        for line in entry.lines:
            between = BARRIER if line is entry.lines[0] else " "
            markup.edits += [Edit(position, line.start, between)]
            markup.edits += whisper.escapes(line) if is_json else ()
            cue_text.annotate(line, style, markup)
            position = line.end
    markup.edits.append(Edit(position, len(text), BARRIER))
    return markup


def _read(text: str) -> tuple[list[Entry], CueText]:
    """Find the dialect. A title or a log may come before its first cue."""
    first = re.search(
        rf"(?mi)^[ \t]*+(?:(?P<ass>{formats.SUBSTATION})"
        rf"|(?P<whisper>\[ *+\d[\d:.,s ]*+{formats.ARROW})|WEBVTT|{formats.TIME})",
        text,
    )
    if first and first["ass"]:
        return substation.entries(text), CueText(text, substation.OVERRIDES, rf"\\[Nnh]|{SPACE}")
    is_whisper = (first and first["whisper"]) or re.match(formats.WHISPER_TABLE, text)
    return (whisper.line_entries if is_whisper else blocks.entries)(text), CueText(text)
