"""Telling SSML and subtitles from prose, by how a text begins."""

import re

HEAD_CHARACTERS = 10_000  # the format is detected from these
UNCLOSED = "unclosed ssml"  # it opens <speak> and never closes it, as a reply that was cut off
DOCUMENTS = ("ssml", UNCLOSED, "subtitles")  # which can only be read whole

PROLOG = r"(?:\s*+(?><\?xml.{0,200}?>|<!--.{0,1000}?-->)){0,9}+\s*+"
SSML = re.compile(rf"(?is){PROLOG}(?:<!DOCTYPE\s+|<(?:\w+:)?)speak(?![\w-])")
SSML_END = r"(?i)</(?:\w+:)?speak\s*+>"
SPEAK_AS_WORD = r"\s*+<speak>(?: [a-z(]|[,.:;?])"  # "<speak> is the root."

# The times of subtitles, with the signs and spaces that typing and machine translation bring.
TIME = (
    r"-?(?:(?:\d{1,3}[:：] ?)?\d\d?[:：] ?\d\d?(?:[,.:;，] ?\d{1,6})?|\d\d?\.\d\d\.\d\d[,.]\d{1,3})"
    r"(?![\w:]|\.\d)"
)
ARROW = r"(?:[-–—=](?: ?[-–—]){0,3} ?(?:>++|&gt;)|[→⟶])"
DASH = r"(?:[-–—]{1,2}+|[,>]|(?<=[ \t]))"  # what else may stand between two times
SETTINGS = r"(?:[ \t]++(?i:align|line|position|region|size|vertical|[xy][12]):\S+)*"

COUNTER = r"#?\d{1,6}[.)]?(?:[ \t]*+\n\s*+|[ \t]++)"
EXACT = r"(?:\d{1,3}:)?\d\d?:\d\d?[,.]\d{1,3}"
# Timetables and logs have times of day, or whole minutes. A film's first cue is near zero.
FULL = r"-?0?(?:0[:：.] ?\d\d?[:：.] ?\d\d?[,.:;，] ?\d{1,6}|[1-3]:\d\d:\d\d[,.]\d{3})"
EARLY = rf"(?:{FULL}|\d\d?:\d\d[,.]\d{{3}})"
ROUGH = rf"(?:{EARLY}|0?0:\d\d?:\d\d?)"
WHOLE_MINUTES = r"\d+:\d+:00 *--> *\d+:\d+:00\s"
ANY_FULL = rf"{FULL}[ \t]*+(?:{ARROW}|{DASH})[ \t]*+{FULL}"
TIMING_START = r"[ \t]*+\d++:[\d:,.]++[ \t]*+--?>"
BLANK_LINE = r"[ \t]*+\n"
TITLE = r"(?:(?![.?!:]\s)[^\n]){1,100}+\n\s*+"  # a line that is no sentence
SRT = (
    rf"{COUNTER}{EXACT}[ \t]*+-->[ \t]*+\d++[:;.,]\d"
    rf"|(?:(?:{COUNTER})?(?!{WHOLE_MINUTES}){ROUGH}[ \t]*+-->[ \t]*+{ROUGH}"
    rf"|{COUNTER}{EARLY}[ \t]*+{ARROW}[ \t]*+{EARLY}"
    rf"|(?:{COUNTER})?{ANY_FULL}){SETTINGS}[ \t]*+\n\s*+(?!{FULL})\S"
    # Two cues, which a title may come before, or which may share their lines with the text.
    rf"|(?:{TITLE})?(?:{COUNTER})?{FULL} *+--> *+{FULL}(?s:.{{0,400}}?)\n\s*+"
    rf"(?:{COUNTER})?{FULL} *+--> *+{FULL}"
)

VTT_START = r"(?i:WEBVTT)(?:[ \t].{0,200}+)?(?:\n|\Z)"
VTT_BLOCKS = (
    rf"(?:{BLANK_LINE}|(?!{TIMING_START})[\w-]++ ?[:=].++(?:\n|\Z)"
    rf"|(?=(?:NOTE|STYLE|REGION)\b)(?:(?!{TIMING_START}|{BLANK_LINE}).++(?:\n|\Z))++)*+"
)
# A few other lines may come before the first cue, such as its name, but no introduction to it.
VTT_OTHER = rf"(?!{TIMING_START}).++(?!(?<=:)\n{TIMING_START}|(?<=: )\n{TIMING_START})\n"
VTT_HEADER = rf"{VTT_START}{VTT_BLOCKS}(?:{VTT_OTHER}{VTT_BLOCKS}){{0,20}}+"
VTT = rf"{VTT_HEADER}{TIMING_START}|(?=WEBVTT[ \t]*+(?:\n|\Z)){VTT_START}{VTT_BLOCKS}\s*+\Z"

