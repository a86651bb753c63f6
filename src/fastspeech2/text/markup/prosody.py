"""The values of SSML's <prosody>, <emphasis> and <break>.

A label counts from the voice's own way of speaking, and a number from the enclosing element's.
"""

import math
import re
from collections.abc import Mapping
from typing import TypeVar

from fastspeech2.errors import InputError
from fastspeech2.text.annotations import Change, Shape, Style
from fastspeech2.text.pauses import STRENGTHS, Break

T = TypeVar("T")

MAX_BREAK_SECONDS = 300
RATES = {"x-slow": 0.6, "slow": 0.8, "medium": 1, "fast": 1.25, "x-fast": 1.6, "default": 1}
SEMITONES = {"x-low": -4, "low": -2, "medium": 0, "high": 2, "x-high": 4, "default": 0}
PITCHES = {label: Change(2 ** (semitones / 12)) for label, semitones in SEMITONES.items()}
RANGES = {label: Change(1 + semitones / 5) for label, semitones in SEMITONES.items()}
VOLUMES = {"silent": -math.inf, "x-soft": -12, "soft": -6, "medium": 0, "loud": 3, "x-loud": 6}
EMPHASES = {"strong": 2.0, "moderate": 1.0, "none": 0.0, "reduced": -1.0}


def restyle(style: Style, attributes: dict[str, str], where: str) -> Style:
    values = {name: value.strip().lower() for name, value in attributes.items()}
    if unknown := values.keys() - {"rate", "pitch", "range", "volume", "contour", "duration"}:
        names = [name for name in unknown if ":" not in name and name != "xmlns"]
        if names:
            raise InputError(f"<prosody> has no attribute {min(names)}")
    if rate := values.get("rate"):
        style = style._replace(speed=RATES.get(rate) or style.speed * _rate(rate))
    if pitch := values.get("pitch"):
        style = style._replace(pitch=PITCHES.get(pitch) or _change(pitch).after(style.pitch))
    if width := values.get("range"):
        change = RANGES.get(width) or _change(width).after(style.pitch_range)
        style = style._replace(pitch_range=change)
    if volume := values.get("volume", "").replace("default", "medium"):
        energy = VOLUMES[volume] if volume in VOLUMES else style.energy + _decibels(volume)
        style = style._replace(energy=energy)
    if values.get("duration") or values.get("contour"):
        duration = _seconds(values["duration"]) if values.get("duration") else None
        shape = Shape(where, duration, _contour(values.get("contour", "")))
        style = style._replace(shapes=(*style.shapes, shape))
    return style


def emphasis(attributes: dict[str, str]) -> float:
    return _label(EMPHASES, attributes.get("level", "moderate"))


def pause(attributes: dict[str, str]) -> Break:
    if "time" not in attributes:
        return _label(STRENGTHS, attributes.get("strength", "medium"))
    seconds = _seconds(attributes["time"].strip().lower())
    if seconds > MAX_BREAK_SECONDS:
        raise InputError(f"a break lasts {MAX_BREAK_SECONDS} s at most")
    return Break(",", pause=seconds) if seconds else STRENGTHS["none"]


def _label(labels: Mapping[str, T], value: str) -> T:
    if value.strip().lower() not in labels:
        raise InputError(f"{value!r} is not one of {', '.join(labels)}")
    return labels[value.strip().lower()]


def _quantity(value: str, units: str, examples: str) -> tuple[float, str, bool]:
    """Parse a value into its number, its unit, and whether it has a sign."""
    match = re.fullmatch(rf"([+-]?)(\d{{1,6}}(?:\.\d{{0,20}})?|\.\d{{1,20}}) ?({units})", value)
    if not match:
        raise InputError(f"{value!r} is not like {examples}")
    return float(match[1] + match[2]), match[3], bool(match[1])


def _rate(value: str) -> float:
    number, unit, is_change = _quantity(value, "%|", "slow, 80%, +20% or 1.2")
    factor = is_change + number / (100 if unit else 1)
    if factor <= 0:
        raise InputError(f"a rate of {value} would never end")
    return factor


def _change(value: str) -> Change:
    number, unit, is_change = _quantity(value, "st|%|hz", "high, +2st, -10%, +30Hz or 200Hz")
    if unit == "hz":
        return Change(float(is_change), number)
    if unit == "st":
        return Change(2 ** (max(min(number, 99), -99) / 12))
    # Without a sign, Polly's 20% is a rise, and nobody wants a fifth of the pitch.
    return Change(max(number / 100 + (is_change or number <= 50), 0))


def _decibels(value: str) -> float:
    number, unit, is_change = _quantity(value, "db|%|", "loud, +6dB or +20%")
    if unit == "db":
        return number
    factor = is_change + number / 100  # of amplitude; SSML 1.0 counts a bare number from 100
    return 20 * math.log10(factor) if factor > 0 else -math.inf


def _seconds(value: str) -> float:
    bare = "|" if re.fullmatch(r"0|\d{2,}", value) else ""  # Azure's milliseconds
    number, unit, _ = _quantity(value, f"ms|s{bare}", "2s or 500ms")
    if number < 0:
        raise InputError(f"a time cannot be {value}")
    return number if unit == "s" else number / 1000


def _contour(value: str) -> tuple[tuple[float, Change], ...]:
    point = r"\(\s*(\d{1,3}(?:\.\d+)?)\s*%\s*,\s*([^()\s]+)\s*\)"
    if re.sub(point, "", value).strip(" ,"):
        raise InputError(f"{value!r} is not like (0%,+2st) (100%,-1st)")
    points = re.findall(point, value)
    return tuple(sorted((float(at) / 100, PITCHES.get(to) or _change(to)) for at, to in points))
