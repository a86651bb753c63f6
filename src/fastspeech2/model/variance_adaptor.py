"""What the text leaves open: predicting duration, pitch and energy, and adding them back."""

import torch
from torch import Tensor, nn

from fastspeech2.audio.level import SPEECH_DB
from fastspeech2.audio.pitch import MAX_TRACKED_HZ, MIN_TRACKED_HZ
from fastspeech2.audio.spectra import NEPERS
from fastspeech2.model import wavelets
from fastspeech2.model.config import Config
from fastspeech2.model.contours import ENERGY_MIDDLE, ENERGY_UNIT, OCTAVE, Contours, Variances
from fastspeech2.model.embeddings import Bins, Cues, moving_mean
from fastspeech2.model.layers import masked
from fastspeech2.model.length_regulator import Grid
from fastspeech2.model.predictors import (
    FramePredictor,
    PhonemePredictor,
    SymbolPredictor,
    regulator,
)

GLIDE_FRAMES = 7  # frames over which a source moves from one phoneme's pitch to the next
# The paper's predictor cannot tell a phoneme's middle frames apart, so its pitch is a staircase,
# which the decoder has never been given. It is smoothed twice, over about a phoneme's length.
SMOOTHING_FRAMES = 11


class VarianceAdaptor(nn.Module):
    """Throughout, `centre` is [batch]: each speaker's median pitch in Hz."""

    def __init__(self, config: Config, speakers: int):
        super().__init__()
        self.config, is_light = config, config.is_light
        # Of pitch, its moments, and voicing.
        self.sizes = [wavelets.SCALES, 2, 1] if config.pitch == "wavelet" else [1, 0, 1]
        is_shared = is_light and config.pitch in ("frame", "wavelet") and config.energy == "frame"

        def predictor(kind: str, outputs: int) -> nn.Module:
            build = PhonemePredictor if kind == "phoneme" else FramePredictor
            return build(config, speakers, outputs)

        self.duration_predictor = SymbolPredictor(config, speakers, 1)
        self.contour_predictor = predictor(config.pitch, sum(self.sizes) + is_shared)
        self.energy_predictor = None if is_shared else predictor(config.energy, 1)
        self.regulator = regulator(config, config.decoder_width)
        self.embed = Cues(config) if is_light else Bins(config)

    def forward(
        self, states: Tensor, grid: Grid, contours: Contours, centre: Tensor
    ) -> tuple[Tensor, Tensor]:
        """[batch, frames, decoder width], and the log gain for its sound, [batch, frames, 1]."""
        config, (pitch, voicing, energy) = self.config, contours
        if config.pitch == "phoneme":
            pitch, voicing = _by_phoneme(pitch.log(), grid).exp(), torch.ones_like(voicing)
        if config.energy == "phoneme":
            energy = _by_phoneme(energy, grid)
        added = self.embed.of(Contours(pitch, voicing, energy), centre, grid.frame_mask)
        if config.energy == "none" or not config.is_light:
            energy = torch.full_like(energy, ENERGY_MIDDLE)
        return self.regulator(states, grid) + added, NEPERS * energy[..., None]

    def log_durations(self, states: Tensor, mask: Tensor | None, speaker: Tensor) -> Tensor:
        """[batch, symbols]: log(1 + frames)"""
        return self.duration_predictor(states, mask, speaker)[..., 0] + 1.5

    def predict(self, states: Tensor, grid: Grid, speaker: Tensor) -> Variances:
        # A Score needs both contours. So one that is switched off is still predicted, but it
        # teaches the encoder nothing, and the decoder is not told.
        def read_by(kind: str) -> Tensor:
            return states.detach() if kind == "none" else states

        x = self.contour_predictor(read_by(self.config.pitch), grid, speaker)
        if self.energy_predictor:
            x = torch.cat([x, self.energy_predictor(read_by(self.config.energy), grid, speaker)], 2)
        pitch, moments, voicing, energy = x.split([*self.sizes, 1], 2)
        real = masked(torch.ones_like(energy), grid.frame_mask)
        moments = (moments * real).sum(1) / real.sum(1)
        return Variances(pitch, moments, (2 * voicing[..., 0]).sigmoid(), energy[..., 0])

    def smoothed(self, variances: Variances) -> Variances:
        """A whole utterance's predictions, as they are spoken."""
        pitch = variances.pitch
        if not self.config.is_light and self.config.pitch != "phoneme":
            for _ in range(2):
                pitch = moving_mean(pitch.mT, None, SMOOTHING_FRAMES).mT
        return variances._replace(pitch=pitch)

    def targets(
        self, contours: Contours, components: Tensor, moments: Tensor, centre: Tensor
    ) -> Variances:
        """What `predict` should give. The components and moments are the whole utterance's."""
        if self.config.pitch == "wavelet":
            origin = torch.stack([centre.log2(), torch.zeros_like(centre)], 1)
            pitch, moments = components, OCTAVE * (moments - origin)
        else:
            pitch = OCTAVE * (contours.pitch / centre[:, None]).log2()[..., None]
        if not self.config.is_light:  # the paper's energy is not in dB
            energy = (NEPERS * (contours.energy - SPEECH_DB)).exp()
        else:
            energy = (contours.energy - ENERGY_MIDDLE) / ENERGY_UNIT
        return Variances(pitch, moments, contours.voicing, energy)

    def contours(self, variances: Variances, centre: Tensor) -> Contours:
        """The reverse of `targets`, for whole utterances."""
        config, components = self.config, variances.pitch
        pitch = components[..., 0]
        if config.pitch == "wavelet":
            pitch = wavelets.invert(components, variances.moments)
        elif config.pitch == "phoneme" and config.has_source_filter:
            pitch = moving_mean(pitch[:, None], None, GLIDE_FRAMES)[:, 0]
        if not config.is_light:
            energy = SPEECH_DB + variances.energy.clamp(min=0.005).log() / NEPERS
        else:
            energy = ENERGY_MIDDLE + ENERGY_UNIT * variances.energy
        hertz = (centre[:, None] * 2 ** (pitch / OCTAVE)).clamp(
            MIN_TRACKED_HZ / 1.5, MAX_TRACKED_HZ * 1.5
        )
        return Contours(hertz, variances.voicing, energy)


def _by_phoneme(x: Tensor, grid: Grid) -> Tensor:
    """[batch, frames], with each symbol's mean in all its frames."""
    places = torch.arange(grid.durations.shape[1], device=x.device)
    member = masked((grid.owners[..., None] == places).float(), grid.frame_mask)
    means = (x[:, None] @ member) / member.sum(1, keepdim=True).clamp(min=1)
    return (member @ means.mT)[..., 0]
