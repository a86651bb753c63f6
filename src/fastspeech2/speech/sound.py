"""One sentence of a Score through the decoder, by whichever route the voice takes."""

import logging
from typing import NamedTuple

import numpy as np

from fastspeech2.audio import level
from fastspeech2.audio.source_filter import to_samples
from fastspeech2.audio.spectra import HOP, Floats
from fastspeech2.errors import InputError
from fastspeech2.speech import departures, frames, generators, mels
from fastspeech2.speech.network import Network
from fastspeech2.speech.score import Sentence
from fastspeech2.speech.vocoder import Vocoder

log = logging.getLogger(__name__)

LONGEST = 120  # seconds, for FFT blocks: their attention costs the square of the length


class Sound(NamedTuple):
    samples: Floats  # [frames * HOP]
    mel: Floats | None  # [frames, MELS], if it was asked for


class Sounder:
    """Serves one call. Without `sound`, no vocoder runs and the samples are silence."""

    def __init__(self, network: Network, vocoder: Vocoder | None, sound: bool, mel: bool):
        self.rate, self.gives_mel = network.rate, mel
        self._network, self._vocoder, self._gives_sound = network, vocoder, sound
        config = network.config
        self._has_energy = config["energy"] != "none"
        self._applies_level = (
            self._has_energy and config["blocks"] == "light" and not network.has_vocoder
        )
        has_source = config["generator"] == "source-filter" and vocoder is None and not mel
        self._must_warn_of_pitch = config["pitch"] == "none" and not has_source

    def __call__(self, speaker: int, sentence: Sentence, durations: list[int]) -> Sound:
        self._check(speaker, sentence, durations)
        network = self._network
        pitch, energy = frames.contours(sentence, durations)
        states, _ = network.encode(sentence.symbols, speaker)
        if self._applies_level:
            filters = network.decode(states, speaker, durations, pitch, energy)
            samples = generators.source_filter(filters, pitch, self.rate)
            return Sound(level.limit(level.follow(samples, energy)), None)

        _, _, usual = network.predict(states, speaker, durations)
        gain = departures.gain(energy, usual, departures.LEEWAY if self._has_energy else 0)
        decoded = network.decode(states, speaker, durations, pitch, energy - gain)
        mel = mels.louder(decoded[0], gain) if self.gives_mel else None
        if not self._gives_sound:
            return Sound(np.zeros(len(pitch) * HOP, np.float32), mel)
        samples = self._generate(decoded, pitch) * to_samples(np.power(10, gain / 20))
        if self._has_energy:
            samples = level.follow(_at_level(samples, energy), energy)
        return Sound(level.limit(samples), mel)

    def _generate(self, decoded: list[Floats], pitch: Floats) -> Floats:
        if self._vocoder is not None:
            return self._vocoder(decoded[0])
        if self._network.config["generator"] == "wavenet":
            return generators.wavenet(self._network, decoded[0])
        if self._network.has_vocoder:
            decoded = self._network.filters(decoded[0], pitch)
        return generators.source_filter(decoded, pitch, self.rate)

    def _check(self, speaker: int, sentence: Sentence, durations: list[int]) -> None:
        seconds = sum(durations) * HOP / self.rate
        if seconds > LONGEST and self._network.config["blocks"] == "fft":
            raise InputError(
                f"the sentence that begins {sentence.words[0].text!r} would last {seconds:.1f} s, "
                f"and this voice says {LONGEST} s at most in one go: divide it, or speed it up"
            )
        if self._must_warn_of_pitch and departures.has_new_pitch(self._network, speaker, sentence):
            self._must_warn_of_pitch = False
            log.warning("this voice was trained without pitch: its decoder ignores edits of pitch")


def _at_level(samples: Floats, energy: Floats) -> Floats:
    """A vocoder may be further from the level than `level.follow` reaches."""
    want, have = np.mean(10 ** (energy / 10)), np.mean(samples**2) + 1e-30
    return samples * np.float32(np.sqrt(want / have))