SUBSTATION = (
    r"(?i:\[Script Info\]\s++(?:[;!\[]|[\w ]++:)|\[V4\+? Styles\]\s++Format:"
    r"|\[Events\]\s++Format: *+(?:Layer|Marked|Start) *+,"
    r"|(?:\[Events\]\s++)?Dialogue: *+(?:Marked=)?\d++, *+\d++:\d\d:\d\d[.:]\d)"
)
WHISPER_LOG = r"(?:Detect(?:ing|ed) language|whisper_\w++:|(?:main|system_info|output_\w++):).*+"
MILLISECONDS = r' *+"?(\d{1,9})(?:\.0++)?"? *+'
COLUMN = r'(?i:"?(?:start|end|text|id|speaker)"? *+)'
HEADER = rf'{COLUMN}(?:[\t;,] *+"?\w{{0,20}}+"? *+){{1,8}}+'
# With commas, the text must be quoted, as whisper.cpp has it. Other tables have such columns too.
WHISPER_TABLE = (
    rf"\s*+(?:{TITLE})??(?i:(?=.*?\bstart\b)(?=.*?\bend\b)(?=.*?\btext\b))(?P<header>{HEADER})"
    r'(?=\n\s*+(?:(?:.*?[\t;])? *+"?\d{1,9}(?:[, ]\d{3})*+(?:\.0++)?"? *+[\t;]'
    rf'|(?=(?:.*?,)?")(?:.*?,)?{MILLISECONDS},))'
)
WHISPER_JSON = (
    r'\s*+\{\s*+(?:"\w++":\s*+"(?:[^"\\]|\\.)*+",\s*+){0,3}"segments":\s*+\[\s*+\{'
    r'(?=[^{}]*?"start":)(?=[^{}]*?"text":)'
)
WHISPER = (
    rf"(?:{WHISPER_LOG}\s++)*+\[ *+(?:{EARLY} *+{ARROW} *+{EXACT}"
    r"|\d++\.\d\d++s *+-> *+\d++\.\d\d++s) *+\]"
)
SUBTITLES = rf"\s*+(?:{VTT}|{SRT}|{SUBSTATION}|{WHISPER})|{WHISPER_TABLE}"
# All subtitles have one of these signs, so that prose is spared the compiling of their patterns.
MAY_BE_SUBTITLES = re.compile(
    r"(?i)\d[:：.] ?\d\d?[,.:;，] ?\d|\ds ?->"
    r'|[\t;,] *+"?(?:start|end|text)"? *+[\t;,\n]'
    r"|\A\s*+(?:webvtt|\[(?:script|v4|events))"
)

UNDECIDED = (
    rf"(?s:{PROLOG}(?:<[?!].{{0,1004}}+|<\S*+)?\Z)"
    rf"|\s*+(?:{VTT_HEADER}.{{0,200}}+|(?:{WHISPER_LOG}\s*+)++(?:\[.{{0,40}}+)?"
    rf"|(?:{TITLE})?(?:[-\d\s:：,，.;#)–—=>→⟶&]*+"
    rf"|(?:{COUNTER})?(?:{ROUGH}|{EXACT})[ \t]*+(?:{ARROW}|{DASH})[ \t]*+\d(?s:.{{0,600}}+))"
    r"|\[(?:[\d ].{0,40}+|(?i:Script|V4|Events)(?s:.{0,100}+))|(?i:Dialogue:).{0,30}+"
    rf"|(?:{TITLE})?(?:{COLUMN}|{HEADER}(?:\n\s*+.{{0,1000}}+)?))\Z"
)
OPENS_JSON = r'\s*+\{\s*+(?:"(?:text|segments|language|task)"|"?\w*+\Z)'


def tidy(text: str) -> str:
    """Unify the line breaks and blank any byte-order mark, without moving any offset."""
    if text.isprintable():
        return text
    return re.sub(r"[\r\v\f\x85\u2028]", "\n", re.sub(r"\r(?=\r?\n)|\A\ufeff", " ", text))


def format_of(text: str, given: str) -> str:
    """Detect a text's format. It stays "auto" for prose, which may have some Markdown."""
    if given != "auto":
        return given
    head = tidy(text[:HEAD_CHARACTERS])
    if SSML.match(head):
        return _ssml_format(tidy(text))
    if head.lstrip().startswith("{") and re.match(WHISPER_JSON, tidy(text)):
        return "subtitles"
    return "subtitles" if MAY_BE_SUBTITLES.search(head) and re.match(SUBTITLES, head) else given


def may_be_document(beginning: str, given: str) -> bool:
    """Whether a text that begins so is SSML or subtitles, or could still turn out to be."""
    if given != "auto":
        return given in DOCUMENTS
    head = tidy(beginning[:HEAD_CHARACTERS])
    if SSML.match(head) or re.match(OPENS_JSON, head):
        return True
    is_undecided = len(beginning) < HEAD_CHARACTERS and re.match(UNDECIDED, head)
    return bool(is_undecided) or format_of(beginning, given) in DOCUMENTS


def _ssml_format(text: str) -> str:
    """The format of a text that begins with <speak>. It may be prose that tells of that tag."""
    if re.search(rf"{SSML_END}\s*+\Z", text):
        return "ssml"
    has_tags = re.search(r"(?i)/>|</(?!speak)", text) and "`" not in text
    if re.match(SPEAK_AS_WORD, text) and not has_tags:
        return "auto"
    return "ssml" if re.search(SSML_END, text) else UNCLOSED
