"""Dates in digits, and the abbreviations of months and weekdays."""

import re

from fastspeech2.text.cldr.numbers import Number, Numbers
from fastspeech2.text.cldr.rule import (
    DASH,
    END,
    INNER_POINT,
    Match,
    any_of,
    before,
    joined,
    open_point,
    rule,
)
from fastspeech2.text.cldr.table import holds, short_months, short_names

DAY, MONTH, YEAR = r"(?:3[01]|[12]\d|0?[1-9])", r"(?:1[0-2]|0?[1-9])", r"[12]\d{3}"
LAST = r"(?![./]?\d)"
TIME_AHEAD = rf",?:? \d\d?(?:[:.][0-5]\d(?! ?[€%])| ?(?:h|u|uur|Uhr)(?![a-z])|{DASH}\d)"
COMMON_FRACTIONS = ("1/2", "1/3", "2/3", "1/4", "3/4")


class Dates:
    def __init__(self, numbers: Numbers):
        self.numbers, self.table = numbers, numbers.table
        table, locale = self.table, self.table.locale
        self.short_months = short_months(locale)
        self._weekdays = {a.lower(): b for a, b in short_names(locale.days).items()}
        self._homographs = table.homographs.split()
        month, weekday = (f"(?i:{any_of(one)}){END}" for one in (self.short_months, self._weekdays))
        any_month = rf"(?i:{any_of([*table.months, *self.short_months])}){END}"
        of = rf"(?:{table.joiners['date']} )?" if "date" in table.joiners else ""
        self._day_before = re.compile(rf"(?<![\d.,]){DAY}(?:[.:º°]|er)?[ -]?{of}\Z")
        self._has_point_ordinals = bool(numbers.suffixed(1, ".", "", table.months[0]))
        mark = r"[./-]|\. " if self._has_point_ordinals else "[./-]"
        self.number_rules = [
            rule(
                rf"(?P<day>{DAY})(?P<mark>{mark})(?P<month>{DAY})(?P=mark)"
                rf"(?P<year>{YEAR}|(?<! )\d\d){LAST}(?!-\d\d(?![./]))",
                self._full,
            ),
            rule(
                rf"(?P<year>{YEAR})(?P<mark>[./-])(?P<month>{MONTH})(?P=mark)(?P<day>{DAY}){LAST}"
                r"(?:T(?=\d\d:))?",
                self._full,
            ),
            rule(
                rf"(?P<day>{DAY})(?:/|(?P<point>\.))(?P<month>{MONTH}){LAST}"
                rf"(?(point)(?:{open_point(table)}|(?=\.)))",
                self._without_year,
            ),
            rule(
                rf"(?P<month>0[1-9]|1[0-2])/(?P<year>(?:19|20)\d\d){LAST}",
                lambda match: self.say("", match["month"], match["year"]),
            ),
        ]
        self.word_rules = [
            rule(
                rf"({weekday})\.? ?(?:{DASH}|(?P<word>[a-zà/]{{1,3}}) ) ?({weekday})"
                rf"(?:{INNER_POINT}|\.(?= \d))?",
                self._weekday_range,
            ),
            rule(
                rf"({month})(?:(?P<dated>\.?(?= {of}{YEAR}(?!\d)))|{INNER_POINT})?",
                self._month,
            ),
            rule(
                rf"({weekday})\.?(?=,? {DAY}(?:[./-]\d\d?[./-]|/\d|(?:\.|er|º)? {of}{any_month}))",
                lambda match: self._weekdays[match[1].lower()],
            ),
            rule(
                rf"({weekday})(?:(?P<timed>\.(?={TIME_AHEAD}))|{INNER_POINT})", self._lone_weekday
            ),
        ]

    def say(self, day: str, month: str, year: str, preceding: str = "") -> str | None:
        """Any of the three may be empty. None if there is no such date."""
        if not (0 < int(day or 1) <= 31 and 0 < int(month or 1) <= 12):
            return None
        name = month and self.table.months[int(month) - 1]
        of = self.table.joiners.get("date")
        if day:
            following = joined(of, name or self.table.months[0])
            ordinal = self.numbers.suffixed(int(day), ".", preceding, following)
            day = ordinal or self.numbers.cardinal(Number(day), preceding, following)
        if year:
            is_full = len(year) > 2
            year = (
                self.numbers.cardinal(Number(year), name) if is_full else self.numbers.group(year)
            )
        return f" {of} ".join(filter(None, (day, name, year))) if of else joined(day, name, year)

    def _full(self, match: Match) -> str | None:
        day, month, year = match.group("day", "month", "year")
        is_short = len(year) == 2 and match["mark"] != "/"  # 1.2.10 is a version
        is_cued = holds("before", self.table.date_cues, before(match))
        if is_short and not (is_cued or (len(day + month) == 4 and match["mark"] == ".")):
            return None
        if int(month) > 12 and len(year) == 4:  # the American order
            day, month = month, day
        return self.say(day, month, year, before(match))

    def _without_year(self, match: Match) -> str | None:
        day, month, preceding = match["day"], match["month"], before(match)
        is_cued = holds("before", self.table.date_cues, preceding)
        if match["point"]:
            is_time = holds("before", self.table.time_cues, preceding)
            is_padded = len(day + month) == 4 and not is_time
            is_date = self._has_point_ordinals and (is_cued or is_padded)
        else:
            is_date = (is_cued and match[0] not in COMMON_FRACTIONS) or "0" in (day[0], month[0])
        return self.say(day, month, "", preceding) if is_date else None

    def _month(self, match: Match) -> str | None:
        start = match.start()
        has_day = self._day_before.search(match.string, max(start - 10, 0), start)
        is_date = has_day or match["dated"] is not None
        return self.short_months[match[1].lower()] if is_date else None

    def _lone_weekday(self, match: Match) -> str | None:
        if match[1] in self._homographs:  # the French "mer", the Dutch "zo"
            return None
        is_cued = match["timed"] or holds("before", self.table.date_cues, before(match))
        return self._weekdays[match[1].lower()] if is_cued else None

    def _weekday_range(self, match: Match) -> str | None:
        to = self.table.range.say(kind="days", before=before(match))
        if word := match["word"]:
            if match[1] == match[3] and match[1] in self._homographs:  # "zwischen so und so"
                return None
            if word != to and word not in self.table.abbreviations:
                return None
            to = self.table.abbreviations.get(word, word)
        return joined(self._weekdays[match[1].lower()], to, self._weekdays[match[3].lower()])
