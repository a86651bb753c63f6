"""Plain text and Markdown. Parsers give no offsets within a line, so patterns find the syntax.

No pattern spans more than REACH characters of words, so that a stream can forget older text.
"""

import html
import re
from collections.abc import Iterator

from fastspeech2.errors import InputError
from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.lexicon import look_up
from fastspeech2.text.markup import code, links
from fastspeech2.text.markup.notes import (
    HEADING,
    ITEM,
    PARAGRAPH,
    WALL,
    Break,
    Edit,
    Markup,
)

REACH = 1000  # characters

INDENT = r"(?m)^[ \t>]{0,40}+"
BULLET = r"[-*+•◦▪▫‣●○■□–✓✔➤►]"
NUMBERED = r"(?:\d{1,2}(?=[.)] )|[a-z](?=\) ))"
TITLE = r"[A-Z\d][\w'’]*+"
INLINE_TAGS = "a|b|code|del|em|i|img|kbd|mark|s|small|span|strong|sub|u"
BLOCK_TAGS = "blockquote|br|details|div|h[1-6]|hr|li|ol|p|pre|summary|table|td|th|tr|ul"
ATTRIBUTES = r"""(?: [\w-]{1,30}=(?:"[^"<>]{0,500}"|'[^'<>]{0,500}')){0,9} ?/?"""
SSML_TAGS = r"break|prosody|emphasis|say-as|phoneme|voice|bookmark|lang|audio|\w+:[\w-]+"

# A sign without which the pattern cannot match, the pattern, what its group or else its whole
# match stands for, and the break that lies there.
SYNTAX: list[tuple[str, str, str, Break | None]] = [
    ("\x1b", r"\x1b\[[\d;]{0,40}m", "", None),  # terminal colours
    (">", r"(?m)^ {0,3}(?:> ?){1,9}", "", None),
    ("#", INDENT + r"#{1,6}[ \t]", WALL, PARAGRAPH),
    ("#", INDENT + r"#{1,6}[ \t].{1,500}?((?: #{1,6})? ?\n)", WALL, HEADING),
    ("\n", INDENT + r"(?>(?:[-=*_~+|:][ \t]{0,40}+){3,})$", WALL, ITEM),  # rules and underlines
    ("\n", r"(?m)\S[ \t]{0,40}+(\n)(?=(?:-{3,}+|={3,}+) *+$)", WALL, HEADING),
    ("\n", INDENT + r"(?:```|~~~)[\w+#-]{0,20} *+$", WALL, PARAGRAPH),
    (" ", INDENT + rf"({BULLET}[ \t])", WALL, ITEM),
    (" ", INDENT + rf"{BULLET} (\[[ xX]\] )", "", None),
    ("\n", rf"(\n)[ \t>]{{0,40}}+{NUMBERED}", WALL, ITEM),
    (" ", INDENT + rf"{NUMBERED}([.)])", ":", None),
    # An unindented capital begins something new, after a list or a line like "Chapter One".
    ("\n", INDENT + rf"(?:{BULLET}|{NUMBERED}.) .{{1,500}}+(\n)(?=[A-Z])", WALL, ITEM),
    (
        "\n",
        rf"(?m)^(?=.{{1,30}}$)(?:{TITLE} (?:[a-z]{{1,3}} ){{0,2}})*{TITLE} ?(\n)(?=[A-Z])",
        WALL,
        ITEM,
    ),
    # Nobody wraps prose at this width, so the line is a paragraph.
    ("\n", r"\n(?<=.{150}\n)(?:(?<=[.?!\"”]\n)|(?<=[.?!\"”] \n))", "\n", PARAGRAPH),
    ("|", r"\| *+(\n)", WALL, ITEM),
    ("<", r"<!--[^<>\n]{0,500}?-->", "", None),
    ("<", r"(?i)(?:(?<=\d)|(?<=\b\w))<sup>(?=[-−]?\d)", "^", None),
    ("<", r"(?i)(?<=[^\W\d]{2})<sup>", " ", None),
    ("<", r"(?i)(?<=\d)<sup>(?=[a-z])|(?<!\w)<sup>|</sup>", "", None),
    ("<", rf"(?i)</?(?:{INLINE_TAGS}){ATTRIBUTES}>", "", None),
    ("<", rf"(?i)</?(?:{BLOCK_TAGS}){ATTRIBUTES}>", WALL, ITEM),
    ("<", r"(<)(?=https?://[^\s<>]{1,2000}+>|[\w.+-]{1,64}+@[\w.-]{1,255}+>)", "", None),
    ("<", r"<(?:https?://[^\s<>]{1,2000}+|[\w.+-]{1,64}+@[\w.-]{1,255}+)(>)", "", None),
    ("*", r"(?<![\w*])\*++(?=\S)|(?<=[^\s*])\*++(?!\w)", "", None),
    ("_", r"(?<!\w)_++(?=\S)|(?<=[^\s_])_++(?!\w)", "", None),
    ("`", r"(?<![\w`])`++|(?<!`)`++(?!\w)", "", None),
    ("~~", r"~~++", "", None),
    ("\\", r"\\(?=[*_#\[\]()`.!$~|-])", "", None),
]


def parse(text: str, language: FrontEnd) -> Markup:
    blocks, text = code.blocks(text), code.mask(text)
    markup = Markup(edits=[*entities(text), *_hyphenations(text)])
    if "<" in text and (
        tag := re.search(rf"(?i)</speak>|<(?:{SSML_TAGS})(?: \w[\w:-]*=|/>)", text)
    ):
        raise InputError(f"{tag[0]!r} is SSML, which must begin with <speak> and end with </speak>")
    for sign, pattern, meaning, pause in SYNTAX:
        for match in re.finditer(pattern, text) if sign in text else ():
            start, end = match.span(match.lastindex or 0)
            markup.edits.append(Edit(start, end, meaning))
            if pause:
                markup.breaks.append((start, pause))
    if "]" in text:
        links.find(text, markup, language)
    for block in blocks:  # no line of code goes on in the next
        ends = re.compile("\n").finditer(text, *block.span(2))
        markup.breaks += [(end.start(), ITEM) for end in ends]
    return markup


def settled(text: str) -> int:
    """How much of a text is outside any link, code or tag that is still open."""
    opened = rf"(?:{links.OPENING}|{code.OPENING}|</?[A-Za-z!][^<>\n]{{0,600}}+)\Z"
    match = re.compile(opened).search(text, max(len(text) - 3 * REACH, 0))
    return match.start() if match else len(text)


def context(text: str, start: int) -> int:
    """Where the text begins that is needed to parse it from `start` on."""
    past = max(start - REACH, 0)
    while past and text[past] in " \t`~":  # or what follows could pass for a fence
        past -= 1
    return next((b.start() for b in code.blocks(text) if b.start() < past < b.end()), past)


def entities(text: str) -> Iterator[Edit]:
    for match in re.finditer(r"&#?\w{1,30};", text) if "&" in text else ():
        if len(character := html.unescape(match[0])) == 1:
            yield Edit(*match.span(), character)


def _hyphenations(text: str) -> Iterator[Edit]:
    """Where a word was split at the end of a line."""
    pattern = r"\b([A-Za-z]{2,30}+)(- ?\n *+)(?=([a-z]{2,30}+))"
    for match in re.finditer(pattern, text) if "\n" in text else ():
        if look_up(match[1].lower() + match[3]):
            yield Edit(*match.span(2))
