"""The public face of speaking."""

import os
from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Self

from fastspeech2.audio.spectra import RATE
from fastspeech2.errors import InputError
from fastspeech2.speech import planner, renderer
from fastspeech2.speech.network import Network
from fastspeech2.speech.result import Speech
from fastspeech2.speech.score import Score, Sentence, check_controls
from fastspeech2.speech.voice_file import DEFAULT, VoiceFile
from fastspeech2.text import stream_sentences

NOTHING = "there is nothing to say: the text has no words"


class Voice:
    """One voice file, ready to speak. Several threads may share it.

    `speed` is a factor, `pitch` is in semitones and `energy` in dB.
    """

    sample_rate = RATE

    def __init__(self, file: VoiceFile, threads: int = 1):
        self.card = file.card
        self.speakers = [speaker.name for speaker in file.speakers]
        self._network = Network(file, threads)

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

    def plan(
        self,
        text: str,
        *,
        speaker: str | None = None,
        speed: float = 1.0,
        pitch: float = 0.0,
        energy: float = 0.0,
    ) -> Score:
        """How the text would be said, to edit and then `speak`."""
        check_controls(speed=speed, pitch=pitch, energy=energy)
        index = self._index(speaker)
        score = Score(self.speakers[index], list(self._plan(text, index)))
        score.adjust(speed=speed, pitch=pitch, energy=energy)
        return score

    def speak(
        self,
        text: str | Score,
        *,
        speaker: str | None = None,
        speed: float = 1.0,
        pitch: float = 0.0,
        energy: float = 0.0,
    ) -> Speech:
        chunks = self.stream(text, speaker=speaker, speed=speed, pitch=pitch, energy=energy)
        return Speech.join(chunks)

    def stream(
        self,
        text: str | Iterable[str] | Score,
        *,
        speaker: str | None = None,
        speed: float = 1.0,
        pitch: float = 0.0,
        energy: float = 0.0,
    ) -> Iterator[Speech]:
        """The samples of `speak`, a sentence at a time. The text may arrive in fragments."""
        check_controls(speed=speed, pitch=pitch, energy=energy)
        if isinstance(text, Score):
            index = self._index(self._speaker_of(text, speaker))
            sentences: Iterator[Sentence] = (deepcopy(s) for s in text.sentences if s.words)
        else:
            index = self._index(speaker)
            sentences = self._plan(text, index)

        def chunks() -> Iterator[Speech]:
            samples = 0
            for sentence in sentences:
                sentence.adjust(speed=speed, pitch=pitch, energy=energy)
                chunk = renderer.render(self._network, index, sentence, samples / RATE)
                samples += len(chunk.samples)
                yield chunk
            if not samples:
                raise InputError(NOTHING)

        return chunks()

    def _plan(self, text: str | Iterable[str], speaker: int) -> Iterator[Sentence]:
        is_last = False
        for words, is_last in stream_sentences(text):
            yield planner.plan(self._network, speaker, words, is_last)
        if not is_last:
            raise InputError(NOTHING)

    def _index(self, speaker: str | None) -> int:
        if speaker is None:
            return 0
        if speaker not in self.speakers:
            raise InputError(f"no speaker {speaker!r}: this voice has {', '.join(self.speakers)}")
        return self.speakers.index(speaker)

    @staticmethod
    def _speaker_of(score: Score, asked: str | None) -> str:
        if asked not in (None, score.speaker):
            raise InputError(f"this score has the pitch of {score.speaker}: plan again for {asked}")
        return score.speaker
