"""The elements that Polly, Google and Azure add to SSML. Their prefixes are left out here."""

import re

from fastspeech2.errors import InputError
from fastspeech2.text.annotations import Shape, Silence, Style
from fastspeech2.text.markup.ssml import prosody
from fastspeech2.text.markup.ssml.mistakes import required
from fastspeech2.text.pauses import SENTENCE, STRENGTHS, Break, merge
from fastspeech2.text.symbols import ENDINGS

SETTINGS = ("silence", "audioduration")  # Azure's: each holds until its parent ends, or the next
SILENT_GAPS = {
    "leading": (),
    "tailing": (),
    "sentenceboundary": ENDINGS,
    "comma": (",",),
    "enumerationcomma": (),
    "semicolon": (";",),
}
BREATH_SECONDS = {"x-short": 0.15, "short": 0.25, "long": 0.5, "x-long": 0.7}
SECONDS_PER_UNIT = {"h": 3600, "min": 60, "s": 1, "ms": 0.001, None: 1}


def restyle(name: str, attributes: dict[str, str], style: Style, where: str) -> Style | None:
    """The style within an element, or None if the element is unknown or cannot be followed."""
    if name in ("effect", "express-as"):
        is_whisper = attributes.get("name", attributes.get("style", "")).startswith("whisper")
        return style._replace(is_whispered=True) if is_whisper else None
    if name == "turn":
        return style._replace(speaker=attributes.get("speaker") or style.speaker)
    if name == "media" and "soundlevel" in attributes:
        return prosody.restyle(style, {"volume": attributes["soundlevel"]}, where, prosody.W3C)
    if name == "audioduration":
        others = [shape for shape in style.shapes if name not in shape.where.lower()]
        seconds = prosody.seconds(required(attributes, name, "value"))
        return style._replace(shapes=(*others, Shape(where, seconds)))
    if name == "silence" and (silence := _silence(attributes)).gaps:
        others = [
            one for one in style.shapes if not one.silence or one.silence.gaps != silence.gaps
        ]
        return style._replace(shapes=(*others, Shape(where, silence=silence)))
    return style if name in ("breath", "dialog", "media", "seq", "silence") else None


def pause(name: str, attributes: dict[str, str]) -> Break | None:
    """The break at the start of an element."""
    if name == "breath":
        rest = BREATH_SECONDS.get(attributes.get("duration", ""), STRENGTHS["medium"].rest)
        return Break(",", rest)
    if name == "media":  # it may begin some time after another has ended
        offset = r"(?:.+\.end\s*)?\+?\s*(\d{1,9}(?:\.\d+)?)(h|min|s|ms)?"
        begin = re.fullmatch(offset, attributes.get("begin", "").strip())
        seconds = float(begin[1]) * SECONDS_PER_UNIT[begin[2]] if begin else 0
        return merge(SENTENCE, prosody.exact_pause(seconds)) if seconds else SENTENCE
    return SENTENCE if name == "turn" else edge_silence(name, attributes, "leading")


def edge_silence(name: str, attributes: dict[str, str], edge: str) -> Break | None:
    """The pause that <mstts:silence> puts at its parent's "leading" or "tailing" edge."""
    is_meant = name == "silence" and attributes.get("type", "").lower().startswith(edge)
    return prosody.exact_pause(_silence(attributes).seconds) if is_meant else None


def _silence(attributes: dict[str, str]) -> Silence:
    kind, _, exact = attributes.get("type", "").lower().partition("-")
    if kind not in SILENT_GAPS:
        raise InputError(f"the type of a silence must be one of {', '.join(SILENT_GAPS)}")
    length = prosody.exact_pause(prosody.seconds(required(attributes, "silence", "value")))
    return Silence(SILENT_GAPS[kind], length.pause or 0.0, is_extra=not exact)
