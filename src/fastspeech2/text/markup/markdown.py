"""Plain text and Markdown. Parsers give no offsets within a line, so patterns find the syntax.

No pattern spans more than CONTEXT_CHARACTERS of words, so that a stream can drop older text.
"""

import html
import re
from collections.abc import Container, Iterable, Iterator

from fastspeech2.text.annotations import BARRIER, Edit, FixedReading, Markup
from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.markup import (
    citations,
    code,
    emphasis,
    hidden,
    latex,
    links,
    lookalikes,
    tables,
    tags,
    transcriptions,
)
from fastspeech2.text.markup.formats import tidy
from fastspeech2.text.markup.tags import ATTRIBUTES, BLOCK_TAGS, IMAGE_START, INLINE_TAGS
from fastspeech2.text.pauses import HEADING, ITEM, PARAGRAPH, Break

CONTEXT_CHARACTERS = 1000
HIDDEN = " \ufffc\n"  # replaces a hidden block: what follows it begins a line

INDENT = r"(?m)^[ \t>]{0,40}+"
BULLET = r"[-*+•◦▪▫‣●○■□–➤►]"
PICTURE = "[\u2190-\u21ff\u2600-\u27bf\u2b00-\u2bff\U0001f300-\U0001faff]"
NUMBERED = r"(?:\d{1,2}(?=[.)] )|[a-z](?=\) ))"
EMOJI_NAMES = "books?|bug|bulb|fire|gear|heart|memo|rocket|smile|sparkles|star|tada|wave|wrench|zap"
TITLE = r"[A-Z\d][\w'’]*+"
SSML_TAGS = (
    r"break|prosody|emphasis|say-as|phoneme|voice|bookmark|lang|(?:amazon|google|mstts):[\w-]+"
)
BEFORE_BOX = INDENT + rf"(?:(?:{BULLET}|\d\d?[.)]) )?"
TICK = BEFORE_BOX + r"(\[[xX✓✔]\]) "
# Most sentences have no sign that could be markup, and do not begin like an item of a list.
MAY_HAVE_MARKUP = re.compile(r"""[^A-Za-z\d ,.;:?!'"’“”](?<![a-z]-)|^ *+\d\d?\.""")

