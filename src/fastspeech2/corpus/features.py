"""What training needs from each recording, frame by frame, computed once and kept on disk."""

import hashlib
import logging
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from fastspeech2.audio import pitch, spectra
from fastspeech2.audio.source_filter import phase_of
from fastspeech2.audio.spectra import HOP, MELS, RATE, Floats
from fastspeech2.corpus.layout import Clip
from fastspeech2.errors import InputError
from fastspeech2.storage import replacing

log = logging.getLogger(__name__)

VERSION = b"1"  # of the extraction: changing it makes every cached file stale
LONGEST = 60  # seconds
LEVEL = -23.0  # dB of full scale, over the frames with speech
CEPSTRA = 13
RECORD = np.dtype(
    [
        ("samples", np.float16, HOP),
        ("mel", np.float16, MELS),
        ("cepstrum", np.float16, CEPSTRA),
        ("pitch", np.float32),  # Hz, 0 if unvoiced
        ("energy", np.float32),  # dB
        ("phase", np.float64),  # of the glottal cycle in the middle of the frame, in cycles
    ]
)
Features = NDArray[np.void]  # [frames] of RECORD


def load(path: Path) -> Features:
    """Maps the file, so only the frames that are used get read."""
    return np.memmap(path, RECORD, "r")


def extract(samples: Floats) -> Features:
    samples = np.pad(samples - samples.mean(), (0, -len(samples) % HOP))
    level = spectra.energy(samples)
    if level.max() < spectra.QUIETEST + 10:
        raise InputError("it is silent")
    speech = 10 ** (level[level > level.max() - 30] / 10)
    samples = samples * np.float32(10 ** (LEVEL / 20) / np.sqrt(speech.mean()))

    features = np.zeros(len(level), RECORD)
    features["samples"] = samples.reshape(-1, HOP)
    features["mel"] = spectra.log_mel(samples)
    # A short window keeps boundaries sharp, and stopping at 7.6 kHz suits 16 kHz recordings too.
    cosines = np.cos(np.pi / 26 * np.outer(np.arange(26) + 0.5, np.arange(CEPSTRA)))
    features["cepstrum"] = spectra.log_mel(samples, 512, 26, 7600) @ cosines
    features["pitch"] = hertz = pitch.track(samples)
    features["energy"] = spectra.energy(samples)
    features["phase"] = phase_of(hertz)[HOP // 2 :: HOP] + pitch.glottal_phase(samples, hertz)
    return features


def read_audio(path: Path) -> Floats:
    """Mono, at RATE."""
    try:
        with soundfile.SoundFile(path) as file:
            rate = file.samplerate
            channels = file.read(LONGEST * rate + 1, "float32", always_2d=True)
    except (soundfile.SoundFileError, TypeError) as error:
        raise InputError("it is not audio that libsndfile reads") from error
    if not rate // 20 <= len(channels) <= LONGEST * rate:
        raise InputError(f"a clip must last from 0.05 to {LONGEST} seconds")
    if not np.isfinite(channels).all():
        raise InputError("it has samples that are not finite")
    return soxr.resample(channels.mean(1), rate, RATE)


def cache_features(clips: list[Clip], cache: Path) -> list[tuple[Clip, Path]]:
    """Each clip that can be used, with its features' file. The others are logged."""
    cache.mkdir(parents=True, exist_ok=True)

    def cached(clip: Clip) -> Path | None:
        try:
            with clip.audio.open("rb") as audio:
                digest = hashlib.file_digest(audio, lambda: hashlib.sha256(VERSION))
            path = cache / digest.hexdigest()[:32]
            if path.exists():
                return path
            features = extract(read_audio(clip.audio))
        except (InputError, OSError) as error:
            log.warning("left out %s: %s", clip.audio, error)
            return None
        with replacing(path) as file:
            file.write(features.tobytes())
        return path

    with threadpool_limits(1), ThreadPoolExecutor(os.cpu_count()) as pool:
        paths = list(tqdm(pool.map(cached, clips), "features", len(clips), unit="clip"))
    return [(clip, path) for clip, path in zip(clips, paths, strict=True) if path]
