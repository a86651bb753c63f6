"""Markdown, SSML and subtitles, each reduced to the same notes on its source text."""

import re
from collections.abc import Callable

from fastspeech2.text.annotations import WALL, Edit, Markup
from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.markup import markdown
from fastspeech2.text.markup.formats import DOCUMENTS, tidy

__all__ = ["Parser", "parse", "parse_transcript", "tidy"]

Parser = Callable[[str, FrontEnd], Markup]


def parse(text: str, language: FrontEnd, format: str) -> Markup:
    """Of a tidy text, in a format as `format_of` gives it."""
    if format == "text" or not text.strip():
        return markdown.parse_plain(text)
    if format not in DOCUMENTS:
        return markdown.parse(text, language, is_guess=format == "auto")
    from fastspeech2.text.markup import ssml, subtitles  # most texts need neither

    return ssml.parse(text, language) if format == "ssml" else subtitles.parse(text)


def parse_transcript(text: str, language: FrontEnd) -> Markup:
    """Of what somebody said, so that nothing which may be a word is taken for markup."""
    markup = markdown.parse(text, language, is_guess=True)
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
