"""Markdown, SSML and subtitles, each reduced to the same notes on its source text."""

import re
from collections.abc import Callable

from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.markup import markdown
from fastspeech2.text.markup.notes import WALL, Edit, Markup

Parser = Callable[[str, FrontEnd], Markup]

SSML = re.compile(
    r"(?is)\s*+(?:<!--.*?-->\s*+)?(?:<\?xml|<!DOCTYPE\s+speak|<(?:\w+:)?speak(?![\w-]))"
)
# A time with seconds and their fraction or hours, which "9:00 -> 10:00" in a diary has not.
SUBTITLES = re.compile(
    r"\s*+(?:WEBVTT(?:[ \t].{0,80})?\n"
    r"|(?:.{0,80}\n\s*+){0,3}\d+:\d\d?[:,.]\d[\d:,.]*[ \t]*--?>)"
)


def is_document(text: str) -> bool:
    """Whether it is SSML or subtitles, which can only be read whole."""
    text = tidy(text[:10_000])
    return bool(SSML.match(text) or SUBTITLES.match(text))


def tidy(text: str) -> str:
    """With one kind of line break and no byte-order mark, and every offset as it was."""
    return re.sub(r"[\r\v\f\x85\u2028]", "\n", re.sub(r"\r(?=\n)|\A\ufeff", " ", text))


def parse(text: str, language: FrontEnd) -> Markup:
    """Of a tidy text, in the format that its beginning shows."""
    if not is_document(text):
        return markdown.parse(text, language)
    from fastspeech2.text.markup import ssml, subtitles  # most texts need neither

    return ssml.parse(text, language) if SSML.match(text) else subtitles.parse(text)


def parse_transcript(text: str, language: FrontEnd) -> Markup:
    """Of what somebody said, so that nothing which may be a word is taken for markup."""
    markup = markdown.parse(text, language)
    pronounced = {one.end for one in markup.fixed}
    closed = set(re.findall(r"</(\w+)>", text))

    def hides_word(edit: Edit) -> bool:
        hidden = text[edit.start : edit.end]
        tag = re.match(r"</?(\w+)", hidden)
        if edit.text not in ("", WALL) or edit.start in pronounced or (tag and tag[1] in closed):
            return False
        is_sign = re.compile(r"[#+>] ?\d").match(text, edit.start)  # "# 1" is no heading
        return bool(is_sign) or any(map(str.isalnum, hidden))

    markup.edits = [edit for edit in markup.edits if not hides_word(edit)]
    return markup
