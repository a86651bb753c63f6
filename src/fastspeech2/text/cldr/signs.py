"""Signs that are words. Some are said only beside a number, or in a web address."""

import re

from fastspeech2.text.cldr.rule import Match, Rule, any_of, rule
from fastspeech2.text.cldr.table import Table

MAX_ADDRESS_CHARACTERS = 300
ADDRESS = re.compile(r"(?:://|www\.|\w@\w|\w\.[a-z]{2,4}/)\S*\Z|https?:/?\Z")
ALWAYS = "&+=×÷§@±−≈≠√∞"
# Where each other sign is said.
CONDITIONAL = (
    r"(?<=\w)\.(?=[a-z\d])"  # index.html
    r"|[#~<>≤≥](?= ?[-−€$£]?\d)|(?<= )[<>≤≥](?= )"
    r"|(?:(?<=\d)|(?<=\d ))[*/^](?= ?\d)|(?<=[\w%€])/(?=\d)"
)


def rules(table: Table) -> list[Rule]:
    signs = table.signs | {".": table.signs.get("dot", table.signs["."])}

    def in_address(match: Match) -> str | None:
        text, at = match.string, match.start()
        is_later = ADDRESS.search(text, max(at - MAX_ADDRESS_CHARACTERS, 0), at + 1)
        is_in_name = re.compile(r"[\w.-]{1,64}@\w").match(text, at)
        return signs[match[0]] if is_later or is_in_name else None

    return [
        rule(r"(?<=[^\W\d]|€)/(?=100 ?[a-z])", lambda match: table.joiners["per"]),  # l/100 km
        rule(rf"{any_of(ALWAYS)}|{CONDITIONAL}", lambda match: signs[match[0]]),
        rule(r"(?:(?<=\d)|(?<=\d ))[xX](?= ?\d)", lambda match: signs["×"]),
        rule("⁄", lambda match: signs["÷"]),
        rule(r"(?<=\S)[-_/:.#?](?=[\w/])", in_address),
    ]
