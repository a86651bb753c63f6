"""The transcripts of Whisper and its ports: lines with times in brackets, TSV, CSV and JSON."""

import json
import re
from collections.abc import Iterator

from fastspeech2.errors import InputError
from fastspeech2.text.annotations import Edit
from fastspeech2.text.markup.formats import ARROW, MILLISECONDS, TIME, WHISPER_LOG, WHISPER_TABLE
from fastspeech2.text.markup.subtitles.entry import Entry, Line, lines_of, report_stray, seconds

SECONDS = r"\d{1,6}(?:\.\d++)?"
BRACKETS = re.compile(rf"\s*+\[ *+({TIME}|{SECONDS})s? *+{ARROW} *+({TIME}|{SECONDS})s? *+\]")
TEXT_CELL = r'(?:"(?P<quoted>.*)"\s*|(?P<text>.*))'
STRING = r'"((?:[^"\\]|\\.)*+)"'
# An object's members, as far as its first inner object. A segment has its words' objects last.
OBJECT = re.compile(rf'\{{(?:[^{{}}"]++|{STRING})*+')
MEMBER = re.compile(rf"{STRING}(?:\s*+:\s*+(?:{STRING}|({SECONDS})))?")
ESCAPE = r'(?:\\u[\da-fA-F]{4}){1,2}+(?<=\\u[dD][c-fC-F]..)|\\u[\da-fA-F]{4}|\\["\\/bfnrt]'


def line_entries(text: str) -> list[Entry]:
    found: list[Entry] = []
    table = re.match(WHISPER_TABLE, text)
    row = table and _row(table["header"])
    for line in lines_of(text):
        if table and line.start < table.end():
            if table["header"] not in line.text:
                report_stray(line)
        elif row and (cells := row.fullmatch(line.text)):
            start, end = (int(cells[name]) / 1000 for name in ("start", "end"))
            cell = "quoted" if cells["quoted"] is not None else "text"
            said = Line(line.number, line.start + max(cells.start(cell), 0), cells[cell] or "")
            found.append(Entry(line.number, start, end, [said]))
        elif not table and (times := BRACKETS.match(line.text)):
            start, end = map(_seconds, times.groups())
            found.append(Entry(line.number, start, end, [line.after(times.end())]))
        elif re.match(rf"\s*+\[\d[^\]]{{0,20}}?{ARROW}", line.text):
            raise InputError(f"line {line.number}: times must look like [01:02.500 --> 01:04.000]")
        elif table and re.match(r"[^\t]*+\t[^\t]*+\t|[^,;]{0,20}[,;]\d*+[,;]", line.text):
            raise InputError(f"line {line.number}: times must be milliseconds, such as 62500")
        elif re.match(WHISPER_LOG, line.text.lstrip()):
            pass
        elif found:
            found[-1].lines.append(line)
        else:
            report_stray(line)
    return found


def _row(header: str) -> re.Pattern[str]:
    """The pattern of a row that has these columns. Its last cell may be left out if it is text."""
    times = {name: MILLISECONDS.replace("(", f"(?P<{name}>", 1) for name in ("start", "end")}
    cells = times | {"text": TEXT_CELL}
    mark = next(mark for mark in "\t;," if mark in header)
    names = (name.strip('" ') for name in re.split("[\t;,]", header.lower()))
    *first, last = (cells.pop(name, f"[^{mark}]*") for name in names)
    return re.compile(mark.join(first) + f"(?:{mark}{last})" + "?" * (last == TEXT_CELL))


def json_entries(text: str) -> list[Entry]:
    """The json module gives no offsets, so it only checks the text."""
    try:
        json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the transcript is not JSON: {error}") from error
    found, number, position = [], 1, 0
    for members in OBJECT.finditer(text):
        named = {one[1]: one for one in MEMBER.finditer(text, *members.span())}
        start, end, said = (named.get(key) for key in ("start", "end", "text"))
        if start and end and said and start[3] and end[3] and said[2]:
            number, position = number + text.count("\n", position, said.start()), said.start()
            line = Line(number, said.start(2), said[2])
            found.append(Entry(number, float(start[3]), float(end[3]), [line]))
    return found


def escapes(line: Line) -> Iterator[Edit]:
    """What the escapes in a JSON string stand for."""
    for match in re.finditer(ESCAPE, line.text):
        meaning = json.loads(f'"{match[0]}"').replace("\n", " ")
        yield Edit(line.start + match.start(), line.start + match.end(), meaning)


def _seconds(time: str) -> float:
    return float(time) if re.fullmatch(SECONDS, time) else seconds(time)
