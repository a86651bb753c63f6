"""Alignments as Praat TextGrids, with tiers "words" and "phones" as MFA writes them."""

import re
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from praatio.textgrid import IntervalTier
from praatio.utilities.textgrid_io import parseTextgridStr

from fastspeech2.audio.decoding import duration
from fastspeech2.corpus.aligning import Utterance
from fastspeech2.corpus.clip_audio import MAX_CLIP_SECONDS
from fastspeech2.errors import InputError
from fastspeech2.fileio import textgrid
from fastspeech2.fileio.atomic import replacing, together
from fastspeech2.fileio.text import read_text
from fastspeech2.fileio.textgrid import Interval
from fastspeech2.text.symbols import GAPS, SPACE

MAX_TEXTGRID_BYTES = 10**7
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


def write_textgrids(utterances: list[Utterance], folder: Path, marked: bool = False) -> None:
    """Writes a file for each clip, in a folder for each speaker if there are several.

    marked: with a byte-order mark, so that the files read as UTF-8 whatever `--encoding` says.
    """
    several = len({utterance.clip.speaker for utterance in utterances}) > 1
    for speaker, own in groupby(utterances, lambda utterance: utterance.clip.speaker):
        parent = folder / speaker if several else folder
        parent.mkdir(parents=True, exist_ok=True)
        with together():  # a folder at a time, since each keeps a file open
            for utterance in own:
                _write_textgrid(utterance, parent / f"{utterance.clip.name}.TextGrid", marked)


def _write_textgrid(utterance: Utterance, path: Path, marked: bool) -> None:
    length, found = duration(utterance.clip.audio, MAX_CLIP_SECONDS), words_of(utterance)
    words = [(word.start, min(word.end, length), word.label) for word in found]
    phones = [(a, min(b, length), name) for word in found for a, b, name in word.phones]
    tiers = {"words": words.__iter__, "phones": phones.__iter__}
    text = "".join(textgrid.lines(tiers, length))
    with replacing(path) as file:
        file.write(text.encode("utf-8-sig" if marked else "utf-8"))


def read_textgrid(path: Path, encoding: str | None = None) -> list[AlignedWord]:
    """Its words, without silences. MFA may put a speaker's name before a tier's."""
    try:
        text = re.sub(r"\r\n?", "\n", read_text(path, MAX_TEXTGRID_BYTES, encoding=encoding))
    except OSError as error:
        raise InputError(f"it is unreadable: {error.strerror}") from error
    try:
        tiers = {
            tier["name"].lower().split(" - ")[-1].rstrip("s"): IntervalTier(
                tier["name"], tier["entries"], tier["xmin"], tier["xmax"]
            )
            for tier in parseTextgridStr(text, includeEmptyIntervals=False)["tiers"]
            if tier["class"] == "IntervalTier"
        }
    except Exception as error:  # its parser raises whatever the damage leads to
        raise InputError("it is not a TextGrid") from error
    if not tiers.keys() >= {"word", "phone"}:
        raise InputError('it needs the interval tiers "words" and "phones"')
    phones = [(a, b, label.strip()) for a, b, label in tiers["phone"].entries]
    spoken = [phone for phone in phones if phone[2].upper() not in SILENCES]
    words = []
    for start, end, label in tiers["word"].entries:
        if own := [phone for phone in spoken if start <= (phone[0] + phone[1]) / 2 < end]:
            words.append(AlignedWord(label.strip().lower(), own))
    return words
