"""From a corpus's folder to recordings with their features."""

import logging
from pathlib import Path

from fastspeech2.audio.spectra import RATE
from fastspeech2.corpus import features
from fastspeech2.corpus.layout import Clip, read_corpus
from fastspeech2.corpus.recordings import Recording, gather
from fastspeech2.errors import InputError
from fastspeech2.text.language import ENGLISH

log = logging.getLogger(__name__)


def prepare(
    folder: Path, cache: Path, rate: int = RATE, language: str = ENGLISH
) -> list[Recording]:
    clips, faults = read_corpus(folder, language)
    for fault in faults:
        log.warning("left out %s: %s", *fault)
    return prepare_clips(clips, cache, rate)


def prepare_clips(clips: list[Clip], cache: Path, rate: int = RATE) -> list[Recording]:
    recordings, faults = gather(features.cache_features(clips, cache, rate), rate)
    for fault in faults:
        log.warning("left out %s: %s", *fault)
    if not recordings:
        raise InputError("no clip in the corpus can be used")
    return recordings
