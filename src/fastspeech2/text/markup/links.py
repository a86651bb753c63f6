"""Markdown's links, of which only the label is read, and pronunciations, which look like them."""

import re

from fastspeech2.errors import InputError
from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.markup.notes import WALL, Edit, Fixed, Markup

LABEL = r"\[([^\[\]]{0,300}+)"
TARGET = r"(?>(?:[^()\n]|\([^()\n]{0,200}+\)){0,2000})"
OPENING = rf"{LABEL}(?:\]\({TARGET}(?:\([^()\n]{{0,200}}+)?)?"
ADDRESS = r"""\S*+(?: ["'].*["'])?"""
SOUNDS = r"""/(?=.*(?:[ ɐ-˿æðθŋ']|\b[A-Z]{2}[012]\b))[^"/]+/?"""  # what no path has


def find(text: str, markup: Markup, language: FrontEnd) -> None:
    for link in re.finditer(rf"!?{LABEL}\]\(({TARGET})\)", text):
        label, target = link.groups()
        if re.fullmatch(SOUNDS, target):
            if not label.strip():
                raise InputError(f"{link[0]} needs a word between its square brackets")
            markup.fixed.append(Fixed(*link.span(1), phonemes=language.phonemes(target, label)))
        elif not re.fullmatch(ADDRESS, target):
            continue
        _keep_label(link, markup)
    # A label of digits or of one letter is a citation or an index: [1][2], [i][j].
    for link in re.finditer(rf"(?<![\w\]]){LABEL}\]\[[\w.-]{{0,30}}+\]", text):
        if re.search("[A-Za-z]{2}", link[1]):
            _keep_label(link, markup)
    for definition in re.finditer(r"(?m)^ {0,3}\[[\w.-]{1,30}\]: https?://\S++", text):
        markup.edits.append(Edit(*definition.span(), WALL))


def _keep_label(link: re.Match[str], markup: Markup) -> None:
    markup.edits += [Edit(link.start(), link.start(1)), Edit(link.end(1), link.end())]
