"""The echo and noise of a recording's room, added to the model's sound before it is compared.

Cleaning takes weak sounds away with the room, and a model that learns from the cleaned copy does
the same. A model that is heard through the room need only explain what the room does not.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fastspeech2.audio.cleaning import clean
from fastspeech2.audio.conditions import ECHO_LAGS, FFT_SIZE, Conditions, noise_of, sounding_power
from fastspeech2.audio.level import normalise
from fastspeech2.audio.spectra import HOP, hann
from fastspeech2.corpus.aligning import Utterance
from fastspeech2.corpus.clip_audio import read_clip
from fastspeech2.corpus.features import SURVEY_CLIPS, is_cached, load
from fastspeech2.fileio.atomic import replacing

FITTED_LAGS = 4  # later ones are near the noise
MAX_ECHO_SHARE = 0.6  # of the power
ECHO_SAMPLES = 24 * HOP
FFT_UNIT_SAMPLES = 4096


class Room(nn.Module):
    echo: Tensor  # [ECHO_SAMPLES]: the envelope of its response, to a direct sound of 1
    noise: Tensor  # [bins]: the gains that make it of a white noise of power 1

    def __init__(self, conditions: Conditions):
        super().__init__()
        power = np.full(FFT_SIZE // 2 + 1, conditions.noise or 0) / np.square(hann(FFT_SIZE)).sum()
        self.register_buffer("noise", torch.tensor(np.sqrt(power)).float())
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
    found = [replace(one, features=_room_features(one, conditions)) for one in utterances]
    if conditions.noise:  # at the level and with the colouring that the samples now have
        samples = [load(one.features)["samples"].ravel() for one in found[:SURVEY_CLIPS]]
        noise = noise_of(sounding_power(np.hstack(samples, dtype=np.float32)))
        conditions = replace(conditions, noise=tuple(noise.tolist()))
    return found, Room(conditions)


def _room_features(one: Utterance, conditions: Conditions) -> Path:
    """Cached beside the cleaned features, whose name depends on the audio and the conditions."""
    if not is_cached(path := one.features.with_suffix(".room")):
        samples = normalise(read_clip(one.clip.audio, one.rate))
        equalised = clean(samples, replace(conditions, noise=(), echo=()), one.rate)
        record = np.array(load(one.features))
        record["samples"] = normalise(equalised).reshape(-1, HOP)
        with replacing(path) as file:
            file.write(record.tobytes())
    return path


def _envelope(shares: tuple[float, ...]) -> np.ndarray:
    """An exponential decay, fitted to the shares of a sound's power that its echo has left."""
    if not shares:
        return np.zeros(ECHO_SAMPLES)
    lags = HOP * np.array(ECHO_LAGS[:FITTED_LAGS])
    slope, start = np.polyfit(lags, np.log(shares[:FITTED_LAGS]), 1)
    share = min(np.exp(start), MAX_ECHO_SHARE)
    envelope = np.exp(min(slope, 0) * np.arange(ECHO_SAMPLES) / 2)
    return envelope * np.sqrt(share / (1 - share)) / np.linalg.norm(envelope)
