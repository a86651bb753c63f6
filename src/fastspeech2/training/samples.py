"""Sound files to listen to while a voice learns."""

import logging
from pathlib import Path

import numpy as np

from fastspeech2.audio import files
from fastspeech2.audio.spectra import Floats
from fastspeech2.corpus import features
from fastspeech2.corpus.recordings import Utterance
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import replacing
from fastspeech2.inference import prosody as planner
from fastspeech2.inference.onnx import OnnxBackend
from fastspeech2.inference.synthesiser import Synthesiser
from fastspeech2.speech.renderer import Renderer
from fastspeech2.training.open_files import unless_open
from fastspeech2.voices.file import VoiceFile

log = logging.getLogger(__name__)

COUNT = 3  # clips


class Samples:
    """A few clips, each as recorded and as the voice says it from the text alone."""

    def __init__(self, folder: Path, held: list[Utterance], learned: list[Utterance], count: int):
        speakers = {one.clip.speaker: one for one in [*learned[::-1], *held[::-1]]}
        chosen = {one.features: one for one in [*speakers.values(), *held, *learned[:count]]}
        self._folder, self._clips = folder, list(chosen.values())[:count]

    def begin(self) -> None:
        """Clears away those of an earlier run."""
        for kind in ("recorded", "step-*", "final"):
            for path in self._folder.glob(f"[0-9]-{kind}.wav"):
                with unless_open(path, "delete"):
                    path.unlink()

    def write(self, voice: VoiceFile, name: str) -> None:
        self._folder.mkdir(exist_ok=True)
        network, names = OnnxBackend(voice), [speaker.name for speaker in voice.speakers]
        for number, one in enumerate(self._clips, 1):
            recorded = features.load(one.features)["samples"].astype(np.float32).ravel()
            self._save(recorded, one.rate, f"{number}-recorded")
            try:
                said = _say(network, names.index(one.clip.speaker), one)
            except InputError as error:  # a young model may plan what it cannot say
                log.warning("no sample of %s: %s", one.clip.name, error)
            else:
                self._save(said, one.rate, f"{number}-{name}")

    def _save(self, samples: Floats, rate: int, name: str) -> None:
        """Not by libsndfile, which would not say that the disk is full."""
        path = self._folder / f"{name}.wav"
        with unless_open(path), replacing(path) as file:
            file.write(files.encode(samples, rate, "wav"))


def _say(network: OnnxBackend, speaker: int, utterance: Utterance) -> Floats:
    sentence = planner.plan(network, speaker, utterance.clip.words)
    renderer = Renderer(Synthesiser(network, None, True, False), lambda _: speaker, network.rate)
    return np.hstack([chunk.samples for chunk in renderer.render(sentence)])
