"""Markdown's links, of which only the label is read, and pronunciations, which look like them."""

import re
from collections.abc import Iterator

from fastspeech2.errors import InputError
from fastspeech2.text.annotations import BARRIER, Edit, FixedReading, Markup
from fastspeech2.text.front_end import FrontEnd

LABEL = r"\[([^\[\]]{0,300}+)"
TARGET = r"(?>(?:[^()\n]|\([^()\n]{0,200}+\)){0,2000})"
OPENING = rf"{LABEL}(?:\]\({TARGET}(?:\([^()\n]{{0,200}}+)?)?"
ADDRESS = r"""\S*+(?: ["'].*["'])?"""
SOUNDS = r"""/(?=.*(?:[ ɐ-˿æðθŋ']|\b[A-Z]{2}[012]\b))[^"/]+/?"""  # what no path has
# What no remark in brackets is like: a scheme, an anchor, a path or a file's name.
SURE_ADDRESS = (
    r"""<?(?:\w+://|(?:mailto|tel|sms|data|file|sandbox):|www\.|#(?!\d+$)|\.{0,2}/|$"""
    r"|\S*?(?:\w\.[a-z][a-z\d]{1,4}(?![\w.])|[a-z]/(?:$|#|[\w.-]+/))"
    r"""|(?:LICEN[CS]E|NOTICE|README|COPYING|CHANGELOG|CONTRIBUTING)\b|\S+ ["'])"""
)
# A label of digits or of one letter is a citation or an index: [1][2], [i][j].
REFERENCE = rf"(?<![\w\]])(?=\[[^\[\]]{{0,300}}?[A-Za-z]{{2}}){LABEL}\]\[([\w.-]{{0,30}}+)\]"
DEFINITION = r"(?m)^ {0,3}\[([\w.-]{1,30})\]: (?:(https?://\S++)|\S)"
DEFINED_BEFORE_CHARACTERS = 600  # a stream forgets what is older


def find(text: str, markup: Markup, language: FrontEnd, is_guess: bool) -> None:
    for link in re.finditer(rf"(?:(?<!\w)!)?{LABEL}\]\(({TARGET})\)", text):
        label, target = link.groups()
        if re.fullmatch(SOUNDS, target):
            if not label.strip():
                raise InputError(f"{link[0]} needs a word between its square brackets")
            markup.fixed.append(
                FixedReading(*link.span(1), phonemes=language.phonemes(target, label))
            )
        elif not re.fullmatch(ADDRESS, target) or (is_guess and _may_be_remark(link)):
            continue
        _keep_label(link, markup)
    doubtful = {link.start() for link in undefined(text)} if is_guess else set()
    for link in re.finditer(REFERENCE, text):
        if link.start() not in doubtful:
            _keep_label(link, markup)
    markup.edits += [Edit(*one.span(), BARRIER) for one in re.finditer(DEFINITION, text) if one[2]]


def undefined(text: str) -> Iterator[re.Match[str]]:
    """References that have no definition, and so may be plain text, as in [INFO][main]."""
    defined = {one[1].lower(): one.start() for one in re.finditer(DEFINITION, text)}
    for link in re.finditer(REFERENCE, text):
        at = defined.get(link[2].lower())
        if link[2] and (at is None or at < link.start() - DEFINED_BEFORE_CHARACTERS):
            yield link


def _may_be_remark(link: re.Match[str]) -> bool:
    label, target = link.groups()
    return link[0][0] != "!" and target != label.strip("`") and not re.match(SURE_ADDRESS, target)


def _keep_label(link: re.Match[str], markup: Markup) -> None:
    markup.edits += [Edit(link.start(), link.start(1)), Edit(link.end(1), link.end())]
