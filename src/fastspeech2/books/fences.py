"""Markdown's fenced code, which has no headings and whose lines are not Markdown."""

import re

from fastspeech2.text.markup.code import FENCED_TEMPLATE
from fastspeech2.text.options import InputFormat

NO_SCENE_BREAK = r"(?! *+\n *+\n)"  # novels put tildes between paragraphs


def blocks(text: str, input_format: InputFormat) -> list[re.Match[str]]:
    """The blocks of a tidied text. Where Markdown is only a guess, a block must be closed."""
    if input_format not in ("markdown", "auto"):
        return []
    is_guess = input_format == "auto"
    fence = "`{3,}+|~{3,}+" + NO_SCENE_BREAK * is_guess
    pattern = FENCED_TEMPLATE.format(
        indent=r"[ \t>]*+", fence=fence, label=r"[^`\n]*+", rest=r"[`~]*+[ \t]*+"
    )
    found = re.finditer(pattern, text, re.M)
    return [block for block in found if not is_guess or block.end("code") < block.end()]


def is_label_markup(block: re.Match[str], input_format: InputFormat) -> bool:
    """Whether what follows the opening fence names a language, and is not something to say."""
    is_one_name = "`" in block["fence"] and len(block["label"].split()) < 2
    return is_one_name or input_format == "markdown"


def masked(text: str, input_format: InputFormat) -> str:
    """Fill each block of code with a character that makes no heading. No offset moves."""
    pieces, position = [], 0
    for block in blocks(text, input_format):
        pieces += [text[position : block.start()], "\ufffc" * (len(block[0]) - 1) + "\n"]
        position = block.end()
    return "".join(pieces) + text[position:]
