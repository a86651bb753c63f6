"""Formulas in LaTeX. Each command becomes a sign, or words that the language gives for it."""

import re
from collections.abc import Iterator
from functools import cache

from fastspeech2.text.annotations import Edit, FixedReading, Markup
from fastspeech2.text.front_end import FrontEnd, Keywords

TEXT = r"\\(?:text\w{0,4}|mathrm|operatorname|mbox) ?\{[^{}$\n]{0,100}\}"
# A formula has no end of a sentence, no two words in a row and no blank line. Prices have.
PROSE = r"[.?] (?!\s*+(?:[$\\]|\Z))|(?<![\\\w])[^\W\d_]{2,30}+,? [^\W\d_]{3}|\n[ \t]*+\n"
BODY = rf"(?>(?:{TEXT}|\\[^()\[\]]|(?!{PROSE})[^$\\]){{1,400}})"
LINE_BODY = BODY.replace(r"[^$\\]", r"[^$\\\n]")
OPENER = r"(?<![\w\\$])\$\$|(?<!\\)\\[(\[]"
DOLLAR = r"(?<![\w\\$])\$(?![$.,;:)])"
OPENING = rf"(?:{OPENER}){BODY}|{DOLLAR}{LINE_BODY}"
TWO_PRICES = r"\d[\d.,]*+ [a-z]{2,9} \d[\d.,]*+\$"  # $5 or 10$
HAS_SIGN = r"(?=[^$]{0,400}?[\\^=_<>+])"
GROUP = r"\{(?:[^{}\s]|\{[^{}\s]{0,40}\}){1,60}\}"
FORMULA = (
    rf"(?<![\w\\$])\$\$(?:(?=\S)|{HAS_SIGN})({BODY})\$\$(?!\$)"
    rf"|(?<!\\)\\\(({BODY})\\\)|(?<!\\)\\\[(?![\w ,.-]*+\\\])({BODY})\\\]"
    rf"|{DOLLAR}(?! |{TWO_PRICES})({LINE_BODY})(?<![\s(/–-])(?<! [A-Z]{{2}})\$(?![\d$({{]|(?!th\b"
    r"|s\b)\w)"
    rf"|{DOLLAR}(?= (?:{HAS_SIGN}|[A-Za-z] \$))({LINE_BODY})(?<= )\$(?![\w$]| \d)"
    rf"|(?<![\w\\])(\\(?:[dt]?frac|sqrt|boxed)(?:{GROUP}){{1,2}})"
)

SIGNS = dict(
    pair.split()
    for pair in r"""\times ⨯, \cdot ⨯, * ⨯, \ast ⨯, \div ÷, \pm ±, \mp ∓, - −, + +, = =, < <, > >,
    \lt <, \gt >, \le ≤, \leq ≤, \leqslant ≤, \ge ≥, \geq ≥, \geqslant ≥, \ne ≠, \neq ≠, \approx ≈,
    \sim ≈, \simeq ≈, \equiv ≡, \propto ∝, \infty ∞, \in ∈, \notin ∉, \subset ⊂, \subseteq ⊆,
    \cup ∪, \cap ∩, \emptyset ∅, \forall ∀, \exists ∃, \to →, \rightarrow →, \Rightarrow ⟹,
    \implies ⟹, \iff ⇔, \Leftrightarrow ⇔, \mapsto ↦, \sqrt √, \sum ∑, \prod ∏, \int ∫, \partial ∂,
    \neg ¬, \land ∧, \lor ∨, \ldots …, \cdots …, \dots …, \& &, \# #, \pi π, / ⁄, \over ⁄,
    \\ ;, \quad ;, \qquad ;, \degree °""".split(",")
)
# A pattern, and what replaces it. Each {} stands for one of its groups, which is read in turn.
# A language's `formula_words` are rows of the same kind, and are tried first.
ROWS = (
    *((rf"\^\{{?\\circ\}}? ?(?:{scale}|\\\w+\{{{scale}\}})", f"°{scale}") for scale in "CF"),
    (r"\^\{?\\circ\}?", "°"),
    (r"\\[dt]?frac12", " ½ "),
    (r"(?<=\d)\{,\}", ","),
    (r"\\([%$])", "{}"),
    (r"\\[dt]?frac\{(\d{1,4})\}\{(\d{1,4})\}", " {}⁄{} "),
    (r"\\[dt]?frac<argument><argument>", " {} ⁄ {} "),
    (
        r"\\(?:begin|end)\{\w++\*?\}(?:\{[lcr|]++\})?|\\(?:label|tag|[hv]space|color)\{[^{}]*+\}",
        " ",
    ),
    (r"\\(?:left|right)\.|\\[\s,;:!{}]|[{}&~\n_]", " "),
    (r"\\(?:left|right|[bB]igg?[lr]?|math\w++|boldsymbol|boxed|displaystyle|limits|hline)\b", " "),
)
ARGUMENT = r"\{((?>(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*\})*))\}"
SCRIPT = r"(\{(?>(?:[^{}]|\{[^{}]*+\})*)\}|\\[A-Za-z]++|\d++|\w)"  # a limit, or an exponent
OTHER = r"(?s)\d++/\d++|[A-Za-z]++|\\[A-Za-z]++|\\.|."


