"""Markdown's code, in which signs are text and not syntax."""

import re

FENCED = r"(?ms)^[ \t]{0,12}+(```|~~~)[\w+#-]{0,20} *+\n(.*?)(?:^[ \t]{0,12}+\1 *+$|\Z)"
OPENING = r"(?<![\w`])`([^`\s][^`\n]{0,300}+)"
SIGNS = str.maketrans(dict.fromkeys("<>[]*_#&\\|`", "\ufffc"))


def blocks(text: str) -> list[re.Match[str]]:
    return [*re.finditer(FENCED, text)] if "```" in text or "~~~" in text else []


def mask(text: str) -> str:
    """Replace each sign inside code with a neutral character, so that no syntax matches it."""

    def neutral(match: re.Match[str]) -> str:
        start, end = match.span(match.lastindex or 0)
        inside = match.string[start:end].translate(SIGNS)
        return match.string[match.start() : start] + inside + match.string[end : match.end()]

    if "`" not in text and "~~~" not in text:
        return text
    return re.sub(rf"{OPENING}(?<!\s)`(?!\w)", neutral, re.sub(FENCED, neutral, text))
