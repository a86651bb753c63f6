"""Signs that are words. Some are said only beside a number, or in a web address."""

import re

from fastspeech2.text.cldr.rule import END, Match, Rule, any_of, before, rule
from fastspeech2.text.cldr.table import Table, holds

MAX_ADDRESS_CHARACTERS = 300
ADDRESS = re.compile(r"(?:://|www\.|\w@\w|\w\.[a-z]{2,4}/)\S*\Z|https?:/?\Z")
MAILBOX = re.compile(r"[\w.-]{1,64}@\w")
ALWAYS = "&+=×÷§@±−≈≠√∞"
# Where each other sign is said.
CONDITIONAL = (
    r"(?<=\w)\.(?=[a-z\d])"  # index.html
    r"|[#~<>≤≥](?= ?[-−€$£]?\d)|(?<= )[<>≤≥](?= )"
    r"|(?:(?<=\d)|(?<=\d ))[*^](?= ?\d)"
)
# A cross or a slash between numbers. The unit after the last number tells a size from a product.
INFIX = (
    r"(?:(?:(?<=[\dm])|(?<=[\dm] ))[xX×]|(?:(?<=[\w%€])(?=/\d)|(?<=\d)|(?<=\d ))/)"
    r"(?= ?(?P<right>\d{1,15})(?:(?:[.,]| ?[xX×] ?)\d{1,15}){0,3} ?(?P<unit>[^\W\d]{1,20}|=|))"
)


def rules(table: Table) -> list[Rule]:
    signs = table.signs | {".": table.signs.get("dot", table.signs["."])}

    def in_address(match: Match) -> str | None:
        return signs[match[0]] if is_in_address(match) else None

    def infix(match: Match) -> str | None:
        sign = "/" if match[0] == "/" else "×"
        said = table.infix.say(sign=sign, before=before(match), **match.groupdict())
        return signs[sign] if said is None or _continues_address(match) else said

    def rate(match: Match) -> str | None:
        """As in "3 fois/jour". The slash of "jour/nuit" only separates, unless that is counted."""
        preceding = before(match)
        is_pair = holds("before", rf"(?<!\b\d )(?<!\b\d\d )(?:{table.rates})", preceding)
        is_counted = re.search(r"\d[^:]*$", preceding) and not is_pair
        return per if is_counted and not is_in_address(match) else None

    per = table.joiners["per"]
    return [
        rule(r"(?<=[^\W\d]|€)/(?=100 ?[a-z])", lambda match: table.joiners.get("per 100", per)),
        rule(rf"(?<=[^\W\d]|\.)/(?=(?i:{table.rates}){END}(?!/))", rate),
        rule(INFIX, infix),
        # As one reading, so that the end of "voorbeeld.nl" is no abbreviation.
        rule(r"(?<=\w)\.([a-z]{2,3})(?!\w)", lambda match: f"{signs['.']} {match[1]}"),
        rule(rf"{any_of(ALWAYS)}|{CONDITIONAL}", lambda match: signs[match[0]]),
        rule("⁄", lambda match: signs["÷"]),
        rule(r"(?<=\S)[-_/:.#?](?=[\w/])", in_address),
    ]


def is_in_address(match: Match) -> bool:
    return _continues_address(match) or bool(MAILBOX.match(match.string, match.start()))


def _continues_address(match: Match) -> bool:
    at = match.start()
    return bool(ADDRESS.search(match.string, max(at - MAX_ADDRESS_CHARACTERS, 0), at + 1))
