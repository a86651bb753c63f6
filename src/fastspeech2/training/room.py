"""The echo and noise of a recording's room, added to the model's sound before it is compared.

Cleaning takes weak sounds away with the room, and a model that learns from the cleaned copy does
the same. A model that is heard through the room need only explain what the room does not.
"""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from fastspeech2.audio.cleaning import clean, equaliser
from fastspeech2.audio.conditions import ECHO_LAGS, FFT_SIZE, Conditions
from fastspeech2.audio.level import normalise
from fastspeech2.audio.spectra import HOP, hann
from fastspeech2.corpus.aligning import Utterance
from fastspeech2.corpus.clip_audio import read_clip
from fastspeech2.corpus.features import load
from fastspeech2.fileio.atomic import replacing

FITTED_LAGS = 4  # later ones are near the noise
MAX_ECHO_SHARE = 0.6  # of the power
ECHO_SAMPLES = 24 * HOP
FFT_UNIT_SAMPLES = 4096


@dataclass(frozen=True)
class Room:
    echo: np.ndarray  # [ECHO_SAMPLES]: the envelope of its response, to a direct sound of 1
    noise: np.ndarray  # [bins]: the gain that makes it of a white noise of power 1

    @classmethod
    def of(cls, conditions: Conditions, gains: np.ndarray) -> "Room":
        """gains: [bins], that the recording has had since its conditions were measured."""
        echo = np.zeros(ECHO_SAMPLES)
        if conditions.echo:
            lags, shares = ECHO_LAGS[:FITTED_LAGS], conditions.echo[:FITTED_LAGS]
            slope, start = np.polyfit(HOP * np.array(lags), np.log(shares), 1)
            share, echo = min(np.exp(start), MAX_ECHO_SHARE), np.arange(ECHO_SAMPLES)
            echo = np.exp(min(slope, 0) * echo / 2)
            echo *= np.sqrt(share / (1 - share)) / np.linalg.norm(echo)
        return cls(
            echo, gains * np.sqrt(np.array(conditions.noise or 0) / np.square(hann(FFT_SIZE)).sum())
        )

    def __call__(self, samples: Tensor) -> Tensor:
        """[batch, samples]. The response and the noise are drawn anew each time."""
        count, length = samples.shape
        size = -(-(length + ECHO_SAMPLES) // FFT_UNIT_SAMPLES) * FFT_UNIT_SAMPLES
        response = samples.new_empty(count, ECHO_SAMPLES).normal_() * samples.new_tensor(self.echo)
        response[:, 0] = 1
        gains = np.interp(np.fft.rfftfreq(size), np.fft.rfftfreq(FFT_SIZE), self.noise)
        noise = torch.fft.rfft(samples.new_empty(count, size).normal_()) * samples.new_tensor(gains)
        echoed = torch.fft.rfft(samples, size) * torch.fft.rfft(response, size)
        return torch.fft.irfft(echoed + noise)[:, :length]


def in_room(utterances: list[Utterance], conditions: Conditions) -> tuple[list[Utterance], Room]:
    """One speaker's utterances with the room back in their samples, though not in their contours."""
    found, gains = [], []
    for one in utterances:
        record, samples = (
            np.array(load(one.features)),
            normalise(read_clip(one.clip.audio, one.rate)),
        )
        cleaned = clean(samples, conditions, one.rate)
        gains.append(normalise(cleaned).std() / cleaned.std())  # as the contours have had
        equalised = clean(samples, replace(conditions, noise=(), echo=()), one.rate)
        record["samples"] = gains[-1] * equalised.reshape(-1, HOP)
        with replacing(path := one.features.with_suffix(".room")) as file:
            file.write(record.tobytes())
        found.append(replace(one, features=path))
    return found, Room.of(conditions, np.mean(gains) * equaliser(conditions, utterances[0].rate))
