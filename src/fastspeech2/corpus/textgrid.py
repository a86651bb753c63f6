"""Alignments as Praat TextGrids, with tiers "words" and "phones" as MFA writes them."""

from itertools import accumulate, pairwise
from pathlib import Path

import soundfile

from fastspeech2 import textgrid
from fastspeech2.audio.spectra import FRAME
from fastspeech2.corpus.prepare import Utterance
from fastspeech2.text.symbols import GAPS


def write_textgrid(utterance: Utterance, path: Path) -> None:
    length = soundfile.info(utterance.clip.audio).duration
    frames = accumulate(utterance.durations.tolist(), initial=0)
    times = [min(round(frame * FRAME, 6), length) for frame in frames]
    timed = [(*span, s) for span, s in zip(pairwise(times), utterance.symbols, strict=True)]
    gaps = [interval for interval in timed if interval[2] in GAPS]
    spoken = [said for word in utterance.clip.words for said in word.said]
    words = [(a[1], b[0], w) for (a, b), w in zip(pairwise(gaps), spoken, strict=True)]
    phones = [interval for interval in timed if interval[2] not in GAPS]
    tiers = {"words": words.__iter__, "phones": phones.__iter__}
    path.write_text("".join(textgrid.lines(tiers, length)), "utf-8")