def spans(text: str) -> list[re.Match[str]]:
    """Each formula. Its last group is what lies between its delimiters."""
    return [*re.finditer(FORMULA, text)] if "\\" in text or text.count("$") > 1 else []


def annotate(formula: re.Match[str], markup: Markup, language: FrontEnd) -> None:
    start, end = formula.span(formula.lastindex or 0)
    markup.edits += [Edit(formula.start(), start), Edit(end, formula.end())]
    for edit in _edits(formula.string, start, end, language):
        markup.edits.append(edit)
        # A variable is a letter's name whatever its neighbours are, and a phrase is one word.
        is_letter = len(edit.text) == 1 and edit.text.isalpha()
        is_letter = is_letter and not formula.string.startswith("$th", edit.end)
        if is_letter or len(re.findall(r"\w+", edit.text)) > 1:
            said = language.alias(edit.text.upper() if is_letter else edit.text)
            markup.fixed.append(FixedReading(edit.start, edit.end, said))


@cache
def _rows(keywords: Keywords) -> list[tuple[re.Pattern[str], list[str]]]:
    return [
        (
            re.compile(pattern.replace("<argument>", ARGUMENT).replace("<script>", SCRIPT)),
            words.split("{}"),
        )
        for pattern, words in (*keywords.formula_words, *ROWS)
    ]


def _edits(text: str, at: int, end: int, language: FrontEnd) -> Iterator[Edit]:
    while at < end:
        if words := re.compile(TEXT).match(text, at, end):
            yield Edit(at, text.index("{", at) + 1, " ")
            yield Edit((at := words.end()) - 1, at, " ")
            continue
        for pattern, parts in _rows(language.keywords):
            if match := pattern.match(text, at, end):
                for n, part in enumerate(parts, 1):
                    first, last = match.span(n) if n < len(parts) else (match.end(),) * 2
                    yield from [Edit(at, first, part)] * (at < first)
                    yield from _edits(text, first, last, language)
                    at = last
                break
        else:
            piece = re.compile(OTHER).findall(text, at, min(at + 40, end))[0]
            yield from _other(piece, at, language)
            at += len(piece)


def _other(piece: str, at: int, language: FrontEnd) -> Iterator[Edit]:
    """A sign, a command that is said by its name, or letters."""
    if piece in SIGNS or piece[0] == "\\":
        yield Edit(at, at + len(piece), f" {SIGNS.get(piece, piece[1:].removeprefix('var'))} ")
    elif piece.isascii() and piece.isalpha():
        is_word = len(piece) > 2 and not piece.isupper() and language.knows(piece.lower())
        if not is_word:
            yield from (Edit(n, n + 1, letter) for n, letter in enumerate(piece, at))
