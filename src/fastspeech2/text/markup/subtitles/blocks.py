"""SRT, WebVTT and SBV, in which a cue is a line of times and then its lines of text."""

import re

from fastspeech2.errors import InputError, input_log
from fastspeech2.text.markup.formats import ARROW, DASH, SETTINGS, TIME
from fastspeech2.text.markup.subtitles.entry import Entry, Line, lines_of, report_stray, seconds

START = r"[\s\ufeff]*+(?:\d{1,6}[ \t]++(?=\d++:))?"  # a counter may share the line
TIMING = re.compile(rf"{START}({TIME})[ \t]*+({ARROW}|{DASH})[ \t]*+({TIME})(?!,\d)")
FRACTION = r"\d[:：] ?\d\d?[,.，] ?\d"
# These are meant as times, even if they are mistyped. "9:00 -> 10:00" is what somebody says.
MEANT_AS_TIMING = re.compile(
    r"\s*+\d++[:;.,]\d(?:[^\s>-]*+\s*+-|\d*+[:;.,][^\s>-]++\s*+)->"
    r"|\s*+\S{0,16}\s*+-->\s*+\d++:\d++:\d"
    r"|(?=.{0,30}?:\d\d[,.]\d{3})\s*+\w++:\w++:[\w.,]{1,9}(?:[ ,>-]++\w++:\w++:[\w.,]++)?\s*+$"
)
VTT_BLOCK = re.compile(r"[\s\ufeff]*+(?:(?:WEBVTT|NOTE)(?:\s|$)|(?:STYLE|REGION)\s*+$)")
COUNTER = re.compile(r"[\s\ufeff]*+(#?)(\d{1,9})([.)]?)\s*+")


def entries(text: str) -> list[Entry]:
    lines = list(lines_of(text))
    is_vtt = bool(lines) and lines[0].text.lstrip().upper().startswith("WEBVTT")
    found: list[Entry] = []
    is_note, counter = is_vtt, 0
    for i, line in enumerate(lines):
        is_first = _is_first(lines, i)
        if _is_timing(lines, i) and ("-->" in line.text or not is_note):
            # WebVTT's settings are open-ended. Where no text follows, it may share this line.
            found.append(_entry(line, ".*" if is_vtt and not _is_first(lines, i + 1) else SETTINGS))
            is_note = False
        elif number := _counter(lines, i, counter):
            is_note, counter = False, number
        elif is_vtt and is_first and VTT_BLOCK.match(line.text):
            is_note = True
        elif is_vtt and is_first and _is_timing(lines, i + 1) and not _is_first(lines, i + 1):
            is_note = False  # the cue's name
        elif is_note and not (is_first and found):
            pass
        elif found:
            found[-1].lines.append(line)
            is_note = False
        else:
            report_stray(line)
    return found


def _entry(line: Line, settings: str) -> Entry:
    if not (times := TIMING.match(line.text)):
        raise InputError(f"line {line.number}: times must look like 00:01:02,500 --> 00:01:04,000")
    rest = line.after(times.end())
    rest = rest.after(len(rest.text) - len(re.sub(f"^{settings}", "", rest.text)))
    return Entry(
        line.number, seconds(times[1]), seconds(times[3]), [rest] * bool(rest.text.strip())
    )


def _is_first(lines: list[Line], i: int) -> bool:
    """Whether a line begins a block."""
    return i in (0, len(lines)) or lines[i].number > lines[i - 1].number + 1


def _is_timing(lines: list[Line], i: int) -> bool:
    if i == len(lines):
        return False
    text = lines[i].text
    if MEANT_AS_TIMING.match(text):
        return True
    if not (times := TIMING.match(text)):
        return False
    # Without a proper arrow, the times must be exact, or stand alone where a cue begins.
    is_exact = all(re.search(FRACTION, times[n]) and times[n].count(":") > 1 for n in (1, 3))
    is_alone = re.fullmatch(rf"{SETTINGS}\s*+", text[times.end() :])
    is_placed = _is_first(lines, i) or COUNTER.fullmatch(lines[i - 1].text)
    is_rough = len(re.findall(r"\d+", times[1])) < 3 and times[2] != "-->"
    return is_exact or bool(is_alone and is_placed and not is_rough)


def _counter(lines: list[Line], i: int, last: int) -> int:
    """The number after which counting goes on, if the line is a cue's counter, and else 0.

    A number alone may also be what is said. `last` is what this gave for the cue before.
    """
    if not (match := COUNTER.fullmatch(lines[i].text)):
        return 0
    number = int(match[2]) + 1
    is_next, is_first = number == last + 1, _is_first(lines, i)
    is_attached = not _is_first(lines, i + 1)
    is_only_text = i > 0 and _is_timing(lines, i - 1)
    if not _is_timing(lines, i + 1):
        if not (last and is_next and is_first and not is_only_text):
            return 0
        if is_attached:
            input_log.warning(
                "the cue at line %d has no times, so it is spoken with the cue before",
                lines[i].number,
            )
        elif i + 1 == len(lines):  # the file was cut short
            report_stray(lines[i])
        return number * (is_attached or i + 1 == len(lines))
    if is_first and (is_attached or i == 0):
        return number
    is_bare = not (match[1] or match[3])
    is_likely = is_next or (is_bare and not is_only_text)
    return number * (bool(last) and is_likely and (is_first or is_attached))
