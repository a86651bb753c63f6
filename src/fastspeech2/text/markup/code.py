"""Markdown's code, in which signs are text and not syntax."""

import re
from collections.abc import Iterator

from fastspeech2.text.annotations import FixedReading
from fastspeech2.text.front_end import FrontEnd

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
# What would pass for punctuation: code that is only signs, and the dot of enum.Enum.
ONLY_SIGNS = r"""[-.,;:?!'"()\[\]{}<>*_#^|~]{1,3}"""
MEMBER = r"(?<=[a-z]{2})\.(?=[A-Z][a-z]*+\b)"


def blocks(text: str) -> list[re.Match[str]]:
    return [*re.finditer(FENCED, text, re.M)] if "```" in text or "~~~" in text else []


def signs(text: str, language: FrontEnd) -> Iterator[FixedReading]:
    """The signs in code that are called by their names."""
    for match in re.finditer(ANY, text, re.M) if "`" in text else ():
        span = match.span(match.lastindex or 0)
        whole = re.compile(ONLY_SIGNS).fullmatch(text, *span)
        for sign in [whole] if whole else re.compile(MEMBER).finditer(text, *span):
            if said := language.say_as("characters", sign[0], None):
                yield FixedReading(*sign.span(), said)


def mask(text: str) -> str:
    """Replace each sign inside code with a neutral character, so that no syntax matches it."""

    def neutral(match: re.Match[str]) -> str:
        start, end = match.span(match.lastindex or 0)
        inside = match.string[start:end].translate(SIGNS)
        return match.string[match.start() : start] + inside + match.string[end : match.end()]

    if "`" not in text and "~~~" not in text:
        return text
    return re.sub(ANY, neutral, text, flags=re.M)
