"""Alignments as Praat TextGrids, with tiers "words" and "phones" as MFA writes them."""

from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import praatio.textgrid

from fastspeech2 import textgrid
from fastspeech2.audio.decoding import duration
from fastspeech2.corpus.recordings import Utterance
from fastspeech2.corpus.sound import LONGEST
from fastspeech2.errors import InputError
from fastspeech2.text.symbols import GAPS, SPACE
from fastspeech2.textgrid import Interval

SILENCES = ("", "SIL", "SP")


class AlignedWord(NamedTuple):
    label: str
    phones: list[Interval]  # at least one
    gap: str = SPACE

    @property
    def start(self) -> float:
        return self.phones[0][0]

    @property
    def end(self) -> float:
        return self.phones[-1][1]


def words_of(utterance: Utterance) -> list[AlignedWord]:
    frames = accumulate(utterance.durations.tolist(), initial=0)
    times = [round(frame * utterance.frame, 6) for frame in frames]
    timed = [(*span, s) for span, s in zip(pairwise(times), utterance.symbols, strict=True)]
    gaps = [i for i, symbol in enumerate(utterance.symbols) if symbol in GAPS]
    spoken = [said for word in utterance.clip.words for said in word.said]
    return [
        AlignedWord(label, timed[before + 1 : after], utterance.symbols[after])
        for label, (before, after) in zip(spoken, pairwise(gaps), strict=True)
    ]


def write_textgrid(utterance: Utterance, path: Path) -> None:
    length, found = duration(utterance.clip.audio, LONGEST), words_of(utterance)
    words = [(word.start, min(word.end, length), word.label) for word in found]
    phones = [(a, min(b, length), name) for word in found for a, b, name in word.phones]
    tiers = {"words": words.__iter__, "phones": phones.__iter__}
    path.write_text("".join(textgrid.lines(tiers, length)), "utf-8")


def read_textgrid(path: Path) -> list[AlignedWord]:
    """Its words, without silences. MFA may put a speaker's name before a tier's."""
    try:
        grid = praatio.textgrid.openTextgrid(str(path), False, reportingMode="silence")
    except Exception as error:  # its parser raises whatever the damage leads to
        raise InputError("it is not a TextGrid") from error
    tiers = {
        name.lower().split(" - ")[-1].rstrip("s"): grid.getTier(name) for name in grid.tierNames
    }
    if not all(isinstance(tiers.get(n), praatio.textgrid.IntervalTier) for n in ("word", "phone")):
        raise InputError('it needs the interval tiers "words" and "phones"')
    phones = [(a, b, label.strip()) for a, b, label in tiers["phone"].entries]
    words = (
        AlignedWord(
            label.strip().lower(),
            [
                p
                for p in phones
                if start <= (p[0] + p[1]) / 2 < end and p[2].upper() not in SILENCES
            ],
        )
        for start, end, label in tiers["word"].entries
    )
    return [word for word in words if word.phones]
