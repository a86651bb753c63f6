"""The echo and noise of a recording's room, added to the model's sound before it is compared.

Cleaning takes weak sounds away with the room, and a model that learns from the cleaned copy does
the same. A model that is heard through the room need only explain what the room does not.
"""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fastspeech2.audio.cleaning import clean, equaliser
from fastspeech2.audio.conditions import ECHO_LAGS, FFT_SIZE, Conditions
from fastspeech2.audio.level import normalise
from fastspeech2.audio.spectra import HOP, Floats, hann
from fastspeech2.corpus.aligning import Utterance
from fastspeech2.corpus.clip_audio import read_clip
from fastspeech2.corpus.features import load
from fastspeech2.fileio.atomic import replacing

FITTED_LAGS = 4  # later ones are near the noise
MAX_ECHO_SHARE = 0.6  # of the power
ECHO_SAMPLES = 24 * HOP
FFT_UNIT_SAMPLES = 4096


class Room(nn.Module):
    echo: Tensor  # [ECHO_SAMPLES]: the envelope of its response, to a direct sound of 1
    noise: Tensor  # [bins]: the gains that make it of a white noise of power 1

    def __init__(self, conditions: Conditions, gains: Floats | float = 1.0):
        """gains: [bins], that the recording has had since its conditions were measured."""
        super().__init__()
        power = np.full(FFT_SIZE // 2 + 1, conditions.noise or 0) / np.square(hann(FFT_SIZE)).sum()
        self.register_buffer("noise", torch.tensor(gains * np.sqrt(power)).float())
        self.register_buffer("echo", torch.tensor(_envelope(conditions.echo)).float())

    def forward(self, samples: Tensor) -> Tensor:
        """[batch, samples]. The response and the noise are drawn anew each time."""
        count, length = samples.shape
        size = -(-(length + ECHO_SAMPLES) // FFT_UNIT_SAMPLES) * FFT_UNIT_SAMPLES
        response = samples.new_empty(count, ECHO_SAMPLES).normal_() * self.echo
        echoed = torch.fft.rfft(samples, size) * (1 + torch.fft.rfft(response, size))
        gains = functional.interpolate(self.noise[None, None], size // 2 + 1, mode="linear")[0]
        noise = torch.fft.rfft(samples.new_empty(count, size).normal_()) * gains
        return torch.fft.irfft(echoed + noise)[:, :length]


def in_room(utterances: list[Utterance], conditions: Conditions) -> tuple[list[Utterance], Room]:
    """One speaker's utterances with the room back in their samples, but not their contours."""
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
    return found, Room(conditions, np.mean(gains) * equaliser(conditions, utterances[0].rate))


def _envelope(shares: tuple[float, ...]) -> np.ndarray:
    """An exponential decay, fitted to the shares of a sound's power that its echo has left."""
    if not shares:
        return np.zeros(ECHO_SAMPLES)
    lags = HOP * np.array(ECHO_LAGS[:FITTED_LAGS])
    slope, start = np.polyfit(lags, np.log(shares[:FITTED_LAGS]), 1)
    share = min(np.exp(start), MAX_ECHO_SHARE)
    envelope = np.exp(min(slope, 0) * np.arange(ECHO_SAMPLES) / 2)
    return envelope * np.sqrt(share / (1 - share)) / np.linalg.norm(envelope)
