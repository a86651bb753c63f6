"""Numbers with a suffix, such as 3., 1er and 2ª, and Roman numerals."""

from fastspeech2.text.cldr.numbers import ROMAN, Numbers, from_roman
from fastspeech2.text.cldr.rule import (
    CAPITAL,
    END,
    INNER_POINT,
    Match,
    after,
    before,
    open_point,
    rule,
)

# Letters that only look like numerals: "Georg C. Lichtenberg", "S. V. Rachmaninow".
INITIAL = rf"[LC]\b|(?<=\b{CAPITAL}\. )[IVX]\. {CAPITAL}"


class Ordinals:
    def __init__(self, numbers: Numbers):
        self.numbers, table = numbers, numbers.table
        letters = rf"(?P<suffix>{table.suffixes})(?:(?<=[°ºª])|{END})(?!(?<=[°º]) ?[CFc]\b)"
        # Markdown takes "3. Mai" at the start of a line for a list, and leaves a colon there.
        point = rf"(?P<point>{open_point(table)}|(?=\.)|(?P<listed>:))(?!\.?\d|\.\.)"
        self.suffixed = rule(
            rf"(?<![\w,])(?<!\d[.:])(?P<number>\d{{1,3}}[ .]000|\d{{1,6}})(?:{letters}|{point})",
            self._suffixed,
        )
        self.roman = rule(
            rf"(?!{INITIAL})(?P<numeral>{ROMAN})(?<=[IVXLC])(?:{letters}|{END}(?!['-]\w)"
            rf"(?P<point>{INNER_POINT})?)",
            self._roman,
        )
        self.dotted_roman = rule(
            rf"(?P<numeral>{ROMAN})(?<=[IVX])(?P<point>{open_point(table)})", self._dotted_roman
        )

    def _suffixed(self, match: Match) -> str | None:
        preceding, suffix = before(match), match["suffix"] or "."
        if match["listed"]:
            line = match.string[max(match.start() - 1, 0) : match.start()]
            if line not in "\n":
                return None
            preceding, suffix = "", ":"
        value = int(self.numbers.parse(match["number"]).whole)
        return self.numbers.suffixed(value, suffix, preceding, after(match))

    def _roman(self, match: Match) -> str | None:
        is_dotted = match["point"] or match.string.startswith(".", match.end())
        return self.numbers.table.roman.say(
            numeral=match["numeral"],
            number=self.numbers.field(from_roman(match["numeral"])),
            suffix=match["suffix"] or "." * bool(is_dotted),
            before=before(match),
            after=after(match),
        )

    def _dotted_roman(self, match: Match) -> str | None:
        """As in "im II. Weltkrieg". The suffix R keeps initials and rulers from the other rules."""
        value = from_roman(match["numeral"])
        return self.numbers.suffixed(value, "R.", before(match), after(match))
