"""Markdown's links, of which only the label is read, and pronunciations, which look like them."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Container, Iterator
from contextlib import suppress

from fastspeech2.errors import InputError
from fastspeech2.text.annotations import BARRIER, Edit, FixedReading, Markup
from fastspeech2.text.front_end import FrontEnd

LABEL = r"\[([^\[\]]{0,300}+)"
TARGET = r"(?>(?:[^()\n]|\([^()\n]{0,200}+\)){0,2000})"
OPENING = rf"{LABEL}(?:\]\({TARGET}(?:\([^()\n]{{0,200}}+)?)?"
ADDRESS = r"""\S*+(?: ["'].*["'])?"""
SOUNDS = r"""/(?=.*(?:[ ɐ-˿æðθŋ']|\b[A-Z]{2}[012]\b))[^"/]+/?"""  # what few paths have
RESPELLING = (
    r"/(?:[A-Z]{2,5}|(?=.*[A-Z]{2})(?=.*[a-z])[A-Za-z]{1,8}(?:-[A-Za-z]{1,8})+)/"  # /shiv-AWN/
)
SURE_SOUNDS = r"[ɐ-˿æðθŋ]|\b[A-Z]{2}[012]\b|^[^a-z]*$"
SCHEME = r"<?(?:\w+://|(?:mailto|tel|sms|data|file|sandbox):|www\.)"
# What no remark in brackets is like: a scheme, an anchor, a path or a file's name.
SURE_ADDRESS = (
    r"(?![\w.+-]+@[\w.-]+(?<!\.png|\.jpg)$)"  # a mail address
    r"(?!(?!docs?/|src/)(?:[a-z]{1,4}/){2}[a-z]{1,6}$)"  # short choices: he/him/his
    rf"""(?:{SCHEME}|<?(?:#(?!\d+$)|\.{{0,2}}/|$"""
    r"|\S*?(?:\w\.[a-z][a-z\d]{1,4}(?![\w.])|[a-z]/(?:$|#|[\w.-]+/))"
    r"""|(?:LICEN[CS]E|NOTICE|README|COPYING|CHANGELOG|CONTRIBUTING)\b|\S+ ["']))"""
)
# A label of digits or of one letter is a citation or an index: [1][2], [i][j].
REFERENCE = rf"(?<![\w\]])(?=\[[^\[\]]{{0,300}}?[A-Za-z]{{2}}){LABEL}\]\[([\w .-]{{0,40}}+)\]"
# The link around an image, as a badge has it: [![Build](build.svg)](https://ci.example.com)
AROUND_IMAGE = (
    r"\[(?=!\[)|(?<=[)\]])\](?:\([^\s()]{1,2000}+(?: \"[^\"\n]{0,200}\")?\)|\[[\w .-]{1,40}+\])"
)
NAME = r"\[([\w.-][\w .-]{0,39})\]"
BRACKETED_LABEL = r"(?<=\])\]\(([^\s()]{1,2000}+)\)"  # the end of [[paper]](paper.pdf)
DEFINITION = (
    rf"(?m)^ {{0,3}}{NAME}: (?:(https?://\S{{1,2000}}+)|\S{{1,2000}}+)"
    r"""(?= *+$| ["'(].{0,200}["')] *+$)"""
)
OPEN_DEFINITION = rf"""(?m:^) {{0,3}}{NAME}: (?:\S++ ++(?:["'(].{{0,210}}+)?)?"""
# How far a reference's definition may lie from it. A stream forgets, and must not wait for ever.
DEFINED_BEFORE_CHARACTERS = 600
DEFINED_AFTER_CHARACTERS = 20_000
FIELD_DEFINED_AFTER_CHARACTERS = 200  # if it is like the fields of a log: [INFO][main]


def find(
    text: str, markup: Markup, language: FrontEnd, is_guess: bool, labels: Container[str]
) -> None:
    for link in re.finditer(rf"(?:(?<!\w)!)?{LABEL}\]\(({TARGET})\)", text):
        if _is_respelling(*link.groups()):
            with suppress(InputError):  # it is a path after all
                markup.fixed.append(_pronunciation(link, language))
        elif re.fullmatch(SOUNDS, link[2]):
            try:
                markup.fixed.append(_pronunciation(link, language))
            except InputError as error:
                if re.search(SURE_SOUNDS, link[2]):
                    markup.mistakes.append((link.start(1), str(error)))
                continue
        elif not re.fullmatch(ADDRESS, link[2]) or (is_guess and _may_be_remark(link)):
            continue
        _keep_label(link, markup)
    for part in re.finditer(AROUND_IMAGE, text) if "[![" in text else ():
        if part[0] == "[" or "[![" in text[max(part.start() - 900, 0) : part.start()]:
            markup.edits.append(Edit(*part.span()))
    for link in re.finditer(BRACKETED_LABEL, text) if "]](" in text else ():
        if re.match(SURE_ADDRESS, link[1]):
            markup.edits.append(Edit(*link.span()))
    doubtful = dict(unpaired(text, labels)) if is_guess else {}
    for link in re.finditer(REFERENCE, text):
        if link.start() not in doubtful:
            _keep_label(link, markup)
    for one in re.finditer(DEFINITION, text):
        if one[2] and one.start() not in doubtful:
            markup.edits.append(Edit(*one.span(), BARRIER))


def uses(text: str) -> dict[str, int]:
    """Each label that a link may be using, and the offset of its first use."""
    found = [*re.finditer(rf"(?:(?<=\])|(?!\[[\w .-]{{1,40}}\]:)){NAME}", text)]
    return {one[1].lower(): one.start() for one in reversed(found)}


def unpaired(text: str, labels: Container[str]) -> Iterator[tuple[int, int]]:
    """References with no definition, and definitions with no use. Both may be plain text.

    Yields where each starts, and how far the text must go before no partner can come.
    """
    used, defined = uses(text), defaultdict(list)
    for one in re.finditer(DEFINITION, text):
        label, limit = one[1].lower(), one.start() + DEFINED_BEFORE_CHARACTERS
        defined[label].append(one.end())
        if one[2] and label not in labels and used.get(label, limit) >= limit:
            yield one.start(), limit + len(label) + len("[]")
    for link in re.finditer(REFERENCE, text):
        start, ends = link.start(), defined[link[2].lower()]
        is_first = text[start - 1 : start] in ("", "\n") and " " not in link[1]
        is_field = (is_first or link[1].isupper()) and link[2] != link[1].lower()
        limit = start + (FIELD_DEFINED_AFTER_CHARACTERS if is_field else DEFINED_AFTER_CHARACTERS)
        if link[2] and bisect(ends, start - DEFINED_BEFORE_CHARACTERS) == bisect(ends, limit):
            yield start, limit


def _pronunciation(link: re.Match[str], language: FrontEnd) -> FixedReading:
    if not link[1].strip():
        raise InputError(f"{link[0]} needs a word between its square brackets")
    return FixedReading(*link.span(1), phonemes=language.phonemes(link[2], link[1]))


def _is_respelling(label: str, target: str) -> bool:
    """One syllable is like a path, unless it is alike: [Nguyen](/WIN/), not [Help](/FAQ/)."""
    if not re.fullmatch(RESPELLING, target):
        return False
    word, said = label.upper(), target.strip("/")
    is_alike = word.isalpha() and word != said and (word[0] == said[0] or word[-1] == said[-1])
    return "-" in said or is_alike


def _may_be_remark(link: re.Match[str]) -> bool:
    label, target = link.groups()
    if link[0][0] == "!" or target == label.strip("`"):
        return False
    is_call = re.match(r"[A-Za-z\d\]]", link.string[link.start() - 1 : link.start()])  # f[i](x.y)
    return not re.match(SCHEME if is_call else SURE_ADDRESS, target)


def _keep_label(link: re.Match[str], markup: Markup) -> None:
    markup.edits += [Edit(link.start(), link.start(1)), Edit(link.end(1), link.end())]
