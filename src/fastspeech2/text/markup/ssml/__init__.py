"""SSML, as the W3C defines it and as Polly, Google and Azure take it."""

import re

from fastspeech2.errors import input_log
from fastspeech2.text.annotations import BARRIER, Edit, Markup
from fastspeech2.text.front_end import FrontEnd, FrontEndOf
from fastspeech2.text.markup import markdown
from fastspeech2.text.markup.formats import SSML
from fastspeech2.text.markup.ssml.document import Document


def parse(text: str, language: FrontEnd, front_end_of: FrontEndOf | None = None) -> Markup:
    return Document(text, language, front_end_of).parse()


def parse_unclosed(text: str, language: FrontEnd, front_end_of: FrontEndOf | None = None) -> Markup:
    """Read a text that opens <speak> and never closes it. With no other tag, the rest is prose."""
    root = re.match(rf"{SSML.pattern}>", text)
    if root and "<!DOCTYPE" not in root[0].upper() and not re.search(r"<[/\w]", text[root.end() :]):
        markup = markdown.parse(" " * root.end() + text[root.end() :], language, is_guess=True)
        markup.edits.append(Edit(0, root.end(), BARRIER))
    else:
        markup = Document(text, language, front_end_of).parse(may_be_cut=True)
    input_log.warning("SSML: the text has no </speak>, so it may have been cut short")
    return markup
