"""What training needs from each recording, frame by frame, computed once and kept on disk."""

import hashlib
import logging
import os
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from fastspeech2.audio import pitch, spectra
from fastspeech2.audio.bandwidth import bandwidth
from fastspeech2.audio.cleaning import clean, without_rumble
from fastspeech2.audio.conditions import CLEAN, Conditions, measure
from fastspeech2.audio.level import normalise
from fastspeech2.audio.source_filter import cycles_of
from fastspeech2.audio.spectra import CEPSTRA, HOP, MELS, PAPER_RATE, RATE, Floats
from fastspeech2.corpus.clip_audio import read_clip
from fastspeech2.corpus.reader import Clip
from fastspeech2.corpus.skipped import SkippedClip, printable
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import replacing

log = logging.getLogger(__name__)

EXTRACTION_VERSION = b"3"  # changing it makes every cached file stale
SURVEY_CLIPS = 30  # from which a speaker's range of pitch and recording conditions are found
RECORD = np.dtype(
    [
        ("samples", np.float16, HOP),
        ("mel", np.float16, MELS),
        ("cepstrum", np.float16, CEPSTRA),
        ("pitch", np.float32),  # Hz, 0 if unvoiced
        ("energy", np.float32),  # dB
        ("phase", np.float64),  # of the glottal cycle in the middle of the frame, in cycles
        ("band", np.float32),  # Hz: the whole clip's bandwidth
    ]
)
Features = NDArray[np.void]  # [frames] of RECORD


def load(path: Path) -> Features:
    """Maps the file, so only the frames that are used get read."""
    return np.memmap(path, RECORD, "r")


def extract(samples: Floats, rate: int = RATE, pitch_range: pitch.Range | None = None) -> Features:
    samples = normalise(samples)
    features = np.zeros(len(samples) // HOP, RECORD)
    features["samples"] = samples.reshape(-1, HOP)
    if rate == PAPER_RATE:
        features["mel"] = spectra.paper_mel(samples)
        features["energy"] = spectra.energy(samples, 1024)
    else:
        features["mel"] = spectra.log_mel(samples)
        features["energy"] = spectra.energy(samples)
    features["cepstrum"] = spectra.cepstra(samples, rate)
    features["pitch"] = hertz = pitch.track(samples, rate, pitch_range)
    features["phase"] = cycles_of(hertz, rate) + pitch.glottal_phase(samples, hertz, rate)
    features["band"] = bandwidth(samples, rate)
    return features


class Survey(NamedTuple):
    """What some of a speaker's clips tell of them all."""

    pitch_range: pitch.Range
    conditions: Conditions


def survey_speakers(
    clips: list[Clip], rate: int = RATE, cleaning: bool = True
) -> dict[str, Survey]:
    speakers = defaultdict(list)
    for clip in clips:
        speakers[clip.speaker].append(clip)
    with threadpool_limits(1), ThreadPoolExecutor(os.cpu_count()) as pool:
        surveyed = pool.map(_survey, speakers.values(), repeat(rate), repeat(cleaning))
        surveys = dict(zip(speakers, surveyed, strict=True))
    for name, (_, conditions) in surveys.items():
        if faults := conditions.faults():
            message = "the recordings of %s have %s: a cleaned copy is used"
            log.info(message, printable(name), ", ".join(faults))
    return surveys


def cache_features(
    clips: list[Clip], surveys: dict[str, Survey], cache: Path, rate: int = RATE
) -> tuple[list[tuple[Clip, Path]], list[SkippedClip]]:
    """Each clip that can be used, with its features' file."""
    cache.mkdir(parents=True, exist_ok=True)

    def cached(clip: Clip) -> Path | SkippedClip:
        pitch_range, conditions = surveys[clip.speaker]
        try:
            with clip.audio.open("rb") as audio:
                digest = hashlib.file_digest(audio, hashlib.sha256(EXTRACTION_VERSION).copy)
            if conditions != CLEAN:
                digest.update(repr(conditions).encode())
            name = f"{digest.hexdigest()[:32]}-{rate}-{pitch_range.low:.0f}-{pitch_range.high:.0f}"
            path = cache / name
            if is_cached(path):
                return path
            samples = read_clip(clip.audio, rate)
            if conditions != CLEAN:
                samples = clean(normalise(samples), conditions, rate)
            features = extract(samples, rate, pitch_range)
        except InputError as error:
            return SkippedClip(str(clip.audio), str(error))
        except OSError as error:
            return SkippedClip(str(clip.audio), f"it is missing or unreadable: {error.strerror}")
        try:
            with replacing(path) as file:
                file.write(features.tobytes())
        except (InputError, PermissionError):
            # Copies of a clip share a file, and Windows will not replace one that is open.
            if not is_cached(path):
                raise
        return path

    with threadpool_limits(1), ThreadPoolExecutor(os.cpu_count()) as pool:
        found = list(tqdm(pool.map(cached, clips), "features", len(clips), unit="clip"))
    pairs = [(clip, x) for clip, x in zip(clips, found, strict=True) if isinstance(x, Path)]
    return pairs, [x for x in found if isinstance(x, SkippedClip)]


def is_cached(path: Path) -> bool:
    """An empty file does not count, since a power cut leaves new files empty."""
    return path.exists() and path.stat().st_size > 0


def _survey(clips: list[Clip], rate: int, cleaning: bool) -> Survey:
    """Samples clips by their digests: that is random, but hardly changes as a corpus grows."""
    sounds = []
    for clip in sorted(clips, key=lambda clip: clip.digest):
        with suppress(InputError):  # it is reported when its features are extracted
            sounds.append(normalise(read_clip(clip.audio, rate)))
        if len(sounds) == SURVEY_CLIPS:
            break
    pitch_range = pitch.range_of([without_rumble(one, rate) for one in sounds], rate)
    return Survey(pitch_range, measure(sounds, pitch_range.low, rate) if cleaning else CLEAN)
