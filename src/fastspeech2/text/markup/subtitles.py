"""SRT and WebVTT. Subtitle libraries give no offsets into the file, and the words need them."""

import logging
import re

from fastspeech2.errors import InputError
from fastspeech2.text.markup.markdown import entities
from fastspeech2.text.markup.notes import CLAUSE, WALL, Cue, Edit, Markup, Style

log = logging.getLogger(__name__)

LATEST = 24 * 3600  # seconds
TIME = r"(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})(?:[,.:](\d{1,3}))?(?![\d:,.])"
TIMING = re.compile(rf"[ \t]*{TIME}[ \t]*--?>[ \t]*{TIME}")
TAG = r"</?[A-Za-z][^<>\n]{0,200}>|<[\d:.]{5,12}>|\{\\[^{}\n]{0,200}\}"


def parse(text: str) -> Markup:
    markup = Markup(edits=[*entities(text), *(Edit(*m.span()) for m in re.finditer(TAG, text))])
    lines = [line for line in re.finditer(r".+", text) if line[0].strip()]
    is_vtt = lines[0][0].lstrip().startswith("WEBVTT")
    is_speech = False
    numbers = _line_numbers(text, [line.start() for line in lines])
    for i, line in enumerate(lines):
        is_first = i == 0 or numbers[i] > numbers[i - 1] + 1  # of its block
        names_cue = i + 1 < len(lines) and _is_timing(lines[i + 1][0])
        if _is_timing(line[0]):
            cue = _cue(line[0], f"line {numbers[i]}")
            markup.styles.append((line.start(), Style(cue=cue)))
            is_speech = True
        elif is_vtt and is_first and re.match(r" ?(?:WEBVTT|NOTE|STYLE|REGION)\b", line[0]):
            is_speech = False
        elif names_cue and (line[0].strip().isdecimal() or (is_vtt and is_first)):
            pass
        elif is_speech:
            _speech(line, markup)
            continue
        elif not is_vtt:
            log.warning("line %d is in no cue, and is not spoken", numbers[i])
        markup.edits.append(Edit(*line.span(), WALL))
    # A cue may end in mid-sentence, so its blank line is no paragraph.
    markup.edits += [Edit(*m.span(), " ") for m in re.finditer("\n", text)]
    return markup


def _line_numbers(text: str, starts: list[int]) -> list[int]:
    numbers = [1]
    for before, start in zip([0, *starts], starts, strict=False):
        numbers.append(numbers[-1] + text.count("\n", before, start))
    return numbers[1:]


def _is_timing(line: str) -> bool:
    return bool(re.match(r"\s*+\d++:[^\s>-]*+\s*+--?>", line))


def _cue(line: str, where: str) -> Cue:
    if not (match := TIMING.match(line)):
        raise InputError(f"{where}: times must look like 00:01:02,500 --> 00:01:04,000")
    start, end = (
        int(h or 0) * 3600 + int(m) * 60 + float(f"{s}.{fraction or 0}")
        for h, m, s, fraction in (match.groups()[:4], match.groups()[4:])
    )
    if not start <= end <= LATEST:
        raise InputError(f"{where}: a cue must end after it starts, and within 24 hours")
    return Cue(where, start, end)


def _speech(line: re.Match[str], markup: Markup) -> None:
    if dash := re.match(r"\s*(?:<[^<>]*>)?([-–—]|>>)(?!\d)", line[0]):  # another person's turn
        markup.edits.append(Edit(line.start() + dash.start(1), line.start() + dash.end(1), WALL))
        markup.breaks.append((line.start(), CLAUSE))
    for voice in re.finditer(r"<v(?:\.[\w.]+)? ([^<>]+)>", line[0]):
        style = markup.styles[-1][1]._replace(speaker=voice[1].strip())
        markup.styles.append((line.start() + voice.start(), style))
