"""Sound files to listen to while a voice learns."""

import logging
from pathlib import Path

import numpy as np

from fastspeech2.audio import files
from fastspeech2.audio.spectra import Floats
from fastspeech2.corpus import features
from fastspeech2.corpus.aligning import Utterance
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import replacing, unless_open
from fastspeech2.speech.options import Options
from fastspeech2.speech.result import Speech
from fastspeech2.speech.session import Session
from fastspeech2.speech.voice import Voice
from fastspeech2.voices.file import VoiceFile

log = logging.getLogger(__name__)

MAX_SAMPLE_CLIPS = 3


class Samples:
    """A few clips, each as recorded and as the voice says it from the text alone."""

    def __init__(self, folder: Path, held: list[Utterance], learned: list[Utterance], count: int):
        speakers = {one.clip.speaker: one for one in [*learned[::-1], *held[::-1]]}
        chosen = {one.features: one for one in [*speakers.values(), *held, *learned[:count]]}
        self._folder, self._clips = folder, list(chosen.values())[:count]

    def begin(self) -> None:
        """Delete an earlier run's samples."""
        for kind in ("recorded", "step-*", "final"):
            for path in self._folder.glob(f"[0-9]-{kind}.wav"):
                with unless_open(path, "delete"):
                    path.unlink()

    def write(self, file: VoiceFile, name: str) -> None:
        if not file.architecture.has_generator:
            return
        self._folder.mkdir(exist_ok=True)
        voice = Voice(file)
        for number, one in enumerate(self._clips, 1):
            recorded = features.load(one.features)["samples"].astype(np.float32).ravel()
            self._save(recorded, one.rate, f"{number}-recorded")
            try:
                said = _say(voice, one)
            except InputError as error:  # an early model may plan what it cannot say
                log.warning("no sample of %s: %s", one.clip.name, error)
            else:
                self._save(said, one.rate, f"{number}-{name}")

    def _save(self, samples: Floats, rate: int, name: str) -> None:
        """Encode in memory: libsndfile would not report a full disk."""
        path = self._folder / f"{name}.wav"
        with unless_open(path), replacing(path) as file:
            file.write(files.encode(samples, rate, "wav"))


def _say(voice: Voice, utterance: Utterance) -> Floats:
    session = Session(voice.models, Options(utterance.clip.speaker))
    (sentence,) = session.plan([utterance.clip.words])
    return Speech.join(session.render(sentence)).samples
