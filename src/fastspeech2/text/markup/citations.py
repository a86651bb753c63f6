"""The marks that refer to a source or a footnote. They are not speech."""

import re
from collections.abc import Iterator

from fastspeech2.text.annotations import Edit
from fastspeech2.text.front_end import Keywords

NUMBERS = r"[1-9]\d{0,2}(?:(?:[,;] ?|[-–])[1-9]\d{0,2}){0,9}"
REMARK = (
    r"(?:[a-z]++ ){1,3}(?:needed|verification|source)\??|not in citation given|dead link|update"
    r"|(?:according to |by )?(?:whom?|when|which|where|why)\?|original research\??|edit"
    r"|dubious(?: [–-] discuss)?|(?:note|nb|n|Note) \d{1,3}"
)
LINKED = r"(?:\((?:https?://|#)[^\s()]{1,500}\))?"
MARK = rf"(?:\[(?:{NUMBERS}|[a-z]|{REMARK})\]{LINKED}|\[\[\d{{1,3}}\]\]{LINKED})"
PAGES = r":\u200a?\d{1,4}(?:[-–,]\d{1,4}){0,5}"
MARKS = rf"(?>{MARK}(?:,?{MARK}){{0,19}}(?:{PAGES})?)(?![(\w]| ?=)"
SUPERSCRIPTS = "[⁰¹²³⁴⁵⁶⁷⁸⁹]"
RAISED = rf"{SUPERSCRIPTS}{{1,3}}+(?:[,˒⁻–-]{SUPERSCRIPTS}{{1,3}}+){{0,9}}(?![\w⁺⁻/⁄])"
AFTER_PUNCTUATION = r"""(?:(?<=[^\s,][.,;:?!])|(?<=[\w.,?!]["”’])|(?<=[a-z]{3}\))|(?<=\d{4}\)))"""
# A sign without which the pattern cannot match, and the pattern.
CERTAIN = [
    ("[", rf"{AFTER_PUNCTUATION}{MARKS}"),
    ("[", rf"\[(?:{REMARK})\](?<![\s^]\[edit\])(?<![\s^]\[update\])(?<=.\])(?![(\[]\w)"),
    ("[^", r"(?<=[^\s\[(/])\[\^[\w-]{1,30}\]|(?<= )\[\^\d{1,3}\](?!:)"),
    # The pages of a lost mark, which lie between sentences.
    (".:", rf"(?<=[a-z]{{4}}\.)(?<!approx\.){PAGES}(?=\s++[^a-z\d]|\s*+\Z)"),
    ("[cite", r"\[cite(?:_start|_end|: ?[\d, ]{1,60})\]"),
    ("【", r"【[^【】\s]{0,20}†[^【】\s]{0,80}】|【\d{1,3}】"),
    ("\ue200", r"\ue200[^\ue201\s]{1,300}\ue201"),  # ChatGPT's, when its reply is copied
    ("oaicite", r":?contentReference\[oaicite:\d+\]\{index=\d+\}"),
    ("<sup>", rf"(?:{AFTER_PUNCTUATION}|(?<=[^\W\d]{{4}}))<sup>\[?{NUMBERS}\]?</sup>"),
    ("<sup>", rf"<sup>{MARKS}</sup>"),
]
# A square or a cube after a word may be a power: metres².
SUPERSCRIPT = (
    rf"{AFTER_PUNCTUATION}(?<!\)){RAISED}|(?:(?<=[^\W\d]{{3}})|(?<=\b[12]\d{{3}}))"
    rf"(?<!{SUPERSCRIPTS})(?![²³](?!\w)){RAISED}"
)
# After a word, a number in brackets may be an index, a list or a key: items[1], "press [1]".
DOUBTFUL = rf"(?<![^\s(“\"*])(?P<word>[^\W_][^\s_\[\]=(]{{0,30}}+)(?P<gap>\s?)(?P<marks>{MARKS})"


def find(text: str, keywords: Keywords) -> Iterator[Edit]:
    for sign, pattern in CERTAIN:
        yield from (
            Edit(*mark.span()) for mark in (sign in text and re.finditer(pattern, text)) or ()
        )
    if not text.isascii():
        yield from (Edit(*mark.span()) for mark in re.finditer(SUPERSCRIPT, text))
    for mark in re.finditer(DOUBTFUL, text) if "[" in text else ():
        if _is_citation(mark, keywords):
            yield Edit(mark.start("gap"), mark.end())


def _is_citation(mark: re.Match[str], keywords: Keywords) -> bool:
    word, gap, marks = mark.group("word", "gap", "marks")
    if gap == "\n" or word[-1] == ":" or not marks[1:].lstrip("[")[0].isdecimal():
        return False
    ends_name = word.istitle() and re.compile(r"[A-Z][a-z]+ \Z").search(
        mark.string, max(mark.start() - 20, 0), mark.start()
    )
    if re.fullmatch(keywords.before_index, word) and (gap or not ends_name):
        return False
    numbers = [*map(int, re.findall(r"\d+", marks.partition("]")[0]))]
    if gap:
        is_key = re.compile(r" (?:for|to)\b").match(mark.string, mark.end())
        is_list = numbers != sorted(set(numbers)) or numbers[:3] == [1, 2, 3]
        return not (is_key or is_list or numbers[0] > 99)
    is_code = word[0].islower() and re.search(r"\.\w|[A-Z\d]", word)
    is_short = len(word) < 2 or (len(word) < 4 and word.islower() and numbers[0] < 10)
    return not (is_code or is_short)
