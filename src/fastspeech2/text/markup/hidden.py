"""Blocks that are not speech: a language model's reasoning, scripts, and front matter."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fastspeech2.text.markup import code

TAGS = """think thinking thought thoughts reasoning reflection scratchpad inner_monologue
internal_monologue tool_call function_call function_calls script style""".split()
# What opens a block, and what closes it.
DELIMITERS = {f"<{tag}>": f"</{tag}>" for tag in TAGS} | {
    "[think]": "[/think]",
    "◁think▷": "◁/think▷",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|start_thinking|>": "<|end_thinking|>",
    "<|channel|>analysis": "<|end|>",
}
ATTRIBUTES = r""" [\w-]{1,30}=["'][^<>\n]{0,500}+(?=>)"""
OPENER = "|".join(re.escape(one).replace(">", f"(?:{ATTRIBUTES})?>") for one in DELIMITERS)
MENTION = r"(?<=[\w,] )<\w+>[ .,;:)]|(?<=[\"'“‘])<\w+>[\"'”’]"  # "the <think> tag"
MAX_CLOSER_CHARACTERS = 30
# The first key is a usual one or in lower case, so "Warning: hot" between two rules is spoken.
FRONT_MATTER = (
    r"\s{0,9}(---|\+\+\+) *+\n(?=(?:#.{0,80}+\n?)?"
    r"(?:[a-z_][\w-]*+ ?[:=]|(?:Title|Tags|Aliases|Author|Date):|[a-z]*\Z))"
    r"(?>(?:(?!\1 *+$|\.\.\. *+$)(?:[\w.-]++(?: \w++){0,2} ?[:=]|[ \t#\[\]]|- "
    r"|(?=\n)).*+\n){0,500})"
    r"(?:(?P<closer>\1|\.\.\.) *+$|.*+\Z)"
)


class Block(NamedTuple):
    start: int
    end: int
    is_closed: bool
    closer: str = ""
    is_cut_off: bool = False  # it is never closed, but begins as a block does

    @property
    def is_silent(self) -> bool:
        return self.is_closed or self.is_cut_off


def may_be_in(text: str) -> bool:
    return "<" in text or "[T" in text or "[t" in text or "◁" in text


def blocks(text: str) -> Iterator[Block]:
    position = 0
    if text[:12].lstrip()[:3] in ("---", "+++") and (found := re.match(FRONT_MATTER, text, re.M)):
        is_closed = bool(found["closer"])
        yield Block(0, position := found.end(), is_closed)
    if not may_be_in(text):
        return
    search = re.compile(rf"(?m){code.ANY}|(?!{MENTION})(?P<opener>(?ai:{OPENER}))").search
    while found := search(text, position):
        position = found.end()
        if found["opener"]:
            closer = DELIMITERS[re.sub(ATTRIBUTES, "", found["opener"].lower())]
            closed = re.compile(re.escape(closer), re.I).search(text, position)
            position = closed.end() if closed else len(text)
            is_cut_off = not closed and _begins_block(found)
            yield Block(found.start(), position, bool(closed), closer, is_cut_off)


def _begins_block(opener: re.Match[str]) -> bool:
    """Whether a tag opens its line or a sentence, and is not its subject: "<think> tags are"."""
    text, (start, end) = opener.string, opener.span()
    is_first = re.compile(r"(?:(?m:^)|[.?!>]) *\Z").search(text, max(start - 12, 0), start)
    return bool(is_first) and not re.compile(r" [a-z]|[.,;:)]").match(text, end)
