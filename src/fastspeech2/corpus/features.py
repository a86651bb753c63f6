"""What training needs from each recording, frame by frame, computed once and kept on disk."""

import hashlib
import logging
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from fastspeech2.audio import pitch, spectra
from fastspeech2.audio.level import normalise
from fastspeech2.audio.source_filter import phase_of
from fastspeech2.audio.spectra import CEPSTRA, HOP, MELS, PAPER_RATE, RATE, Floats
from fastspeech2.corpus.layout import Clip
from fastspeech2.corpus.sound import read_clip
from fastspeech2.errors import InputError
from fastspeech2.storage import replacing

log = logging.getLogger(__name__)

VERSION = b"2"  # of the extraction: changing it makes every cached file stale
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


def extract(samples: Floats, rate: int = RATE) -> Features:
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
    features["pitch"] = hertz = pitch.track(samples, rate)
    features["phase"] = phase_of(hertz, rate)[HOP // 2 :: HOP]
    features["phase"] += pitch.glottal_phase(samples, hertz, rate)
    return features


def cache_features(clips: list[Clip], cache: Path, rate: int = RATE) -> list[tuple[Clip, Path]]:
    """Each clip that can be used, with its features' file. The others are logged."""
    cache.mkdir(parents=True, exist_ok=True)

    def cached(clip: Clip) -> Path | None:
        try:
            with clip.audio.open("rb") as audio:
                digest = hashlib.file_digest(audio, lambda: hashlib.sha256(VERSION))
            path = cache / f"{digest.hexdigest()[:32]}-{rate}"
            if path.exists():
                return path
            features = extract(read_clip(clip.audio, rate), rate)
        except (InputError, OSError) as error:
            log.warning("left out %s: %s", clip.audio, error)
            return None
        with replacing(path) as file:
            file.write(features.tobytes())
        return path

    with threadpool_limits(1), ThreadPoolExecutor(os.cpu_count()) as pool:
        paths = list(tqdm(pool.map(cached, clips), "features", len(clips), unit="clip"))
    return [(clip, path) for clip, path in zip(clips, paths, strict=True) if path]
