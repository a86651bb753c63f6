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
FENCE = r"`{3,6}+|~~~"
# A fenced block, which may never close. `rest` is what may follow the closing fence on its line.
FENCED_TEMPLATE = (
    r"^{indent}(?P<fence>{fence})(?P<label>{label})\n"
    r"(?P<code>(?s:.*?))(?:^{indent}(?P=fence){rest}$|\Z)"
)
FENCED = FENCED_TEMPLATE.format(
    indent=r"[ \t]{0,12}+", fence=FENCE, label=f"{FENCE_LABEL} *+", rest="`{0,3} *+"
)
OPENING = r"(?<![\w`])`([^`\s][^`\n]{0,300}+)"
INLINE = rf"{OPENING}(?<!\s)`(?:(?!\w)|(?=s\b))"
# How lines of code begin. Only the beginning may decide, since a stream has not seen the rest.
STATEMENT = (
    r"(?:(?:const|let|var|int|float|double|char|auto) )?[a-z_][\w.\[\]]{0,60}+ [-+*/]?= "
    r"|(?:def|class|function|fn|func) \w{1,60}+\(|(?:print|[a-z_]\w{0,30}+\.[\w.]{1,60}+)\("
    r"|(?:if|for|while) ?\((?:\w{1,30}+ ){0,3}[!<>]?=|(?<=  )return (?!to |the |an? )"
)
# A statement ends where a chat reply's markup would begin. HTML is code if it is indented.
UNFENCED = (
    rf"^[ \t]{{0,40}}+(?P<statement>(?={STATEMENT})(?:(?! \*\*\S)[^\n`$\\]){{1,300}}+)"
    r"|(?:(?<=\n\n)|(?<=\n \n))(?P<html>(?=    <[a-z])(?: {4}.{1,300}+\n?){1,20}+)"
)
ANY = f"{FENCED}|{INLINE}|{UNFENCED}"
CODE_SIGNS = ("`", "~~~", "=", "  <", "  return ")  # code has one of these, or a call
SIGNS = str.maketrans(dict.fromkeys("<>[]*_#&\\|`$~", "\ufffc"))
# These would pass for punctuation, and are called by their names.
ONLY_SIGNS = r"""[-.,;:?!'"()\[\]{}<>*_#^|~]{1,3}"""
TYPE = r"(?:\b(?:char|int|void|float|double|long|const|FILE)|_t) ?"
NAMED = (
    r"(?<=[a-z]{2})(\.)(?=[A-Z][A-Za-z]*+\b|_)|>(\.)(?=[a-z])"  # enum.Enum, self._size
    r"|(?<=`)(-)(?=[A-Za-z]\Z)"
    r"|(?<=[\w\"'] )(?<!return )(-)(?=[a-z]{4}|[a-z]{1,3}\d)"  # an option: -nologo
    r"|(?<=[a-z] )(-)$|(?<=[\w\])])(\|)(?=[\w\[(])"  # cd -, Str|Int
    r"|(?<=[\])])(\?)(?=[\[()])|\\(\.)"  # in a regular expression
    rf"|{TYPE}(\*{{1,2}})|(?<=[a-z] )(\*)(?=\))"  # a pointer
)
# A dash or a star is an operator in a statement, but not in a comment, a string or a command.
OPERATOR = r"(?<=[\w)\]] )[-*/](?= [\w(])"
MAX_STATEMENT_CHARACTERS = 300
OPERATORS = {"-": "−", "*": "×", "/": "÷"}


def blocks(text: str) -> list[re.Match[str]]:
    return [*re.finditer(FENCED, text, re.M)] if "```" in text or "~~~" in text else []


def spans(text: str) -> list[re.Match[str]]:
    """All code. The last group of each match is the code without its backticks."""
    return [*re.finditer(ANY, text, re.M)] if _may_be_in(text) else []


def _may_be_in(text: str) -> bool:
    return any(sign in text for sign in CODE_SIGNS) or bool(re.search(r"\((?<=\w\()", text))


def line_ends(text: str) -> Iterator[int]:
    """No line of code goes on in the next."""
    for match in spans(text):
        start, end = match.span(match.lastindex or 0)
        ends = re.compile("\n").finditer(text, start, end + bool(match["statement"]))
        yield from (line_end.start() for line_end in ends)


def signs(text: str, language: FrontEnd) -> Iterator[FixedReading]:
    """The readings of the signs that mean more in code than in prose."""
    for match in spans(text):
        span, said = match.span(match.lastindex or 0), {}
        for sign in filter(_is_in_formula, re.compile(OPERATOR).finditer(text, *span)):
            said[sign.span()] = language.alias(OPERATORS[sign[0]])
        whole = re.compile(ONLY_SIGNS).fullmatch(text, *span)
        for sign in [whole] if whole else re.compile(NAMED, re.M).finditer(text, *span):
            start, end = sign.span(sign.lastindex or 0)
            said[start, end] = language.say_as("characters", text[start:end], None) or ""
        yield from (FixedReading(*place, words) for place, words in said.items() if words)


def _is_in_formula(sign: re.Match[str]) -> bool:
    start = max(sign.start() - MAX_STATEMENT_CHARACTERS, 0)
    before = re.split("[`\n]", sign.string[start : sign.start()])[-1]
    before = re.sub(r""""[^"]*+"|'[^']*+'""", "", before)
    is_prose = re.search(r"""[#"']|//|/\*""", before)
    return not is_prose and bool(re.search(r"=|\breturn |\([^)]*+\Z", before))


def mask(text: str) -> str:
    """Replace each sign inside code with a neutral character, so that no syntax matches it."""

    def neutral(match: re.Match[str]) -> str:
        start, end = match.span(match.lastindex or 0)
        inside = match.string[start:end].translate(SIGNS)
        return match.string[match.start() : start] + inside + match.string[end : match.end()]

    return re.sub(ANY, neutral, text, flags=re.M) if _may_be_in(text) else text
