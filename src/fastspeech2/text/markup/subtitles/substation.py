"""SubStation Alpha: ASS and SSA."""

import re

from fastspeech2.errors import InputError
from fastspeech2.text.markup.formats import TIME
from fastspeech2.text.markup.subtitles.entry import Entry, Line, lines_of, report_stray, seconds

FIELDS = "layer start end style name marginl marginr marginv effect text".split()
NOT_SPEECH = ("comment", "picture", "sound", "movie", "command")
# Braces hold overrides or a comment. From \p1 until \p0, the text is a drawing's coordinates.
OVERRIDES = r"\{(?=[^{}]*?\\p[1-9])[^{}]*+\}(?:[^{]++|\{(?![^{}]*?\\p0)[^{}]*+\})*+|\{[^{}]*+\}"


def entries(text: str) -> list[Entry]:
    found, fields, is_events = [], FIELDS, True
    for line in lines_of(text):
        kind, _, values = line.text.strip().lower().partition(":")
        if re.fullmatch(r"\[[\w +]+\]", kind):
            is_events = kind == "[events]"
        elif kind == "dialogue":
            found.append(_entry(line, fields))
        elif not is_events or kind in NOT_SPEECH or kind.startswith(";"):
            pass
        elif kind == "format":
            names = [name.strip().replace("actor", "name") for name in values.split(",")]
            fields = names if {"start", "end"} <= set(names) and names[-1] == "text" else FIELDS
        else:
            report_stray(line)
    return found


def _entry(line: Line, fields: list[str]) -> Entry:
    values = line.text.partition(":")[2].split(",", len(fields) - 1)
    named = {name: value.strip() for name, value in zip(fields, values, strict=False)}
    if "text" not in named or not all(re.fullmatch(TIME, named[key]) for key in ("start", "end")):
        raise InputError(
            f"line {line.number}: a Dialogue must have the fields {', '.join(fields)}, "
            "with times like 0:01:02.50"
        )
    said = line.after(len(line.text) - len(values[-1]))
    start, end = seconds(named["start"]), seconds(named["end"])
    return Entry(line.number, start, end, [said], named.get("name") or None)