# A sign without which the pattern cannot match, the pattern, what its group or else its whole
# match stands for, and the break that lies there.
Syntax = list[tuple[str, str, str, Break | None]]
LAYOUT: Syntax = [
    (  # a line like "Chapter One"
        "\n",
        rf"(?m)^(?=.{{1,30}}$)(?:{TITLE} (?:[a-z]{{1,3}} ){{0,2}})*{TITLE} ?(\n)(?=[A-Z])",
        BARRIER,
        ITEM,
    ),
    ("\n", r"(?m)^(?=.{1,50}$)[A-Z][\w ]{0,25}: \S.*+(\n)(?=[A-Z])", BARRIER, ITEM),  # Age: 30
    # Nobody wraps prose at this width, so the line is a paragraph.
    ("\n", r"\n(?<=.{150}\n)(?:(?<=[.?!\"”]\n)|(?<=[.?!\"”] \n))", "\n", PARAGRAPH),
]
SYNTAX: Syntax = [
    ("\x1b", r"\x1b\[[\d;]{0,40}m", "", None),  # terminal colours
    (">", r"(?m)^ {0,3}(?:> ?){1,9}", "", None),
    ("#", INDENT + r"#{1,6}[ \t]", BARRIER, PARAGRAPH),
    ("# ", INDENT + r"#{1,6} \**\d\d?(\.) ", ":", None),
    ("#", INDENT + r"#{1,6}[ \t].{1,500}?((?: #{1,6})? ?\n)", BARRIER, HEADING),
    ("\n", INDENT + r"(?>(?:[-=*_~+|:][ \t]{0,40}+){3,})$", BARRIER, ITEM),  # rules and underlines
    ("/", r"(?m)^(?=.{0,200}?/)[ _\\/|'`,.()\ufffc-]{12,300}+$", BARRIER, None),  # a drawing
    ("\n", r"(?m)\S[ \t]{0,40}+(\n)(?=(?:-{3,}+|={3,}+) *+$)", BARRIER, HEADING),
    ("\n", INDENT + rf"(?:{code.FENCE}){code.FENCE_LABEL} *+$", BARRIER, PARAGRAPH),
    (" ", INDENT + rf"({BULLET}[ \t])", BARRIER, ITEM),
    ("[ ]", BEFORE_BOX + r"(\[ \] )", "", None),
    ("\n[", r"(\n)\[[ xX✓✔]\] ", "\n", ITEM),
    ("\n", rf"(\n)[ \t>]{{0,40}}+{NUMBERED}", BARRIER, ITEM),
    (" ", INDENT + rf"{NUMBERED}([.)])", ":", None),
    ("\n1. ", r"(?m)^1\. .{1,500}+\n(?=(1\.) )", "", None),  # left for a renderer to number
    # An unindented capital begins something new after a list.
    ("\n", INDENT + rf"(?:{BULLET}|{NUMBERED}.) .{{1,500}}+(\n)(?=[A-Z])", BARRIER, ITEM),
    ("\n**", r"(\n)\*\*[A-Z]", BARRIER, ITEM),  # a label in bold, and then a heading in bold
    ("**", INDENT + r"\*\*[^*\n]{1,100}+\*\*:? *+(\n)(?=[A-Z\d])", BARRIER, ITEM),
    *LAYOUT,
    ("\n", rf"(\n)[ \t>]{{0,40}}+{PICTURE}", "\n", ITEM),  # an emoji as a bullet
    ("[!", r"(?<=\[)!(?=[A-Za-z]{3,9}\])", "", None),  # > [!NOTE]
    ("]", r"(?<=\w)\](?=['’]s\b)", "", None),  # [Name]'s
    ("[^", r"(?m)(?<=^\[)\^(?=[\w-]{1,30}\]:)", "", None),  # a footnote's text
    ("<", tags.COMMENT, "", None),
    ("", tags.SPECIAL_TOKEN, BARRIER, ITEM),
    ("<", r"(?i)(?:(?<=\d)|(?<=\b\w))<sup>(?=[-−]?\d)", "^", None),
    ("<", r"(?i)(?<=[^\W\d]{2})<sup>", " ", None),
    ("<", r"(?i)(?<=\d)<sup>(?=[a-z])|(?<!\w)<sup>|</sup>", "", None),
    ("<", rf"(?i){IMAGE_START}", " ", None),
    ("<", rf"""(?i){IMAGE_START}[^<>]*?(["']{ATTRIBUTES}>)""", " ", None),
    ("<", rf"(?i)(?!{IMAGE_START})</?(?:{INLINE_TAGS}){ATTRIBUTES}>", "", None),
    ("<", rf"(?i)</?(?:{BLOCK_TAGS}){ATTRIBUTES}>", BARRIER, ITEM),
    ("<", r"(<)(?=https?://[^\s<>]{1,2000}+>|[\w.+-]{1,64}+@[\w.-]{1,255}+>)", "", None),
    ("<", r"<(?:https?://[^\s<>]{1,2000}+|[\w.+-]{1,64}+@[\w.-]{1,255}+)(>)", "", None),
    ("<", r"(?i)</?spell>", " ", None),
    ("*", r"(?!(?<=/)\*\.[a-z])(?:(?<![\w*])\*++(?=\S)|(?<=[^\s*])\*++(?!\w))", "", None),
    ("*", r"(?<![\w*])\*[A-Za-z]{2,30}+(\*)(?=[a-z])", "", None),  # *sub*sets
    ("_", r"(?<![\w\\])_++(?=\S)|(?<=[^\s_\\])_++(?!\w)", "", None),
    ("`", r"(?<![\w`])`++|(?<!`)`++(?:(?!\w)|(?=s\b))", "", None),
    ("\\\n", r"(?<=[ .:,])\\(?=\n)", "", None),  # a line break, or a command that goes on
    (":", r"(?<![^\s|]):(?:white_check_mark|heavy_check_mark|check):(?![^\s|])", "✓", None),
    (":", r"(?<![^\s|]):(?:x|heavy_multiplication_x|no_entry_sign):(?![^\s|])", "✗", None),
    (":", rf"(?<![^\s|]):(?:{EMOJI_NAMES}):(?![^\s|])", "", None),
    ("~~", r"~~++", "", None),
    ("\\", r"\\(?=[*_#\[\]()`.!$~|-])", "", None),
]
# Signs of which one must be there, and a pattern for markup that has begun and may go on.
OPENINGS = [
    ("[", f"{links.OPENING}|{links.OPEN_DEFINITION}"),
    ("`", code.OPENING),
    ("$\\", latex.OPENING),
    ("*_<", emphasis.OPENING),
]


