"""Telling SSML and subtitles from prose, by how a text begins."""

import re

HEAD_CHARACTERS = 10_000  # the format is detected from these
DOCUMENTS = ("ssml", "subtitles")  # which can only be read whole

SSML = re.compile(
    r"(?is)\s*+(?:<!--.*?-->\s*+)?(?:<\?xml|<!DOCTYPE\s+speak|<(?:\w+:)?speak(?![\w-]))"
)
COUNTER = r"\d{1,6}[ \t]*+\n\s*+"
EXACT = r"(?:\d{1,3}:)?\d\d?:\d\d?[,.]\d{1,3}"
# Timetables and logs have times of day. A film's first cue is near zero.
EARLY = r"(?:0?0:\d\d?:\d\d?(?:[,.:]\d{1,3})?|(?:0?[1-3]:)?\d\d?:\d\d[,.]\d{3})"
SETTINGS = r"(?:[ \t]++(?i:align|line|position|region|size|vertical|[xy][12]):\S+)*"
SUBTITLES = re.compile(
    rf"\s*+(?:WEBVTT(?:\s*+\Z|(?:[ \t].*+)?\n(?:.*+\n)*?[ \t]*+\d++:[\d:,.]++[ \t]*+--?>)"
    rf"|{COUNTER}{EXACT}[ \t]*+-->"
    rf"|(?:{COUNTER}{EARLY}[ \t]*+--?>|{EARLY}[ \t]*+-->)[ \t]*+{EARLY}{SETTINGS}[ \t]*+\n\s*+\S)"
)
UNDECIDED = re.compile(
    rf"\s*+(?:WEBVTT|<!--(?s:(?!.*-->\s*+\S+\s))|(?:{COUNTER})?\d++:[\d\s:,.>-]*+{SETTINGS}\s*+\Z)"
)


def tidy(text: str) -> str:
    """Unify the line breaks and blank any byte-order mark, without moving any offset."""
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
