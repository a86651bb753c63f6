"""The text of one cue: its tags, and where another person speaks."""

import re
from collections.abc import Container, Iterator
from html import unescape

from fastspeech2.text.annotations import BARRIER, Edit, Markup, Style
from fastspeech2.text.markup.markdown import entities
from fastspeech2.text.markup.subtitles.entry import Line
from fastspeech2.text.pauses import CLAUSE

NAMES = "a|b|big|c|code|del|div|em|font|i|lang|p|rb|ruby|s|small|span|strike|strong|sub|sup|u|v"
RUBY_TEXT = r"<r[tp](?:[. ][^<>]{0,200})?>(?:(?!</r[tp]>|</ruby>).)*+"  # it repeats its base
# Anything else in angle brackets is speech, unless it is closed: <laughs>, a<b and c>d.
ANGLED = (
    r"</[\w.-]*+ *+>|<\d[\d:.,]{4,12}>"
    rf"|< ?(?:{NAMES})(?: ++[\w-]++ ?=[^<>]{{0,200}})? ?/?>"
    rf"|<(?:(?:{NAMES})\.|(?:v|lang)\s)[^<>]{{0,200}}>"
)
BRACED = r"\{(?:\\[^{}]{0,500}|/?[bisu]|[cfhopsy]:[^{}]{1,60})\}"
WHISPER_MARKS = r"\[(?:BLANK_AUDIO|SPEAKER_TURN|_[A-Z]++_\d*+)\]"
SPACE = r"<br ?/?>|\[br\]|(?<!\b[A-Z]:)(?-i:\\[Nh])"
VOICE = r"<v(?:\.[^\s<>]*+)?\s(?P<voice>[^<>]{1,200})>|\[(?P<label>SPEAKER_\d++)\]:"
OPENING = r"<(?P<name>[a-z][\w-]{0,40}+)(?:[. ][^<>]{0,200})?>"
TURN = r"\s*+([-‐–—](?![-\d])|>>++|(?:&gt;){2,}+)"


class CueText:
    """Reads the cues of one file. `hidden` and `space` are patterns of its dialect's own."""

    def __init__(self, text: str, hidden: str = BRACED, space: str = SPACE):
        self._closed: Container[str] = set(re.findall(r"</([\w-]+)>", text.lower()))
        tags = "|".join([RUBY_TEXT, ANGLED, hidden, WHISPER_MARKS])
        self._tag = re.compile(f"(?i){VOICE}|(?P<space>{space})|{tags}|{OPENING}")

    def shown(self, line: Line) -> str:
        """The words of a line, without tags."""
        pieces, position = [], 0
        for tag in self._tags(line):
            pieces += [line.text[position : tag.start()], " " * bool(tag["space"])]
            position = tag.end()
        return " ".join("".join([*pieces, line.text[position:]]).split())

    def annotate(self, line: Line, style: Style, markup: Markup) -> None:
        """Add the annotations of a line. `style` is that of its cue, outside any voice."""
        at = line.start
        markup.edits += [Edit(at + a, at + b, meaning) for a, b, meaning in entities(line.text)]
        starts, position = [0], 0  # where a displayed line's text may begin
        for tag in self._tags(line):
            markup.edits.append(Edit(at + tag.start(), at + tag.end(), " " * bool(tag["space"])))
            if name := unescape(tag["voice"] or tag["label"] or "").strip():
                markup.styles.append((at + tag.start(), style._replace(character=name)))
            elif tag[0].lower() == "</v>":
                markup.styles.append((at + tag.start(), style))
            is_leading = starts[-1] == position and not line.text[position : tag.start()].strip()
            if tag["space"] or is_leading:
                starts.append(tag.end())
            position = tag.end()
        for dash in filter(None, (re.compile(TURN).match(line.text, start) for start in starts)):
            markup.edits.append(Edit(at + dash.start(1), at + dash.end(1), BARRIER))
            markup.breaks.append((at + dash.start(1), CLAUSE))

    def _tags(self, line: Line) -> Iterator[re.Match[str]]:
        for tag in self._tag.finditer(line.text):
            name = (tag["name"] or "").lower()
            is_comparison = re.fullmatch(NAMES, name)  # its proper forms have matched already
            if not name or (name in self._closed and not is_comparison):
                yield tag
