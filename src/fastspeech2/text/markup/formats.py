"""Telling SSML and subtitles from prose, by how a text begins."""

import re

HEAD_CHARACTERS = 10_000  # the format is detected from these
DOCUMENTS = ("ssml", "subtitles")  # which can only be read whole

PROLOG = r"(?:\s*+(?><\?xml.{0,200}?>|<!--.{0,1000}?-->)){0,9}+\s*+"
SSML = re.compile(rf"(?is){PROLOG}(?:<!DOCTYPE\s+|<(?:\w+:)?)speak(?![\w-])")
COUNTER = r"\d{1,6}[ \t]*+\n\s*+"
EXACT = r"(?:\d{1,3}:)?\d\d?:\d\d?[,.]\d{1,3}"
# Timetables and logs have times of day, or whole minutes. A film's first cue is near zero.
EARLY = r"(?:0?0:\d\d?:\d\d?[,.:]\d{1,3}|(?:0?[1-3]:)?\d\d?:\d\d[,.]\d{3})"
ROUGH = rf"(?:{EARLY}|0?0:\d\d?:\d\d?)"
WHOLE_MINUTES = r"\d+:\d+:00 *--> *\d+:\d+:00\s"
SETTINGS = r"(?:[ \t]++(?i:align|line|position|region|size|vertical|[xy][12]):\S+)*"
TIMING_START = r"[ \t]*+\d++:[\d:,.]++[ \t]*+--?>"
BLANK_LINE = r"[ \t]*+\n"
# All that comes before a first cue: a title that is no sentence, header lines, and other blocks.
VTT_HEADER = (
    r"WEBVTT(?! [a-z].{0,200}?[.?!:]\s)(?:[ \t].{0,200}+)?\n"
    rf"(?:(?!{TIMING_START})(?:[\w-]++ ?[:=]|[ \t]*+[^\w\s]).*+\n)*+"
    rf"(?:{BLANK_LINE}|(?=(?:NOTE|STYLE|REGION)\b)"
    rf"(?:(?!{TIMING_START}|{BLANK_LINE}).++(?:\n|\Z))++)*+"
)
CUE_NAME = r"(?:.{1,200}+(?<![.?!:])(?<![.?!:] )\n\s*+)?"
SUBTITLES = re.compile(
    rf"\s*+(?:WEBVTT\s*+\Z|{VTT_HEADER}{CUE_NAME}{TIMING_START}"
    rf"|{COUNTER}{EXACT}[ \t]*+-->[ \t]*+\d++[:;.,]\d"
    rf"|(?:{COUNTER}(?!{WHOLE_MINUTES}){ROUGH}[ \t]*+-->[ \t]*+{ROUGH}"
    rf"|(?:{COUNTER}{EARLY}[ \t]*+--?>|{EARLY}[ \t]*+-->)[ \t]*+{EARLY}){SETTINGS}[ \t]*+\n\s*+\S)"
)
UNDECIDED = re.compile(
    rf"(?s:{PROLOG}(?:<[?!].{{0,1004}}+|<\S*+)?\Z)"
    rf"|\s*+(?:WEBVTT(?! [a-z].*[.?!:]\s).{{0,201}}+|{VTT_HEADER}{CUE_NAME}.{{0,200}}+"
    rf"|(?:{COUNTER})?\d++:[\d\s:,.>-]*+{SETTINGS}\s*+)\Z"
)


def tidy(text: str) -> str:
    """Unify the line breaks and blank any byte-order mark, without moving any offset."""
    if text.isprintable():
        return text
    return re.sub(r"[\r\v\f\x85\u2028]", "\n", re.sub(r"\r(?=\n)|\A\ufeff", " ", text))


def format_of(text: str, given: str) -> str:
    """Detect a text's format. It stays "auto" for prose, which may have some Markdown."""
    if given != "auto":
        return given
    head = tidy(text[:HEAD_CHARACTERS])
    return "ssml" if SSML.match(head) else "subtitles" if SUBTITLES.match(head) else given


def may_be_document(beginning: str, given: str) -> bool:
    """Whether a text that begins so is SSML or subtitles, or could still turn out to be."""
    if given == "auto" and len(beginning) < HEAD_CHARACTERS and UNDECIDED.match(tidy(beginning)):
        return True
    return format_of(beginning, given) in DOCUMENTS
