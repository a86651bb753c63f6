"""Turning one sentence of a Score into audio, with the voice's decoder and generator."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from fastspeech2.audio import level
from fastspeech2.audio.source_filter import synthesise, to_samples
from fastspeech2.audio.spectra import HOP, Floats
from fastspeech2.errors import InputError, input_log
from fastspeech2.inference import mels, wavenet
from fastspeech2.inference.onnx import OnnxBackend
from fastspeech2.inference.prosody import MAX_PHONEME_FRAMES
from fastspeech2.inference.vocoder import Vocoder
from fastspeech2.score.segment import DECIMALS
from fastspeech2.score.sentence import Sentence
from fastspeech2.score.timing import contours, unhurried
from fastspeech2.voices.speakers import Blend

MAX_FFT_SENTENCE_SECONDS = 120  # the cost of attention in FFT blocks grows with its square
MAX_DECODED_STRESS_DB = 9.0  # of a frame; `level.follow` corrects up to 12
MIN_AUDIBLE_SEMITONES = 0.2
MAX_COARSE_SQUEEZE = 1.1  # beyond it, one filter for each frame would blur the consonants


class SentenceAudio(NamedTuple):
    samples: Floats  # [frames * HOP]
    mel: Floats | None  # [frames, MELS], if it was asked for


class Synthesiser:
    """Serves one call. Without `sound`, no vocoder runs and the samples are silence."""

    def __init__(self, backend: OnnxBackend, vocoder: Vocoder | None, sound: bool, mel: bool):
        self.rate, self.gives_mel = backend.rate, mel
        self._backend, self._vocoder, self._gives_sound = backend, vocoder, sound
        architecture = backend.architecture
        self._has_energy = architecture.energy != "none"
        self._applies_level = (
            self._has_energy and architecture.is_light and architecture.decodes_filters
        )
        has_source = architecture.has_source_filter and vocoder is None and not mel
        self._must_warn_of_pitch = architecture.pitch == "none" and not has_source

    def with_backend(self, backend: OnnxBackend) -> "Synthesiser":
        """For a sentence that another voice of the same rate says."""
        if backend is self._backend:
            return self
        return Synthesiser(backend, self._vocoder, self._gives_sound, self.gives_mel)

    def __call__(self, blend: Blend, sentence: Sentence, durations: list[int]) -> SentenceAudio:
        self._check(blend, sentence, durations)
        backend = self._backend
        pitch, energy = contours(sentence, durations)
        states, _ = backend.encode(sentence.symbols, blend)
        if self._applies_level:
            if (slower := unhurried(sentence, durations)) == durations:
                filters = backend.decode(states, blend, durations, pitch, energy)
            else:
                filters = backend.decode(states, blend, slower, *contours(sentence, slower))
                filters = [_squeezed(rows, slower, durations) for rows in filters]
            samples = synthesise(pitch, filters, self.rate)
            return SentenceAudio(level.limit(level.follow(samples, energy)), None)

        _, _, usual = backend.predict(states, blend, durations)
        gain = _output_gain(energy, usual, MAX_DECODED_STRESS_DB if self._has_energy else 0)
        decoded = backend.decode(states, blend, durations, pitch, energy - gain)
        mel = mels.amplify(decoded[0], gain) if self.gives_mel else None
        if not self._gives_sound:
            return SentenceAudio(np.zeros(len(pitch) * HOP, np.float32), mel)
        samples = self._generate(decoded, pitch) * to_samples(np.power(10, gain / 20))
        if self._has_energy:
            samples = level.follow(_at_level(samples, energy), energy)
        return SentenceAudio(level.limit(samples), mel)

    def _generate(self, decoded: list[Floats], pitch: Floats) -> Floats:
        if self._vocoder is not None:
            return self._vocoder(decoded[0])
        self._backend.architecture.require_generator()
        if self._backend.architecture.has_wavenet:
            return wavenet.generate(self._backend, decoded[0])
        if self._backend.has_vocoder:
            decoded = self._backend.filters(decoded[0], pitch)
        return synthesise(pitch, decoded, self.rate)

    def _check(self, blend: Blend, sentence: Sentence, durations: list[int]) -> None:
        seconds = sum(durations) * HOP / self.rate
        if seconds > MAX_FFT_SENTENCE_SECONDS and not self._backend.architecture.is_light:
            raise InputError(
                f"the sentence that begins {sentence.words[0].text!r} would last {seconds:.1f} s, "
                f"and this voice says {MAX_FFT_SENTENCE_SECONDS} s at most in one go: "
                "divide it, or speed it up"
            )
        if self._must_warn_of_pitch and _has_edited_pitch(self._backend, blend, sentence):
            self._must_warn_of_pitch = False
            input_log.warning(
                "this voice was trained without pitch: its decoder ignores edits of pitch"
            )


def _squeezed(rows: Floats, old: list[int], new: list[int]) -> Floats:
    """Take a filter's rows from each segment's `old` frames to its fewer `new` ones.

    The pulses are made afterwards, so the pitch stays whole, as it would not in squeezed audio.
    """
    uses = 2 if len(rows) == sum(old) > MAX_COARSE_SQUEEZE * sum(new) else 1  # of each row
    scale = uses * len(rows) // sum(old)
    old_edges, new_edges = (scale * np.array([0, *accumulate(x)]) for x in (old, new))
    edges = np.interp(np.arange(new_edges[-1] + 1), new_edges, old_edges).astype(int)
    starts, counts = edges[:-1], edges[1:] - edges[:-1]
    sums = rows.take(starts // uses, 0)
    for i in range(1, counts.max()):  # np.add.reduceat is many times slower on rows
        (longer,) = (counts > i).nonzero()
        sums[longer] += rows.take((starts[longer] + i) // uses, 0)
    np.divide(sums.T, counts.astype(np.float32), out=sums.T)
    return sums


def _at_level(samples: Floats, energy: Floats) -> Floats:
    """Match the mean power to `energy`: a vocoder may be further off than `level.follow` fixes."""
    want, have = np.mean(10 ** (energy / 10)), np.mean(samples**2) + 1e-30
    return samples * np.float32(np.sqrt(want / have))


def _output_gain(energy: Floats, usual: Floats, max_stress: float) -> Floats:
    """[frames], in dB: the part of `energy` to apply after the decoder, not through it.

    A decoder knows only the levels of its corpus, and mistakes a far lower one for a pause. So it
    is given the `usual` energy that the model predicts, plus up to `max_stress` dB of each frame's
    change relative to the overall sentence.
    """
    usual = np.round(usual.astype(float), DECIMALS["energy"]).astype(np.float32)  # as in a Score
    overall = 10 * np.log10(np.sum(10 ** (energy / 10)) / np.sum(10 ** (usual / 10)))
    change = energy - usual
    return change - (change - overall).clip(-max_stress, max_stress)


def _has_edited_pitch(backend: OnnxBackend, blend: Blend, sentence: Sentence) -> bool:
    """Whether the sentence's pitch differs audibly from what the model predicts."""
    # Speed leaves a contour's points alone, so their number is the frames that were planned.
    planned = [len(segment.pitch) for segment in sentence.segments]
    pitch = np.array([hertz for segment in sentence.segments for hertz in segment.pitch])
    if max(planned) > MAX_PHONEME_FRAMES or not pitch.any():
        return bool(pitch.any())
    states, _ = backend.encode(sentence.symbols, blend)
    usual, _, _ = backend.predict(states, blend, planned)
    return bool(
        np.abs(12 * np.log2(pitch[pitch > 0] / usual[pitch > 0])).max() > MIN_AUDIBLE_SEMITONES
    )
