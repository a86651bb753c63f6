"""What recordings do not tell of their speakers: each one's accent and sex."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from fastspeech2.errors import InputError
from fastspeech2.voices.speakers import ACCENTS, SEXES, Speaker, default_accent


@dataclass(frozen=True)
class Traits:
    """Each rule is VALUE or NAME=VALUE, where a name may have * and ?. The last that fits wins."""

    accents: Sequence[str] = ()
    sexes: Sequence[str] = ()
    known: Sequence[Speaker] = ()  # of an earlier voice or run, for speakers that no rule fits

    def accent(self, name: str, language: str, noted: str | None = None) -> str | None:
        """By the rules, or else the corpus's note, a known namesake or the first known speaker."""
        if not (default := default_accent(language)):
            return None
        known = next(iter([*self._namesakes(name), *self.known]), None)
        return _value(self.accents, name) or noted or (known and known.accent) or default

    def sex(self, name: str) -> str | None:
        return _value(self.sexes, name) or next((one.sex for one in self._namesakes(name)), None)

    def check(self, names: Collection[str], language: str) -> None:
        if self.accents and not default_accent(language):
            raise InputError(f"--accent is only for English, and not for --language {language}")
        for flag, rules, values in (("accent", self.accents, ACCENTS), ("sex", self.sexes, SEXES)):
            for rule in rules:
                if not (found := {_value([rule], name) for name in names} - {None}):
                    raise InputError(f"--{flag} {rule} fits none of {', '.join(sorted(names))}")
                if found - {*values}:
                    raise InputError(f"--{flag} must be {' or '.join(values)}, not {rule!r}")

    def _namesakes(self, name: str) -> list[Speaker]:
        return [one for one in self.known if one.name == name]


NO_TRAITS = Traits()


def _value(rules: Sequence[str], name: str) -> str | None:
    for pattern, _, value in (rule.rpartition("=") for rule in reversed(rules)):
        if pattern == name or fnmatchcase(name, pattern or "*"):
            return value.strip().lower().replace("_", "-")
    return None
