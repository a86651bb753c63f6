"""Times of day, durations, and scores."""

import re

from fastspeech2.text.cldr.amounts import Amounts
from fastspeech2.text.cldr.rule import (
    DASH,
    END,
    INNER_POINT,
    Match,
    after,
    any_of,
    before,
    joined,
    neighbours,
    rule,
)
from fastspeech2.text.cldr.table import holds, mentions

HOUR, SIXTY = r"(?:2[0-4]|[01]?\d)", r"[0-5]\d"
DURATIONS = ("duration-hour", "duration-minute", "duration-second")
PERIOD = rf"(?P<period>[AaPp])(?:\. ?)?[Mm]{END}(?:{INNER_POINT})?"


class Times:
    def __init__(self, amounts: Amounts):
        self.amounts, self.numbers, self.table = amounts, amounts.numbers, amounts.table
        table, units = self.table, amounts.units
        suffix = rf"(?:{table.time_suffixes}){END}"
        self._durations = {
            word: unit
            for unit in DURATIONS[:2]
            for word in (
                *(s.rstrip(".") for s in units.symbols if units.unit_of(s) == unit),
                *(units.name(unit, count) for count in (1, 2)),
            )
            if not re.fullmatch(suffix, word)
        }
        self._range_ahead = re.compile(
            rf" ?{DASH} ?{HOUR}\.(?:00|30|15|45)(?!\d| ?{units.pattern})"
            rf"|(?: ?{DASH} ?| \w{{1,4}} ){HOUR}(?:[.:]{SIXTY})? ?{suffix}"
        )
        self._unit_ahead = re.compile(rf" ?{units.pattern}")
        period = rf"(?: ?{PERIOD})?" if table.period else "(?P<period>)"
        self.rules = [
            rule(
                rf"(\d{{1,3}}):({SIXTY})(?::({SIXTY}))? ?({any_of(self._durations)}){END}"
                rf"(?:{INNER_POINT})?",
                self._duration,
            ),
            rule(
                rf"(?P<hour>{HOUR})(?:(?P<mark>[:.,]| ?(?:{table.hour_letters}) ?)"
                rf"(?P<minute>{SIXTY})(?::(?P<second>{SIXTY})|(?<![:.,]\d\d) ?min{END})?)?"
                r"(?![.:,]?\d)"
                rf"(?: ?(?P<suffix>{suffix})(?:(?<=[hs]){INNER_POINT})?)?{period}",
                self._read,
            ),
        ]
        self.score = rule(r"(\d{1,3}):(\d{1,3}(?:\.\d{3})+|\d{1,9})(?![.:,]?\d)", self._score)

    def say(self, hour: int, minute: int, second: int = 0, period: str = "", **context: str) -> str:
        """`period` is a or p, on a clock of twelve hours."""
        field, count = self.numbers.field, self.amounts.count
        said = self.table.time.say(
            hour=field(hour),
            minute=field(minute),
            second=second,
            next_hour=field(hour % 12 + 1),
            hours=count(hour, DURATIONS[0]),
            minutes=count(minute, DURATIONS[1]),
            **context,
        )
        return joined(
            said,
            joined(self.table.joiners["and"], count(second, DURATIONS[2])) if second else "",
            period and (self.table.period.say(period=period, hour=hour) or f"{period}. m."),
        )

    def duration(self, hours: int, minutes: int, seconds: int) -> str:
        counts = zip((hours, minutes, seconds), DURATIONS, strict=True)
        *first, last = [self.amounts.count(*one) for one in counts if one[0]] or [
            self.amounts.count(0, DURATIONS[2])
        ]
        return joined(*first, self.table.joiners["and"] if first else "", last)

    def _duration(self, match: Match) -> str:
        counts = [int(count) for count in match.groups()[:3] if count]
        is_hours = self._durations[match[4]] == DURATIONS[0]
        return self.duration(*([*counts, 0][:3] if is_hours else [0, *counts][-3:]))

    def _read(self, match: Match) -> str | None:
        if not self._is_time(match):
            return None
        hour, minute, second = (int(match[name] or 0) for name in ("hour", "minute", "second"))
        mark, suffix, period = (match[name] or "" for name in ("mark", "suffix", "period"))
        context = {"suffix": suffix, "before": before(match), "after": after(match)}
        if match["second"] and not (suffix or period) and self._is_duration(match):
            return self.duration(hour, minute, second)
        return self.say(hour, minute, second, period.lower(), mark=mark.strip(), **context)

    def _is_time(self, match: Match) -> bool:
        mark, text, end = match["mark"], match.string, match.end()
        if match["period"] or (mark and mark not in ".,") or (mark == "." and match["suffix"]):
            return True
        if not (mark or match["suffix"]) or self._unit_ahead.match(text, end):
            return False
        preceding = before(match)
        if mark == "." and (
            re.match(r"0\d", match["hour"])
            or self._range_ahead.match(text, end)
            or re.search(rf"\b{HOUR} \. (?:00|15|30|45) {DASH}$", preceding)
        ):
            return True
        return holds("before", self.table.time_cues, preceding)

    def _is_duration(self, match: Match) -> bool:
        is_cued = mentions(self.table.duration_cues, neighbours(match))
        return is_cued and not holds("before", self.table.time_cues, before(match))

    def _score(self, match: Match) -> str:
        first, second = (self.numbers.spell(int(one.replace(".", ""))) for one in match.groups())
        kind = "score" if len(match[2]) == 1 else "ratio"
        return joined(first, self.table.range.say(kind=kind), second)
