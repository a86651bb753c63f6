"""The whole model. `forward` is the paper's figure; speaking runs it in three parts."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from fastspeech2.model.config import Config
from fastspeech2.model.decoder import Decoder
from fastspeech2.model.encoder import Encoder
from fastspeech2.model.generator import Generator
from fastspeech2.model.postfilter import Postfilter
from fastspeech2.model.variance_adaptor import Contours, VarianceAdaptor


class Inputs(NamedTuple):
    """Whole sentences for the encoder, and slices of them for all that follows."""

    symbols: Tensor  # [sentences, symbols]
    symbol_mask: Tensor  # [sentences, symbols, 1]
    speaker: Tensor  # [sentences]
    durations: Tensor  # [sentences, symbols]
    sentence: Tensor  # [slices]: which one each slice is from
    frames: Tensor  # [slices, frames]: which of its frames
    frame_mask: Tensor  # [slices, frames, 1]
    contours: Contours
    pulses: Tensor  # [slices, samples]
    noise: Tensor  # [slices, samples]


class Outputs(NamedTuple):
    log_durations: Tensor  # [sentences, symbols]
    contours: Contours
    mel: Tensor  # [slices, frames, MELS]
    samples: Tensor  # [slices, samples]


class FastSpeech2(nn.Module):
    centres: Tensor  # [speakers]: median pitch in Hz

    def __init__(self, config: Config, symbols: list[str], centres: list[float]):
        super().__init__()
        self.encoder = Encoder(config, symbols, len(centres))
        self.adaptor = VarianceAdaptor(config)
        self.decoder = Decoder(config, len(centres))
        self.postfilter = Postfilter()
        self.generator = Generator()
        self.register_buffer("centres", torch.tensor(centres), persistent=False)

    def forward(self, x: Inputs) -> Outputs:
        """For training: later stages are given the true variances, not the predicted ones."""
        states = self.encoder(x.symbols, x.speaker, x.symbol_mask)
        log_durations = self.adaptor.duration_predictor(states, x.symbol_mask)

        states, durations, speaker = (t[x.sentence] for t in (states, x.durations, x.speaker))
        centre, mask = self.centres[speaker], x.frame_mask
        contours = self.adaptor.contour_predictor(states, durations, x.frames, centre, mask)
        hidden = self.adaptor(states, durations, x.frames, x.contours, centre, mask)
        filters, mel = self.decoder(hidden, speaker, x.contours.energy, mask)
        filters = self.postfilter(filters, x.contours.voicing)
        samples = self.generator(x.pulses, x.noise, filters, mask)
        return Outputs(log_durations, contours, mel, samples)

    def encode(self, symbols: Tensor, speaker: Tensor) -> tuple[Tensor, Tensor]:
        """One sentence's states, and its durations in fractional frames."""
        states = self.encoder(symbols, speaker, None)
        return states, self.adaptor.duration_predictor(states, None).exp() - 1

    def predict(
        self, states: Tensor, speaker: Tensor, durations: Tensor, frames: Tensor
    ) -> tuple[Tensor, ...]:
        """Its pitch, voicing and energy."""
        centre = self.centres[speaker]
        return tuple(self.adaptor.contour_predictor(states, durations, frames, centre, None))

    def decode(
        self,
        states: Tensor,
        speaker: Tensor,
        durations: Tensor,
        frames: Tensor,
        pitch: Tensor,
        voicing: Tensor,
        energy: Tensor,
    ) -> tuple[Tensor, ...]:
        """Its filters, for `audio.source_filter.synthesise`."""
        contours = Contours(pitch, voicing, energy)
        hidden = self.adaptor(states, durations, frames, contours, self.centres[speaker], None)
        filters, _ = self.decoder(hidden, speaker, energy, None)
        return self.generator.responses(self.postfilter(filters, voicing))
