"""Copying the timing, melody and stress of a recording of the same words."""

import os
from collections.abc import Callable
from itertools import islice

import numpy as np

from fastspeech2.alignment.aligner import MAX_MISMATCH, Aligner
from fastspeech2.alignment.features import AlignerFeatures, fits, norm_of
from fastspeech2.audio import files, level, pitch, spectra
from fastspeech2.audio.source_filter import fill_unvoiced
from fastspeech2.audio.spectra import HOP, Floats, hann
from fastspeech2.errors import InputError
from fastspeech2.score.score import Segment, Sentence
from fastspeech2.text.symbols import GAPS, is_vowel
from fastspeech2.voices.file import Tensors

LONGEST = 120  # seconds: aligning costs the square of the length
TAIL = 8  # frames of a pause between sentences that the model voices
RANGE = (-6.5, 10.0)  # semitones from its median, in which a voice sounds like itself
LOUDEST = 9.0  # dB by which a syllable is raised or lowered
SONORANTS = ("L", "M", "N", "NG", "R", "W", "Y")

Array = np.ndarray
Predict = Callable[[Sentence, list[int]], list[Segment]]


def imitate(
    sentences: list[Sentence],
    recording: str | os.PathLike[str],
    aligner: Tensors,
    rate: int,
    predict: Predict,
    median: Callable[[Sentence], float],
) -> None:
    """predict: a sentence's segments, given their frames. median: its speaker's pitch."""
    symbols = [sentences[0].lead.symbol]
    symbols += [segment.symbol for sentence in sentences for segment in sentence.segments[1:]]
    try:
        samples = level.normalise(files.read(recording, LONGEST, rate))
        energy, hertz = spectra.energy(samples), pitch.track(samples, rate)
        sound = AlignerFeatures(spectra.cepstra(samples, rate), energy, hertz)
        durations = iter(_align(sound, symbols, Aligner(**aligner)))
        if not hertz.any():
            raise InputError("it has no voiced speech")
    except InputError as error:
        raise InputError(f"cannot copy {recording}: {error}") from error
    melody = _melody(hertz)

    start = 0
    for sentence in sentences:
        counts = [0 if start else next(durations), *islice(durations, len(sentence.segments) - 1)]
        rest = max(counts[-1] - TAIL, 0)
        counts[-1] -= rest
        here = slice(start, start + sum(counts))
        tune = median(sentence) * 2 ** (melody[here] / 12)
        _copy(sentence, predict(sentence, counts), tune, hertz[here] > 0, energy[here])
        sentence.rest.duration = rest * (HOP / rate)
        start = here.stop + rest


def _align(sound: AlignerFeatures, symbols: list[str], aligner: Aligner) -> list[int]:
    if not fits(symbols, len(sound.energy)):
        raise InputError("it is too short for the text")
    sample = sound.aligner_input(symbols, norm_of([sound]))
    if aligner.mismatch(sample) > MAX_MISMATCH:
        raise InputError("it does not seem to say this text")
    return aligner.durations(sample).tolist()


def _melody(hertz: Floats) -> Floats:
    """[frames], in semitones from the median. One that is too wide is narrowed as a whole."""
    semitones = _smooth(12 * np.log2(fill_unvoiced(hertz) / np.median(hertz[hertz > 0])), 4)
    excess = np.percentile(semitones[hertz > 0], [1, 99]) / RANGE
    return (semitones / max(1, *excess)).clip(RANGE[0] - 1, RANGE[1] + 2)


def _copy(
    sentence: Sentence, planned: list[Segment], tune: Array, voicing: Array, heard: Array
) -> None:
    """The voice keeps the fine shape of its own energy, which suits its sounds."""
    own = np.array([level for segment in planned for level in segment.energy])
    powers = [_smooth(10 ** (energy / 10), level.SYLLABLE_FRAMES) + 1e-5 for energy in (heard, own)]
    stress = (10 * np.log10(powers[0] / powers[1])).clip(-LOUDEST, LOUDEST)
    start = 0
    for segment, new in zip(sentence.segments, planned, strict=True):
        here = slice(start, start := start + len(new.pitch))
        is_gap, is_voiced = segment.symbol in GAPS, np.array(new.pitch) > 0
        if is_vowel(segment.symbol):  # creak is tracked as unvoiced, and would come out hoarse
            is_voiced |= voicing[here]
        elif segment.symbol not in SONORANTS:
            is_voiced &= voicing[here]
        segment.duration = new.duration
        segment.pitch = (tune[here] * is_voiced).tolist()
        segment.energy = (own[here] + stress[here] * (not is_gap)).tolist()  # not a room's noise


def _smooth(values: Array, size: int) -> Floats:
    window = hann(size)[1:]
    return np.convolve(np.pad(values, size // 2 - 1, "edge"), window / window.sum(), "valid")
