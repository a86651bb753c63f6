"""A voice's speakers, and blends of them such as af_heart(2)+af_bella(1)."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np

from fastspeech2.audio.spectra import RATE, Floats
from fastspeech2.errors import InputError
from fastspeech2.text.languages import BRITISH, ENGLISH

ACCENTS = {"en-us": ENGLISH, "en-gb": BRITISH}  # with the front end of each; the default first
BRITISH_REGIONS = "gb uk ie au nz za in".split()
SEXES = ("female", "male")
MAX_TUNING_SEMITONES = 48
MAX_BLEND_CHARACTERS = 1000
LISTED_NAMES = 5  # in an error
CACHED_BLENDS = 256
WEIGHTED = re.compile(r"(.*)\(([^()]*)\)")


@dataclass(frozen=True)
class Speaker:
    name: str
    pitch: float  # median, in Hz
    low: float | None = None  # its 5th percentile, from format 3 on
    high: float | None = None  # and its 95th
    tuning: float = 0.0  # semitones, added to the pitch that the model predicts
    accent: str | None = None  # only in English
    sex: str | None = None

    @classmethod
    def of(cls, entry: dict[str, Any], language: str) -> Self:
        """From a stored entry. Before format 5, every English speaker was American."""
        low, high = (entry.get(end) and float(entry[end]) for end in ("low", "high"))
        numbers = float(entry["pitch"]), low, high, float(entry.get("tuning", 0))
        default, sex = default_accent(language), entry.get("sex")
        accent = default and (entry.get("accent") or default)
        if accent not in (None, *ACCENTS) or sex not in (None, *SEXES):
            raise ValueError("no such accent or sex")
        return cls(str(entry["name"]), *numbers, accent, sex)

    def tag(self, language_tag: str) -> str:
        """As clients write it, such as en-GB. The accent comes before the voice's language."""
        code, dash, region = (self.accent or language_tag).partition("-")
        return code + dash + region.upper()

    def is_possible(self) -> bool:
        hertz = [x for x in (self.pitch, self.low, self.high) if x is not None]
        return all(0 < x < RATE / 2 for x in hertz) and abs(self.tuning) <= MAX_TUNING_SEMITONES


@dataclass(frozen=True, eq=False)
class Blend:
    """Who says a sentence. A single speaker is a blend with one share."""

    speaker: Speaker
    shares: Floats  # [speakers], which add up to 1


class Speakers:
    """All those of one voice. can_blend: whether its graphs take shares."""

    def __init__(self, speakers: list[Speaker], can_blend: bool = True):
        self.all, self._can_blend = speakers, can_blend
        self.names = [speaker.name for speaker in speakers]
        self.find = lru_cache(maxsize=CACHED_BLENDS)(self._find)

    def has(self, name: str) -> bool:
        """Whether it is one of theirs, or a blend that starts with one."""
        return name in self.names or first_speaker(name) in self.names

    def matching(self, usual: Speaker, accent: str | None, sex: str | None) -> Speaker:
        """The first speaker with that accent and sex, as far as there is one. `usual` wins ties."""
        if sex and not any(one.sex for one in self.all):
            return (min if sex == "male" else max)(self.all, key=lambda one: one.pitch)
        accent, usual_sex = accent or usual.accent, sex or usual.sex

        def misfit(one: Speaker) -> tuple[bool, ...]:
            return sex not in (None, one.sex), one.accent != accent, one.sex != usual_sex

        return min([usual, *self.all], key=misfit)

    def _find(self, name: str) -> Blend:
        weights = {name: 1.0} if name in self.names else parse_blend(name, self.names)
        if unknown := [part for part in weights if part not in self.names]:
            raise InputError(f"no speaker {unknown[0][:60]!r}: {suggest(unknown[0], self.names)}")
        if len(weights) > 1 and not self._can_blend:
            raise InputError(
                "this voice is too old to blend its speakers: train it once more on its corpus, "
                "with --from and --steps 1"
            )
        shares = np.array([weights.get(one, 0) for one in self.names]) / sum(weights.values())
        parts = [self.all[self.names.index(part)] for part in weights]

        def commonest(trait: str) -> str | None:
            values = [getattr(one, trait) for one in parts]
            return max(values, key=lambda x: np.dot([*weights.values()], [y == x for y in values]))

        pitch, tuning = (shares @ [(one.pitch, one.tuning) for one in self.all]).tolist()
        mixed = Speaker(name, pitch, None, None, tuning, commonest("accent"), commonest("sex"))
        return Blend(mixed, shares.astype(np.float32))


def accent_of(tag: str | None) -> str | None:
    """The nearest accent to a tag such as en-AU, or to a name such as en-GB-SoniaNeural."""
    if not (found := re.match(r"en[-_]([a-z]{2})(?![a-z])", (tag or "").lower())):
        return None
    return "en-gb" if found[1] in BRITISH_REGIONS else "en-us"


def reading_language(accent: str | None, language: str) -> str:
    """The front end for a speaker of a voice in `language`: an accent has its own."""
    return ACCENTS[accent] if accent else language


def default_accent(language: str) -> str | None:
    return next((accent for accent, code in ACCENTS.items() if code == language), None)


def first_speaker(name: str) -> str:
    """A blend's first speaker, or else the name itself."""
    return re.split("[(+]", name)[0].strip()


def parse_blend(text: str, names: Collection[str]) -> dict[str, float]:
    """The weight of each name in a(2)+b. `names` are only for an error to suggest."""
    if len(text) > MAX_BLEND_CHARACTERS:
        raise InputError(f"a blend may have at most {MAX_BLEND_CHARACTERS} characters")
    weights: dict[str, float] = {}
    for part in map(str.strip, text.split("+")):
        found = WEIGHTED.fullmatch(part)
        name, weight = (found[1].strip(), found[2].strip()) if found else (part, "1")
        if not re.fullmatch(r"(?=.*[1-9])\d{0,9}\.?\d{0,20}", weight, re.ASCII):
            raise InputError(
                f"in the blend {text[:60]!r}, a weight must be a number above 0, "
                f"as in a(2)+b(0.5): {suggest(name, names)}"
            )
        weights[name] = weights.get(name, 0) + float(weight)
    return weights


def suggest(name: str, names: Collection[str], owner: str = "voice") -> str:
    """For an error: all of a few names, or else those nearest to `name`."""
    from difflib import get_close_matches

    if len(names) <= LISTED_NAMES:
        return f"this {owner} has {', '.join(names)}"
    nearest = get_close_matches(name[:60].lower(), names, LISTED_NAMES, 0)
    return f"the nearest names are {', '.join(nearest)}"
