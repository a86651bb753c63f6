"""What is measured in a sound, and between two. docs/evaluating.md defines each."""

import numpy as np
from numpy.typing import NDArray

from fastspeech2.audio import level, pitch, spectra
from fastspeech2.audio.resampling import PASSBAND, resample
from fastspeech2.audio.spectra import HOP, Floats
from fastspeech2.errors import InputError
from fastspeech2.evaluation.clips import Waveform

ANALYSIS_RATE = 24_000  # Hz: one rate for all voices, so that their figures can be compared
FRAME_SECONDS = HOP / ANALYSIS_RATE  # seconds between frames
FFT_SIZE = 1024
MAX_COMPARED_RATE = 16_000  # Hz: the band of this rate is compared, unless a recording has less
BANDS, CEPSTRA = 40, 13
MAGNITUDE_FLOOR = 1e-4  # of the typical frame's energy, which keeps the log of a band finite


def levelled(sound: Waveform, rate: int = ANALYSIS_RATE) -> Floats:
    """At one level, in whole frames. Silence stays silent."""
    samples = resample(sound.samples, sound.rate, rate)
    try:
        return level.normalise(samples)
    except InputError:
        return np.zeros(len(samples) + -len(samples) % HOP, np.float32)


def pitch_of(sound: Waveform) -> Floats:
    """[frames]: Hz, and 0 where unvoiced."""
    return pitch.track(levelled(sound), ANALYSIS_RATE)


def dtw_distance(first: Floats, second: Floats) -> float:
    """The mean absolute difference along the best warping path.

    A step in both counts twice, so that every path has the same weight (Sakoe and Chiba, 1978).
    """
    totals = np.array([0, *np.full(len(second), np.inf)])  # [1 + second]
    for value in first:
        costs = np.abs(second.astype(float) - value)
        entered = np.minimum(totals[1:] + costs, totals[:-1] + 2 * costs)
        along = np.cumsum(costs)  # lets the steps within a row be taken all at once
        totals[0], totals[1:] = np.inf, along + np.minimum.accumulate(entered - along)
    return max(float(totals[-1]), 0) / (len(first) + len(second))


def shared_band(*rates: int) -> float:
    """The top, in Hz, of what sounds at these rates all keep through resampling."""
    return PASSBAND * min(*rates, MAX_COMPARED_RATE) / 2


def magnitudes(sound: Waveform, is_speech: NDArray[np.bool_], top: float) -> Floats:
    """[frames, bins]: the spectrum up to `top`, scaled so that speech has a mean energy of 1."""
    found = np.abs(spectra.stft(levelled(sound), FFT_SIZE))[: len(is_speech)]
    found = np.pad(found, ((0, len(is_speech) - len(found)), (0, 0)))
    found[:, np.fft.rfftfreq(FFT_SIZE, 1 / ANALYSIS_RATE) > top] = 0
    return found / (energy(found)[is_speech].mean() + np.float32(1e-12))


def energy(magnitudes: Floats) -> Floats:
    """[frames]: the paper's, which is the L2 norm of each frame's spectrum."""
    return np.linalg.norm(magnitudes, axis=1)


def distortion(first: Floats, second: Floats, top: float) -> Floats:
    """[frames]: the mel-cepstral distortion between two sets of magnitudes, in dB."""
    filters = spectra.mel_filters(FFT_SIZE, BANDS, top, ANALYSIS_RATE)
    one, other = (0.5 * np.log(x**2 @ filters + MAGNITUDE_FLOOR**2) for x in (first, second))
    # The first coefficient is the level, and is left out.
    cosines = np.cos(np.pi / BANDS * np.outer(np.arange(BANDS) + 0.5, 1 + np.arange(CEPSTRA)))
    cepstra = (one - other) @ cosines * (2 / BANDS)
    return 10 / np.log(10) * np.sqrt(2 * np.sum(cepstra**2, 1))
