"""Columns and keys, by the names that people give them."""

import re
from collections.abc import Mapping

from fastspeech2.corpus.layouts.entry import Entry
from fastspeech2.errors import InputError

# Each list is in order of preference, in lower case and without punctuation.
AUDIO = """audiofilepath audiopath audiofile audiofilename wavfilename wavpath wavfile wavname
    filepath filename path file audio wav clip clipname recording fileid audioid clipid uttid
    utteranceid id name key""".split()
TEXT = """normalizedtext normalisedtext textnormalized textnormalised normalizedtranscription
    normalisedtranscription normalizedtranscript normalized normalised text sentence transcript
    transcription rawtext textoriginal originaltext rawtranscription utterance prompt phrase
    script caption content""".split()
SPEAKER = "speakername speaker speakerid clientid spk spkid voice reader narrator".split()
START = "offset start starttime begin".split()
END = "end endtime".split()
DURATION = ["duration"]
KNOWN = frozenset([*AUDIO, *TEXT, *SPEAKER, *START, *END, *DURATION])


def field(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def entry_of(where: str, audio: str, record: Mapping[str, str]) -> Entry:
    """record: a row's values, by their names as `field` normalises them."""

    def first(names: list[str]) -> str:
        return next((record[name].strip() for name in names if record.get(name, "").strip()), "")

    start = _seconds(first(START)) or 0.0
    length = _seconds(first(DURATION))
    end = _seconds(first(END)) or (start + length if length else None)
    return Entry(where, audio, (first(TEXT),), first(SPEAKER), start, end)


def _seconds(value: str) -> float | None:
    """From 2.5, 2,5, 2.5 s or 0:02.5."""
    if not value:
        return None
    try:
        parts = [float(part) for part in value.rstrip("s").replace(",", ".").split(":", 2)]
    except ValueError as error:
        raise InputError(f"{value[:40]!r} is not a time in seconds") from error
    return sum(part * 60**place for place, part in enumerate(reversed(parts)))
