"""Markdown's code, in which signs are text and not syntax."""

import re

# After backticks, the name of a language may have options: ```python title="a.py"
FENCE_LABEL = (
    r"""(?:(?<=`) ?[\w+#.{}-]{0,20}+(?: [\w{,}-]++(?:=[^`\n]{1,200}+|(?<=}))|:\S{1,80})?"""
    r"""|[\w+#-]{0,20})"""
)
FENCED = (
    rf"^[ \t]{{0,12}}+(?P<fence>`{{3,6}}+|~~~){FENCE_LABEL} *+\n"
    r"(?P<code>(?s:.*?))(?:^[ \t]{0,12}+(?P=fence)`{0,3} *+$|\Z)"
)
OPENING = r"(?<![\w`])`([^`\s][^`\n]{0,300}+)"
INLINE = rf"{OPENING}(?<!\s)`(?:(?!\w)|(?=s\b))"
ANY = f"{FENCED}|{INLINE}"
SIGNS = str.maketrans(dict.fromkeys("<>[]*_#&\\|`$~", "\ufffc"))


def blocks(text: str) -> list[re.Match[str]]:
    return [*re.finditer(FENCED, text, re.M)] if "```" in text or "~~~" in text else []


def mask(text: str) -> str:
    """Replace each sign inside code with a neutral character, so that no syntax matches it."""

    def neutral(match: re.Match[str]) -> str:
        start, end = match.span(match.lastindex or 0)
        inside = match.string[start:end].translate(SIGNS)
        return match.string[match.start() : start] + inside + match.string[end : match.end()]

    if "`" not in text and "~~~" not in text:
        return text
    return re.sub(ANY, neutral, text, flags=re.M)
