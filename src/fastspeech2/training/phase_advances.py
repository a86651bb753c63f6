"""How far the voice's phase advances over each dilation, for the guide of 2s's WaveNet.

A layer needs that to filter around the pitch, and the pitch embedding holds it only roughly.
"""

import torch
from torch import Tensor

from fastspeech2.model.config import Config
from fastspeech2.model.contours import Contours
from fastspeech2.model.embeddings import bin_pitches
from fastspeech2.model.fastspeech import FastSpeech2, Inputs
from fastspeech2.model.wavenet import CYCLE

LAGS = 2 ** torch.arange(2, CYCLE)  # in samples; over shorter ones the phase hardly moves
LONG_CHANNELS = 4  # of the last two lags, over which the pitch itself changes
EMBEDDED, CHANNELS = 2 * len(LAGS), 2 * len(LAGS) + 2 * LONG_CHANNELS
GUIDE_GAIN, EMBEDDING_GAIN = 1.5, 4.0


def are_needed(config: Config) -> bool:
    """Whether the model learns an excitation, and has a pitch embedding and room for them."""
    has_room = config.guide_width >= 2 * CHANNELS and config.decoder_width > EMBEDDED
    has_embedding = not config.is_light and config.pitch != "none"
    return config.learns_excitation and has_embedding and has_room


def for_guide(contours: Contours, rate: int) -> Tensor:
    """[batch, frames, CHANNELS]. Those of the long lags also come from a frame before and after."""
    own = GUIDE_GAIN * _advances(contours.pitch, rate) * contours.voicing[..., None]
    return torch.cat([own, *(own[..., -LONG_CHANNELS:].roll(i, 1) for i in (1, -1))], 2)


def embed(model: FastSpeech2, examples: list[Inputs]) -> None:
    """Adds them to the pitch embedding, in the directions that the states use least."""
    x = torch.cat([model.frame_states(one)[one.frame_mask[..., 0] > 0] for one in examples])
    unused = torch.linalg.eigh(x.T @ x).eigenvectors[:, :EMBEDDED]
    voiced = model.adaptor.get_parameter("embed.pitch.weight")[1:]
    voiced += EMBEDDING_GAIN * _advances(bin_pitches()[1:], model.config.sample_rate) @ unused.T


def _advances(pitch: Tensor, rate: int) -> Tensor:
    """[..., EMBEDDED]: each lag's cosine and sine."""
    angles = 2 * torch.pi / rate * pitch[..., None] * LAGS
    return torch.stack([angles.cos(), angles.sin()], -1).flatten(-2)
