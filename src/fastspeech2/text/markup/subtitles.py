"""SRT and WebVTT. Subtitle libraries give no offsets into the file, and the words need them."""

import re

from fastspeech2.errors import InputError, input_log
from fastspeech2.text.annotations import BARRIER, Cue, Edit, Markup, Style
from fastspeech2.text.markup.formats import SETTINGS
from fastspeech2.text.markup.markdown import entities
from fastspeech2.text.markup.tags import BLOCK_TAGS, INLINE_TAGS
from fastspeech2.text.pauses import CLAUSE

MAX_CUE_END_SECONDS = 24 * 3600
TIME = r"(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})(?:[,.:](\d{1,3}))?(?![\d:,.])"
TIMING = rf"[ \t]*+{TIME}[ \t]*+--?>[ \t]*+{TIME}"
# Anything else in angle brackets is speech: <laughs>, a<b and c>d.
TAG = (
    rf"(?i:</?(?:{INLINE_TAGS}|{BLOCK_TAGS}|c|v|font|lang|ruby|r[tp])(?:\.[\w.-]{{1,200}})?"
    r"(?: ++[\w-]++ ?=[^<>\n]{0,200})? ?/?>|<(?:v|lang)[ .][^<>\n]{0,200}>)"
    r"|<[\d:.]{5,12}>|\{\\[^{}\n]{0,200}\}"
)


def parse(text: str) -> Markup:
    markup = Markup(edits=[*entities(text), *(Edit(*m.span()) for m in re.finditer(TAG, text))])
    # A cue may end in mid-sentence, so its blank line is no paragraph.
    markup.edits += [Edit(*m.span(), " ") for m in re.finditer(r"\n|\\N|(?i:<br ?/?>)", text)]
    lines = [line for line in re.finditer(r".+", text) if line[0].strip()]
    numbers = _line_numbers(text, [line.start() for line in lines])
    first = next((i for i, line in enumerate(lines) if _is_timing(line[0])), None)
    if first is None:
        raise InputError("found no subtitles: a cue begins like 00:01:02,500 --> 00:01:04,000")
    has_counters = first > 0 and lines[first - 1][0].strip().isdecimal()
    is_vtt = lines[0][0].lstrip().startswith("WEBVTT")
    is_rolling = is_vtt and "><c>" in text  # YouTube shows each line again above the next
    cue, is_note, said, until = None, False, "", _track_end(text)
    for i, line in enumerate(lines):
        is_first = i == 0 or numbers[i] > numbers[i - 1] + 1  # of its block
        before_timing = i + 1 < len(lines) and _is_timing(lines[i + 1][0])
        # A number may also be the last line of the cue before.
        signs = [is_first, before_timing and numbers[i + 1] == numbers[i] + 1]
        is_counter = before_timing and line[0].strip().isdecimal() and sum(signs) + has_counters > 1
        is_name = is_vtt and all(signs)
        end = line.end()
        if _is_timing(line[0]):
            cue, size = _cue(line[0], f"line {numbers[i]}", until)
            markup.styles.append((line.start(), Style(cue=cue)))
            is_note, end = False, line.start() + size
        elif is_vtt and is_first and re.match(r" ?(?:WEBVTT|NOTE|STYLE|REGION)\b", line[0]):
            is_note = True
        elif is_note or is_name or is_counter:
            pass
        elif cue is None:
            input_log.warning("line %d is in no cue, and is not spoken", numbers[i])
        elif (words := re.sub(TAG, "", line[0]).strip()) != said or not is_rolling:
            _speech(line, markup)
            said = words
            continue
        markup.edits.append(Edit(line.start(), end, BARRIER))
    return markup


def _track_end(text: str) -> float:
    timings = re.finditer(f"(?m)^{TIMING}", text)
    return max((_times(match)[1] for match in timings if _is_timing(match[0])), default=0)


def _line_numbers(text: str, starts: list[int]) -> list[int]:
    numbers = [1]
    for before, start in zip([0, *starts], starts, strict=False):
        numbers.append(numbers[-1] + text.count("\n", before, start))
    return numbers[1:]


def _is_timing(line: str) -> bool:
    """With a short arrow, "9:00 -> 10:00" and "3.5 -> 4" are what somebody says."""
    return bool(re.match(r"\s*+\d++[:;.,]\d(?:[^\s>-]*+\s*+-|\d*+[:;.,][^\s>-]++\s*+)->", line))


def _cue(line: str, where: str, until: float) -> tuple[Cue, int]:
    """Parse a timing line. Return the cue, and the length of its times and settings."""
    if not (match := re.match(TIMING + SETTINGS, line)):
        raise InputError(f"{where}: times must look like 00:01:02,500 --> 00:01:04,000")
    start, end = _times(match)
    if not start <= end <= MAX_CUE_END_SECONDS:
        raise InputError(f"{where}: a cue must end after it starts, and within 24 hours")
    return Cue(where, start, end, until), match.end()


def _times(timing: re.Match[str]) -> list[float]:
    return [
        int(h or 0) * 3600 + int(m) * 60 + float(f"{s}.{fraction or 0}")
        for h, m, s, fraction in (timing.groups()[:4], timing.groups()[4:])
    ]


def _speech(line: re.Match[str], markup: Markup) -> None:
    if dash := re.match(r"\s*(?:<[^<>]*>)?([-–—]|>>)(?!\d)", line[0]):  # another person's turn
        markup.edits.append(Edit(line.start() + dash.start(1), line.start() + dash.end(1), BARRIER))
        markup.breaks.append((line.start(), CLAUSE))
    for voice in re.finditer(r"<v(?:\.[\w.]+)? ([^<>]+)>", line[0]):
        name = voice[1].strip()
        style = markup.styles[-1][1]._replace(speaker=name, character=name)
        markup.styles.append((line.start() + voice.start(), style))