def parse_plain(text: str, language: FrontEnd) -> Markup:
    """Nothing is markup, but the lines still show where to pause."""
    markup = _find(LAYOUT, text, language, set())
    transcriptions.find(text, markup, language)
    return markup


def parse(text: str, language: FrontEnd, is_guess: bool, labels: Container[str] = ()) -> Markup:
    """Parse Markdown. With `is_guess` the text may be plain, so doubtful signs are kept."""
    if not MAY_HAVE_MARKUP.search(text):
        return Markup()
    source, (shown, unspoken) = text, _without_hidden(text)
    text = code.mask(shown)
    formulas = latex.spans(text)
    text = _mask(text, (formula.span() for formula in formulas))
    kept = set(lookalikes.find(text, language.keywords) if is_guess else ())
    markup = _find([*SYNTAX, ("]", TICK, language.keywords.ticked, None)], text, language, kept)
    markup.edits[:0] = entities(text)
    markup.edits += [Edit(one.start, one.end, HIDDEN) for one in unspoken if one.is_silent]
    markup.skipped += [
        (one.start, source[one.start :], f"it is never closed by {one.closer}")
        for one in unspoken
        if one.is_cut_off
    ]
    markup.edits += _insertions(text, language)
    markup.fixed += code.signs(shown, language)
    transcriptions.find(text, markup, language)
    markup.edits += citations.find(text, language.keywords)
    emphasis.find(text, markup, language, kept)
    for formula in formulas:
        latex.annotate(formula, markup, language)
    if "|" in text:
        tables.find(text, markup)
    for spelled in re.finditer(tags.SPELLED, text) if "</" in text else ():
        if said := language.say_as("characters", spelled[1], None):
            markup.fixed.append(FixedReading(*spelled.span(1), said))
    ssml = rf"(?i)</speak>|<(?:{SSML_TAGS})(?: \w[\w:-]*=|/>)"
    for tag in re.finditer(ssml, text) if "<" in text else ():
        cause = f"{tag[0]!r} is SSML, which must begin with <speak> and end with </speak>"
        markup.mistakes.append((tag.end() - 1, cause))
    if "]" in text:
        links.find(text, markup, language, is_guess, labels)
    markup.breaks += [(at, ITEM) for at in code.line_ends(shown)]
    markup.fixed.sort()
    return markup


def _without_hidden(text: str) -> tuple[str, list[hidden.Block]]:
    blocks = [*hidden.blocks(text)]
    return _mask(text, (block[:2] for block in blocks if block.is_silent), HIDDEN), blocks


def _mask(text: str, spans: Iterable[tuple[int, int]], ending: str = "") -> str:
    """Replace some spans with neutral characters, so that no syntax matches in them."""
    parts, position = [], 0
    for start, end in spans:
        parts += [text[position:start], ending.rjust(end - start, "\ufffc")]
        position = end
    return "".join([*parts, text[position:]])


