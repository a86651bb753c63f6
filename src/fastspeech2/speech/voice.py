"""The public face of speaking."""

import os
from collections.abc import Iterator
from typing import Self, Unpack

from fastspeech2.audio.spectra import RATE
from fastspeech2.errors import InputError
from fastspeech2.speech.director import Director
from fastspeech2.speech.network import Network
from fastspeech2.speech.options import Keywords, Options
from fastspeech2.speech.renderer import render
from fastspeech2.speech.result import Speech, at_rate
from fastspeech2.speech.score import Score
from fastspeech2.speech.voice_file import DEFAULT, VoiceFile
from fastspeech2.text import Text

RATES = range(8000, 192_001)


class Voice:
    """One voice file, ready to speak. Several threads may share it.

    A text is plain, Markdown, SSML, SRT or WebVTT. docs/speaking.md lists the options.
    """

    sample_rate = RATE

    def __init__(self, file: VoiceFile, threads: int = 1):
        self.card = file.card
        self.speakers = [speaker.name for speaker in file.speakers]
        self._network = Network(file, threads)
        self._aligner, self._speakers = file.aligner, file.speakers

    @classmethod
    def load(cls, voice: str | os.PathLike[str] | None = None, threads: int = 1) -> Self:
        """A bundled voice by name, or a voice file."""
        if not 1 <= threads <= 256:
            raise InputError(f"threads must be from 1 to 256, not {threads}")
        file = VoiceFile.load(DEFAULT if voice is None else voice)
        try:
            return cls(file, threads)
        except Exception as error:  # ONNX Runtime's errors share no other base
            raise InputError(f"{voice} is damaged: its model does not load") from error

    def plan(self, text: str | Score, **options: Unpack[Keywords]) -> Score:
        """How the text would be said, to edit and then `speak`."""
        director = self._director(text, Options(**options))
        return Score(director.speaker, list(director.sentences()))

    def speak(
        self, text: str | Score, *, sample_rate: int = RATE, **options: Unpack[Keywords]
    ) -> Speech:
        return Speech.join(self.stream(text, sample_rate=sample_rate, **options))

    def stream(
        self, text: Text | Score, *, sample_rate: int = RATE, **options: Unpack[Keywords]
    ) -> Iterator[Speech]:
        """The samples of `speak`, a sentence at a time. The text may arrive in fragments."""
        if sample_rate not in RATES:
            raise InputError(f"the sample rate must be from 8000 to 192000 Hz, not {sample_rate}")
        director = self._director(text, Options(**options))
        chunks = render(self._network, director.sentences(), director.speaker_of)
        return chunks if sample_rate == RATE else at_rate(chunks, int(sample_rate))

    def _director(self, text: Text | Score, options: Options) -> Director:
        return Director(self._network, self._aligner, self._speakers, text, options)
