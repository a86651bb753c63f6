"""Markdown, SSML and subtitles, each reduced to the same annotations of its source text."""

import re
from collections.abc import Callable, Container

from fastspeech2.text.annotations import BARRIER, Edit, Markup
from fastspeech2.text.front_end import FrontEnd, FrontEndOf
from fastspeech2.text.markup import markdown
from fastspeech2.text.markup.formats import DOCUMENTS

Parser = Callable[[str, FrontEnd], Markup]


def parse(
    text: str,
    language: FrontEnd,
    format: str,
    labels: Container[str] = (),
    front_end_of: FrontEndOf | None = None,
) -> Markup:
    """Parse a text that `tidy` has prepared, in the format that `format_of` gives.

    `labels` are those of the links in the earlier part of a stream.
    """
    if format == "text" or not text.strip():
        return markdown.parse_plain(text, language)
    if format not in DOCUMENTS:
        return markdown.parse(text, language, format == "auto", labels)
    from fastspeech2.text.markup import ssml, subtitles  # most texts need neither

    if format == "subtitles":
        return subtitles.parse(text)
    return (ssml.parse if format == "ssml" else ssml.parse_unclosed)(text, language, front_end_of)


def parse_transcript(text: str, language: FrontEnd) -> Markup:
    """Parse a transcript. Anything that may have been spoken is kept, even if it is like markup."""
    markup = markdown.parse(text, language, is_guess=True)
    pronounced = {one.end for one in markup.fixed}
    closed = set(re.findall(r"</(\w+)>", text))
    syntax = ("", BARRIER, language.keywords.ticked)

    def hides_word(edit: Edit) -> bool:
        hidden = text[edit.start : edit.end]
        tag = re.match(r"</?(\w+)", hidden)
        if edit.text not in syntax or edit.start in pronounced or (tag and tag[1] in closed):
            return False
        is_sign = re.compile(r"[#+>] ?\d").match(text, edit.start)  # "# 1" is no heading
        return bool(is_sign) or any(map(str.isalnum, hidden))

    markup.edits = [edit for edit in markup.edits if not hides_word(edit)]
    return markup
