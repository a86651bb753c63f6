"""One sentence of a Score through the decoder, by whichever route the voice takes."""

from typing import NamedTuple

import numpy as np

from fastspeech2.audio import level
from fastspeech2.audio.source_filter import to_samples
from fastspeech2.audio.spectra import HOP, Floats
from fastspeech2.errors import InputError, input_log
from fastspeech2.inference import departures, generators, mels
from fastspeech2.inference.onnx import OnnxBackend
from fastspeech2.inference.vocoder import Vocoder
from fastspeech2.score import timing as frames
from fastspeech2.score.score import Sentence

LONGEST = 120  # seconds, for FFT blocks: their attention costs the square of the length


class SentenceAudio(NamedTuple):
    samples: Floats  # [frames * HOP]
    mel: Floats | None  # [frames, MELS], if it was asked for


class Synthesiser:
    """Serves one call. Without `sound`, no vocoder runs and the samples are silence."""

    def __init__(self, network: OnnxBackend, vocoder: Vocoder | None, sound: bool, mel: bool):
        self.rate, self.gives_mel = network.rate, mel
        self._network, self._vocoder, self._gives_sound = network, vocoder, sound
        config = network.architecture
        self._has_energy = config.energy != "none"
        self._applies_level = self._has_energy and config.is_light and config.decodes_filters
        has_source = not config.has_wavenet and vocoder is None and not mel
        self._must_warn_of_pitch = config.pitch == "none" and not has_source

    def __call__(self, speaker: int, sentence: Sentence, durations: list[int]) -> SentenceAudio:
        self._check(speaker, sentence, durations)
        network = self._network
        pitch, energy = frames.contours(sentence, durations)
        states, _ = network.encode(sentence.symbols, speaker)
        if self._applies_level:
            filters = network.decode(states, speaker, durations, pitch, energy)
            samples = generators.source_filter(filters, pitch, self.rate)
            return SentenceAudio(level.limit(level.follow(samples, energy)), None)

        _, _, usual = network.predict(states, speaker, durations)
        gain = departures.gain(energy, usual, departures.LEEWAY if self._has_energy else 0)
        decoded = network.decode(states, speaker, durations, pitch, energy - gain)
        mel = mels.louder(decoded[0], gain) if self.gives_mel else None
        if not self._gives_sound:
            return SentenceAudio(np.zeros(len(pitch) * HOP, np.float32), mel)
        samples = self._generate(decoded, pitch) * to_samples(np.power(10, gain / 20))
        if self._has_energy:
            samples = level.follow(_at_level(samples, energy), energy)
        return SentenceAudio(level.limit(samples), mel)

    def _generate(self, decoded: list[Floats], pitch: Floats) -> Floats:
        if self._vocoder is not None:
            return self._vocoder(decoded[0])
        if self._network.architecture.has_wavenet:
            return generators.wavenet(self._network, decoded[0])
        if self._network.has_vocoder:
            decoded = self._network.filters(decoded[0], pitch)
        return generators.source_filter(decoded, pitch, self.rate)

    def _check(self, speaker: int, sentence: Sentence, durations: list[int]) -> None:
        seconds = sum(durations) * HOP / self.rate
        if seconds > LONGEST and not self._network.architecture.is_light:
            raise InputError(
                f"the sentence that begins {sentence.words[0].text!r} would last {seconds:.1f} s, "
                f"and this voice says {LONGEST} s at most in one go: divide it, or speed it up"
            )
        if self._must_warn_of_pitch and departures.has_new_pitch(self._network, speaker, sentence):
            self._must_warn_of_pitch = False
            input_log.warning(
                "this voice was trained without pitch: its decoder ignores edits of pitch"
            )


def _at_level(samples: Floats, energy: Floats) -> Floats:
    """A vocoder may be further from the level than `level.follow` reaches."""
    want, have = np.mean(10 ** (energy / 10)), np.mean(samples**2) + 1e-30
    return samples * np.float32(np.sqrt(want / have))