def _find(syntax: Syntax, text: str, language: FrontEnd, kept: set[int]) -> Markup:
    """Apply a table of syntax. `kept` has the offsets of signs that only look like markup."""
    markup = Markup(edits=[*_hyphenations(text, language)])
    for sign, pattern, meaning, pause in syntax:
        for match in re.finditer(pattern, text) if sign in text else ():
            start, end = match.span(match.lastindex or 0)
            if kept and not kept.isdisjoint(range(start, end)):
                continue
            markup.edits.append(Edit(start, end, meaning))
            if pause:
                markup.breaks.append((start, pause))
    return markup


def settled(text: str, is_plain: bool) -> int:
    """How much of a text is outside any link, code, formula or tag that is still open.

    Tags matter even in plain text, where their brackets are silent but "less than" is not.
    """
    text, openings = tidy(text), [tags.OPENING] + [transcriptions.OPENING] * (not text.isascii())
    if not is_plain:
        text, blocks = _without_hidden(text)
        if blocks and not blocks[-1].is_closed:
            return blocks[-1].start
        if formulas := latex.spans(code.mask(text)):
            text = _mask(text, (formula.span() for formula in formulas))
        openings += [one[1] for one in OPENINGS if any(sign in text for sign in one[0])]
    start = max(len(text) - 3 * CONTEXT_CHARACTERS, 0)
    found = (re.compile(rf"(?:{opening})\Z").search(text, start) for opening in openings)
    return min((one.start() for one in found if one), default=len(text))


def unpaired(text: str, labels: Container[str]) -> dict[int, int]:
    """The tags and links that a guess reads aloud, because their other half is missing.

    Gives where each starts, and how far the text must go before that half can no longer come.
    """
    if "<" not in text and "]" not in text:
        return {}
    text = code.mask(_without_hidden(tidy(text))[0])
    reach = tags.CLOSED_WITHIN_CHARACTERS + len("<blockquote></blockquote>")
    found = {tag.start(): tag.start() + reach for tag in re.finditer(tags.DOUBTFUL, text)}
    return found | dict(links.unpaired(text, labels))


def context(text: str, start: int) -> tuple[int, str]:
    """Where the context begins that parsing from `start` needs, and any code fence open there."""
    past = max(start - CONTEXT_CHARACTERS, 0)
    while past and text[past] in " \t\n`~-+":  # or it could pass for a fence or front matter
        past -= 1
    text, unspoken = _without_hidden(text)
    for one in unspoken:
        if one.start < past < one.end and one.is_closed:
            return one.end, HIDDEN
    for block in code.blocks(text):
        if block.start() < past < block.end():
            return (
                (past, block["fence"] + "\n")
                if past >= block.start("code")
                else (block.start(), "")
            )
    return past, ""


def entities(text: str) -> Iterator[Edit]:
    for match in re.finditer(r"&#?\w{1,30};", text) if "&" in text else ():
        if len(character := html.unescape(match[0])) == 1:
            yield Edit(*match.span(), character)


def _insertions(text: str, language: FrontEnd) -> Iterator[Edit]:
    """Join to their word the letters that an editor put in a quotation: [T]hey walk[ed]."""
    if not ("]" in text and re.search(r"\[[A-Za-z]{1,6}\]", text)):
        return
    pattern = r"(?<![\w\]])(?:[A-Za-z]{3,20}+\[(?:[a-z]{2,6}|[sd])\](?![\w(\[])|\[[A-Za-z]\][a-z]+)"
    for match in re.finditer(pattern, text):
        if language.knows(re.sub(r"\W", "", match[0]).lower()):
            brackets = (match.start() + match[0].index(bracket) for bracket in "[]")
            yield from (Edit(at, at + 1) for at in brackets)


def _hyphenations(text: str, language: FrontEnd) -> Iterator[Edit]:
    """Rejoin the words that were hyphenated at the end of a line."""
    pattern = r"\b([A-Za-z]{2,30}+)(- ?\n *+)(?=([a-z]{2,30}+))"
    for match in re.finditer(pattern, text) if "\n" in text else ():
        if language.knows(match[1].lower() + match[3]):
            yield Edit(*match.span(2))
