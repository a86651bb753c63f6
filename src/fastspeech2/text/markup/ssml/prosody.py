"""The values of SSML's <prosody>, <emphasis> and <break>.

A label counts from the voice's own way of speaking, and a number from the enclosing element's.
"""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from fastspeech2.errors import InputError
from fastspeech2.text.annotations import Change, Shape, Style
from fastspeech2.text.pauses import STRENGTHS, Break

T = TypeVar("T")

MAX_BREAK_SECONDS = 300
MAX_DURATION = "amazon:max-duration"
ATTRIBUTES = ("rate", "pitch", "range", "volume", "contour", "duration")
SEMITONES = {"x-low": -4, "low": -2, "medium": 0, "high": 2, "x-high": 4, "default": 0}
RANGES = {label: Change(1 + semitones / 5) for label, semitones in SEMITONES.items()}
EMPHASES = {"strong": 2.0, "moderate": 1.0, "none": 0.0, "reduced": -1.0}


class Dialect(NamedTuple):
    """What the labels mean, and the percentages that have no sign."""

    rates: dict[str, float]
    pitches: dict[str, Change]
    volumes: dict[str, float]  # dB
    strengths: dict[str, Break]
    percent_sign: str  # that is understood before one


W3C = Dialect(
    {"x-slow": 0.6, "slow": 0.8, "medium": 1, "fast": 1.25, "x-fast": 1.6, "default": 1},
    {label: Change(2 ** (semitones / 12)) for label, semitones in SEMITONES.items()},
    {"silent": -math.inf, "x-soft": -12, "soft": -6, "medium": 0, "loud": 3, "x-loud": 6},
    STRENGTHS,
    "",
)
AZURE = Dialect(
    dict(zip(W3C.rates, (0.5, 0.64, 1, 1.55, 2, 1), strict=True)),
    dict(zip(W3C.pitches, map(Change, (0.55, 0.8, 1, 1.2, 1.45, 1)), strict=True)),
    dict(zip(W3C.volumes, (-math.inf, -14, -8, -4.4, -1.9, 0), strict=True)),
    {label: one._replace(rest=0.25 * i) for i, (label, one) in enumerate(STRENGTHS.items())},
    "+",
)
# Azure's namespace, or the name of one of its voices, such as en-US-AvaNeural.
AZURE_SIGNS = r"""<mstts:|xmlns:mstts\s*=|\bname\s*=\s*["'](?:[\w:-]++(?<=Neural)["']|Microsoft )"""


def dialect_of(text: str) -> Dialect:
    return AZURE if re.search(AZURE_SIGNS, text) else W3C


def restyle(style: Style, attributes: dict[str, str], where: str, dialect: Dialect) -> Style:
    if unknown := [
        name for name in attributes if ":" not in name and name not in (*ATTRIBUTES, "xmlns")
    ]:
        raise InputError(f"<prosody> has no attribute {unknown[0]}: it has {', '.join(ATTRIBUTES)}")
    values = {
        name: re.sub(r"^(?=[\d.]++ ?%$)", dialect.percent_sign, value.strip().lower())
        for name, value in attributes.items()
    }
    is_limited = any(shape.is_limit for shape in style.shapes)  # Polly then sets the speed alone
    if (rate := values.get("rate")) and not is_limited:
        style = style._replace(speed=dialect.rates.get(rate) or style.speed * _rate(rate))
    if pitch := values.get("pitch"):
        change = dialect.pitches.get(pitch) or _change(pitch).after(style.pitch)
        style = style._replace(pitch=change)
    if width := values.get("range"):
        change = RANGES.get(width) or _change(width).after(style.pitch_range)
        style = style._replace(pitch_range=change)
    if volume := values.get("volume"):
        labels = dialect.volumes | {"default": 0}
        energy = labels[volume] if volume in labels else style.energy + _decibels(volume)
        style = style._replace(energy=energy)
    if values.get("duration") or values.get("contour"):
        duration = seconds(values["duration"]) if values.get("duration") else None
        shape = Shape(where, duration, _contour(values.get("contour", ""), dialect))
        style = style._replace(shapes=(*style.shapes, shape))
    if (limit := values.get(MAX_DURATION)) and not is_limited:
        style = style._replace(shapes=(*style.shapes, Shape(where, seconds(limit), is_limit=True)))
    return style


def emphasis(attributes: dict[str, str]) -> float:
    return _label(EMPHASES, attributes.get("level", "moderate"))


def pause(attributes: dict[str, str], dialect: Dialect) -> Break:
    if "time" in attributes:
        return exact_pause(seconds(attributes["time"]))
    return _label(dialect.strengths, attributes.get("strength", "medium"))


def exact_pause(length: float) -> Break:
    if length > MAX_BREAK_SECONDS:
        raise InputError(f"a break lasts {MAX_BREAK_SECONDS} s at most")
    return Break(",", pause=length) if length else STRENGTHS["none"]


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
        raise InputError(f"a rate of {value} would never end: for half the speed, write -50%")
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


def seconds(value: str) -> float:
    value = value.strip().lower()
    bare = "|" if re.fullmatch(r"0|\d{2,}", value) else ""  # Azure's milliseconds
    number, unit, _ = _quantity(value, f"ms|s{bare}", "2s or 500ms")
    if number < 0:
        raise InputError(f"a time cannot be {value}: write it like 2s or 500ms")
    return number if unit == "s" else number / 1000


def _contour(value: str, dialect: Dialect) -> tuple[tuple[float, Change], ...]:
    point = r"\(\s*(\d{1,3}(?:\.\d+)?)\s*%\s*,\s*([^()\s]+)\s*\)"
    if re.sub(point, "", value).strip(" ,"):
        raise InputError(f"{value!r} is not like (0%,+2st) (100%,-1st)")
    points, labels = re.findall(point, value), dialect.pitches
    return tuple(sorted((float(at) / 100, labels.get(to) or _change(to)) for at, to in points))
