"""Digits that are typed: one-time codes, the last digits of a card, and a telephone's keys."""

from fastspeech2.text.english import numbers
from fastspeech2.text.english.normalise.codes import DONE, say_groups
from fastspeech2.text.english.normalise.context import is_plural, word_after
from fastspeech2.text.english.normalise.rule import DIGIT, IN_SENTENCE, Match, Rule, ahead, behind
from fastspeech2.text.english.normalise.years import is_counted

SECRET = r"(?i:(?:pass)?code|pin|otp|password|passkey|2fa|mfa|verification)"
CARD = r"\b(?i:card|account|acct|visa|mastercard|amex|number|phone|checking|savings|ssn|iban)\b"
WORD = r"[A-Za-z\d'-]{1,20}"
# Your code for Acme is 123456. Use 123456 as your code. Enter 123456 to sign in.
NAMED_BEFORE = (
    rf"\b{SECRET}(?: (?:for|to|from|has|you|we|number|that|on)(?: {WORD}){{0,4}}?)?(?: is| was"
    rf"| will be| to|:| is:) [\"“']?|\b{SECRET} [\"“']?"
)
NAMED_AFTER = rf"[\"”']? (?:is|as|for)(?: {WORD}){{1,4}}? {SECRET}\b"
TYPED = r"\b(?i:use|enter|type|input|key in|reply(?: with)?|quote) [\"“']?"
PURPOSE = (
    r"[\"”']? to (?:sign|log|verify|confirm|reset|unlock|activate|authenticate|access|continue)"
)
KEY_NAMES = {"*": "star", "#": "pound"}
PRESSED = r"\b(?i:press(?:es|ed|ing)?|dial(?:l?ed|l?ing)?|hit|tap|push|enter|followed by|key in)"


def _code(match: Match) -> str | None:
    if is_counted(match) or is_plural(word_after(match)):
        return None
    is_year = len(match[0]) == 4 and match[0][:2] in ("19", "20")
    is_named = behind(match, NAMED_BEFORE) and not (is_year and behind(match, r"(?:was|to) "))
    is_likely = "00" not in match[0][-2:] and (
        len(match[0]) > 4 or not (is_year or behind(match, r"(?i:use) "))
    )
    is_likely = is_likely and not ahead(match, " (?:as|for) (?:an?|the) ")
    is_typed = behind(match, TYPED) and (is_likely or ahead(match, PURPOSE))
    is_ending = len(match[0]) == 4 and behind(
        match, r"\b(?i:end(?:s|ed|ing)(?: in| with)?|last (?:4|four)(?: is|:)?) "
    )
    is_card = is_ending and (
        behind(match, rf"{CARD}(?: {WORD}){{1,5}} ") or not "1000" <= match[0] < "2100"
    )
    return (
        say_groups(match[0])
        if is_named or is_typed or is_card or ahead(match, NAMED_AFTER)
        else None
    )


def _masked(match: Match) -> str:
    is_said = behind(match, r"\b(?i:ending|ends|ending in|ends in|with) ")
    return ("" if is_said else "ending in ") + numbers.digits(match[1])


def _keys(match: Match) -> str:
    return " ".join(KEY_NAMES.get(key) or numbers.digits(key) for key in match[0])


MASK = r"(?>(?:[*xX•●·]{2,16}+(?:-| )?){1,4})"
RULES = [
    Rule(
        [DIGIT],
        rf"(?:\d{{4,8}}|\d{{3,4}}(?: |-)\d{{3,4}}|\d\d(?: \d\d){{2}}){DONE}(?![A-Za-z])",
        _code,
        unless=r"[\w.,-]",
    ),
    Rule(
        ["*", "•", "●", "·", *("x" * n for n in range(3, 17))],
        rf"(?=\S{{3}}){MASK}(\d{{3,4}}){DONE}",
        _masked,
        unless=r"[A-Za-z*]",
    ),
    Rule(
        ["x", "xx", "*", "•", ".", "…"],
        rf"(?:[*xX•]{{1,3}}|\.\.\.|…)-?(\d{{4}}){DONE}",
        _masked,
        rf"{CARD}:? \(?",
    ),
    Rule("*#", r"[*#]{1,2}\d[\d*]{0,20}#{1,2}|\*#[\d*#]{1,20}", _keys, unless=r"[\w*#]"),
    Rule("*#", r"[*#]\d{1,4}(?!\d)", _keys, r"\b(?i:dial\w*|press\w*|call|text) "),
    Rule(
        "*#",
        r"[*#](?![\w*#])",
        _keys,
        rf"{PRESSED}(?:{IN_SENTENCE}\b(?:or|and|then|by|the))?,? [\"“']?|\b(?:[a-z]{{3,}},? or"
        r"|then) ",
    ),
    Rule("*#", r"[*#](?=[\"”']? (?:key|button|sign|symbol)s?\b)", _keys),
    Rule("*#", r"""[*#](?=[)"”'])""", _keys, r"""(?<![^\s])[("“']"""),
    Rule("#", r"#(?![\w#])", "pound", rf"(?:{PRESSED}|{SECRET}(?: is)?:?) \d+"),
]
