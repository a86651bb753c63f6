"""The two things in a book's style sheets that change its speech: italics, and what is hidden."""

import re
from collections.abc import Iterable
from typing import Any

import tinycss2

PROPERTIES = ("font-style", "display")
# A tag, a class or both. Books that programs export use no other selectors for these properties.
SIMPLE_SELECTOR = re.compile(r"[a-z0-9]*(?:\.[\w-]+)?")

Declarations = dict[str, str]
Rules = dict[str, Declarations]  # by selector


def parse(sheet: str) -> Rules:
    rules: Rules = {}
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule" and (found := _declarations(rule.content)):
            selectors = map(str.strip, tinycss2.serialize(rule.prelude).split(","))
            for selector in filter(SIMPLE_SELECTOR.fullmatch, selectors):
                rules.setdefault(selector, {}).update(found)
    return rules


def style(tag: str, classes: Iterable[str], inline: str | None, rules: Rules) -> Declarations:
    """What applies to an element, from the least specific rule to the most."""
    selectors = [tag, *(f"{prefix}.{name}" for prefix in ("", tag) for name in classes)]
    found = {key: value for one in selectors for key, value in rules.get(one, {}).items()}
    is_relevant = inline and any(name in inline.lower() for name in PROPERTIES)
    return found | _declarations(inline) if is_relevant else found


def _declarations(content: Any) -> Declarations:
    return {
        one.lower_name: tinycss2.serialize(one.value).strip().lower()
        for one in tinycss2.parse_blocks_contents(content)
        if one.type == "declaration" and one.lower_name in PROPERTIES
    }
