"""A long recording in passages that end at pauses, so that only one need be in memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path

import numpy as np

from fastspeech2.alignment.features import AlignerFeatures
from fastspeech2.audio import pitch, spectra
from fastspeech2.audio.decoding import Decoded, read_blocks
from fastspeech2.audio.level import SPEECH_DB
from fastspeech2.audio.resampling import resample
from fastspeech2.audio.spectra import HOP, RATE, Floats

MAX_PASSAGE_SECONDS = 29  # Whisper hears 30 at a time
MIN_PASSAGE_SECONDS = 15  # but for a recording's last
STEP_SECONDS = 0.01  # in which a pause is looked for
PAUSE_SECONDS = (0.1, 0.3, 0.5)  # over each of which a cut should be quiet
MIN_SOUND_SECONDS = 0.2
MIN_PEAK = 1e-4  # of full scale: a few steps of 16-bit audio
MIN_VARIATION_DB = 6  # between the loud and the quiet frames: less is a steady hiss or hum
PEAK = 0.9  # to which a passage is scaled


@dataclass(frozen=True)
class Passage:
    source: Path
    start: float  # seconds into it
    samples: Floats  # mono
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    @cached_property
    def sound(self) -> Floats:
        """At the rate and level of the aligner's features, in whole frames."""
        samples = resample(self.samples, self.rate, RATE)
        samples = np.pad(samples, (0, -len(samples) % HOP))
        return samples * 10 ** ((SPEECH_DB - np.percentile(spectra.energy(samples), 85)) / 20)

    @cached_property
    def features(self) -> AlignerFeatures:
        sound = self.sound
        return AlignerFeatures(spectra.cepstra(sound), spectra.energy(sound), pitch.track(sound))

    def part(self, frames: slice) -> Floats:
        return self.sound[frames.start * HOP : frames.stop * HOP]

    @property
    def is_silent(self) -> bool:
        if self.seconds < MIN_SOUND_SECONDS or not self.samples.any():
            return True
        bands = spectra.log_mel(self.sound, 1024, 8, 4000)[2:-2, 1:].mean(1) / spectra.NEPERS
        return bool(np.ptp(np.percentile(bands, [2, 99])) < MIN_VARIATION_DB)


def read_passages(path: Path) -> Iterator[Passage]:
    start = 0.0
    for (rate, _), blocks in groupby(read_blocks(path), lambda x: (x.rate, x.channels.shape[1])):
        for channels in _split(blocks, rate):
            samples = Decoded(channels, rate).mono() if len(channels) > 1 else channels[:, 0]
            samples = samples - samples.mean()
            peak = np.abs(samples).max()
            yield Passage(path, start, samples * (PEAK / peak if peak > MIN_PEAK else 0), rate)
            start += len(samples) / rate


def _split(blocks: Iterable[Decoded], rate: int) -> Iterator[Floats]:
    pending: list[Floats] = []
    for block in blocks:
        pending.append(block.channels)
        if sum(map(len, pending)) > MAX_PASSAGE_SECONDS * rate:
            channels = np.vstack(pending)
            cut = _longest_pause(channels[: MAX_PASSAGE_SECONDS * rate], rate)
            yield channels[:cut]
            pending = [channels[cut:]]
    yield np.vstack(pending)


def _longest_pause(channels: Floats, rate: int) -> int:
    """The sample in its middle. Of equal pauses the last wins, which makes fewer passages."""
    step = round(STEP_SECONDS * rate)
    steps = channels[: len(channels) // step * step].reshape(-1, step, channels.shape[1])
    power = np.square(np.diff(steps, axis=1) + 0.1 * steps[:, 1:]).mean((1, 2))  # less rumble
    power = power + 1e-4 * power.mean() + 1e-20
    sizes = [round(seconds / STEP_SECONDS) for seconds in PAUSE_SECONDS]
    levels = sum(np.log10(np.convolve(power, np.hanning(size), "same")) for size in sizes)
    places = np.arange(round(MIN_PASSAGE_SECONDS / STEP_SECONDS), len(power) - max(sizes) // 2)
    return step * int(places[np.argmin(np.asarray(levels)[places] - 3 * places / len(power))])
