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
from fastspeech2.score.segment import Segment
from fastspeech2.score.sentence import Sentence
from fastspeech2.text.symbols import GAPS, is_vowel

MAX_RECORDING_SECONDS = 120  # the cost of aligning grows with its square
MAX_TAIL_FRAMES = 8  # of a pause between sentences: the model makes these, and silence the rest
PITCH_RANGE_SEMITONES = (-6.5, 10.0)  # from its median, within which a voice sounds like itself
MAX_STRESS_DB = 9.0  # by which a syllable is raised or lowered
SONORANTS = ("L", "M", "N", "NG", "R", "W", "Y")

Array = np.ndarray
Predict = Callable[[Sentence, list[int]], list[Segment]]


def transfer_prosody(
    sentences: list[Sentence],
    recording: str | os.PathLike[str],
    aligner: Aligner,
    rate: int,
    predict: Predict,
    median: Callable[[Sentence], float],
) -> None:
    """Give the sentences the recording's prosody, in place.

    predict: a sentence's segments, given their frames. median: its speaker's pitch in Hz.
    """
    symbols = [sentences[0].lead.symbol]
    symbols += [segment.symbol for sentence in sentences for segment in sentence.segments[1:]]
    try:
        samples = level.normalise(files.read(recording, MAX_RECORDING_SECONDS, rate))
        energy, hertz = spectra.energy(samples), pitch.track(samples, rate)
        features = AlignerFeatures(spectra.cepstra(samples, rate), energy, hertz)
        durations = iter(_align(features, symbols, aligner))
        if not hertz.any():
            raise InputError("it has no voiced speech")
    except InputError as error:
        raise InputError(f"cannot copy {recording}: {error}") from error
    melody = _melody(hertz)

    start = 0
    for sentence in sentences:
        counts = [0 if start else next(durations), *islice(durations, len(sentence.segments) - 1)]
        rest = max(counts[-1] - MAX_TAIL_FRAMES, 0)
        counts[-1] -= rest
        span = slice(start, start + sum(counts))
        target_pitch = median(sentence) * 2 ** (melody[span] / 12)
        _copy(sentence, predict(sentence, counts), target_pitch, hertz[span] > 0, energy[span])
        sentence.rest.duration = rest * (HOP / rate)
        start = span.stop + rest


def _align(features: AlignerFeatures, symbols: list[str], aligner: Aligner) -> list[int]:
    if not fits(symbols, len(features.energy)):
        raise InputError("it is too short for the text")
    sample = features.aligner_input(symbols, norm_of([features]))
    if aligner.mismatch(sample) > MAX_MISMATCH:
        raise InputError("it does not seem to say this text")
    return aligner.durations(sample).tolist()


def _melody(hertz: Floats) -> Floats:
    """[frames], in semitones from the median. A melody that is too wide is narrowed."""
    semitones = _smooth(12 * np.log2(fill_unvoiced(hertz) / np.median(hertz[hertz > 0])), 4)
    excess = np.percentile(semitones[hertz > 0], [1, 99]) / PITCH_RANGE_SEMITONES
    low, high = PITCH_RANGE_SEMITONES
    return (semitones / max(1, *excess)).clip(low - 1, high + 2)


def _copy(
    sentence: Sentence, planned: list[Segment], target_pitch: Array, voicing: Array, recorded: Array
) -> None:
    """Copy the pitch and each syllable's level. The voice keeps the fine shape of its energy."""
    own = np.array([level for segment in planned for level in segment.energy])
    powers = [
        _smooth(10 ** (energy / 10), level.SYLLABLE_FRAMES) + 1e-5 for energy in (recorded, own)
    ]
    stress = (10 * np.log10(powers[0] / powers[1])).clip(-MAX_STRESS_DB, MAX_STRESS_DB)
    start = 0
    for segment, new in zip(sentence.segments, planned, strict=True):
        span = slice(start, start := start + len(new.pitch))
        is_gap, is_voiced = segment.symbol in GAPS, np.array(new.pitch) > 0
        if is_vowel(segment.symbol):  # creak is tracked as unvoiced, and would come out hoarse
            is_voiced |= voicing[span]
        elif segment.symbol not in SONORANTS:
            is_voiced &= voicing[span]
        segment.duration = new.duration
        segment.pitch = (target_pitch[span] * is_voiced).tolist()
        segment.energy = (own[span] + stress[span] * (not is_gap)).tolist()  # not a room's noise


def _smooth(values: Array, size: int) -> Floats:
    window = hann(size)[1:]
    return np.convolve(np.pad(values, size // 2 - 1, "edge"), window / window.sum(), "valid")
