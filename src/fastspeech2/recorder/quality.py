"""What is wrong with a take, in words that tell the reader what to change."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fastspeech2.alignment.features import fits
from fastspeech2.audio.decoding import Decoded, decode
from fastspeech2.audio.spectra import FRAME, Floats
from fastspeech2.corpus.clip_audio import MAX_CLIP_SECONDS, check_sound
from fastspeech2.errors import InputError
from fastspeech2.text.symbols import GAPS

MAX_CLICK_FRAMES = 5  # a key's click is over by then, and a syllable is not
SPEECH_RANGE_DB = 25  # below the loudest syllable
MUTED_DB = -110  # a fainter frame is a gap in the sound, and not the room
CLIPPING_LEVEL = 0.99  # of full scale
MAX_CLIPPED_SECONDS = 0.0002  # a peak that only touches full scale does no harm
MIN_PEAK_DB = -30  # of full scale
MIN_SPEECH_TO_NOISE_DB = 30
MIN_PHONEME_SECONDS = 0.045  # reading aloud takes about 0.08
MAX_PHONEME_SECONDS = 0.14
MAX_EXTRA_SECONDS = 1.5  # beyond that, since a short reply may be drawn out


class Measures(NamedTuple):
    speech_seconds: float  # from the first syllable to the last
    speech_to_noise_db: float
    peak_db: float
    clipped_seconds: float
    is_cut_off: bool


def measure(path: Path) -> Measures:
    return _measures(decode(path, MAX_CLIP_SECONDS))


def _measures(sound: Decoded) -> Measures:
    samples = sound.mono()
    levels = _levels(samples, sound.rate)
    loudest = levels.max()
    noise = np.percentile(levels[levels >= min(MUTED_DB, loudest)], 2)
    (speech,) = np.nonzero(levels >= max(loudest - SPEECH_RANGE_DB, min(noise + 10, loudest)))
    return Measures(
        speech_seconds=float(speech[-1] + 1 - speech[0]) * FRAME,
        speech_to_noise_db=10 * np.log10(np.mean(10 ** (levels[speech] / 10))) - noise,
        peak_db=20 * np.log10(np.abs(samples).max() + 1e-9),
        clipped_seconds=np.sum(np.abs(samples) >= CLIPPING_LEVEL) / sound.rate,
        is_cut_off=speech[0] == 0 or speech[-1] == len(levels) - 1,
    )


class Review(NamedTuple):
    speech_seconds: float
    warnings: list[str]


def review(path: Path, symbols: list[str]) -> Review:
    """Raises InputError for a take that training would leave out."""
    check_sound(sound := decode(path, MAX_CLIP_SECONDS))
    take = _measures(sound)
    if not fits(symbols, round(take.speech_seconds / FRAME)):
        raise InputError("it is too short for this sentence")
    phonemes = sum(symbol not in GAPS for symbol in symbols)
    warnings = {
        "The loudest words are clipped. Lower the microphone's gain, or move back a little.": (
            take.clipped_seconds > MAX_CLIPPED_SECONDS
        ),
        "It is very quiet. Raise the microphone's gain, or move closer.": (
            take.peak_db < MIN_PEAK_DB
        ),
        f"It is noisy: your voice is only {take.speech_to_noise_db:.0f} dB above the room. "
        "Move closer to the microphone, or turn off what makes the noise.": (
            round(take.speech_to_noise_db) < MIN_SPEECH_TO_NOISE_DB
        ),
        "A word may be cut off. Leave a moment of silence at both ends.": take.is_cut_off,
        "It is short for this sentence. Did you read all of it?": (
            take.speech_seconds < phonemes * MIN_PHONEME_SECONDS
        ),
        "It is long for this sentence. Did you read it just once, with nothing added?": (
            take.speech_seconds > phonemes * MAX_PHONEME_SECONDS + MAX_EXTRA_SECONDS
        ),
    }
    return Review(take.speech_seconds, [text for text, applies in warnings.items() if applies])


def _levels(samples: Floats, rate: int) -> Floats:
    """[frames], dB. The variance leaves out rumble, and the median leaves out clicks."""
    size = round(FRAME * rate)
    power = samples[: len(samples) // size * size].reshape(-1, size).var(1)
    padded = np.pad(power, MAX_CLICK_FRAMES, "reflect")
    around = sliding_window_view(padded, 2 * MAX_CLICK_FRAMES + 1)
    return 10 * np.log10(np.median(around, 1) + 1e-12)
