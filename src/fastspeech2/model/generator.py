"""The source-filter generator: `audio.source_filter.synthesise`, batched and differentiable."""

import numpy as np
import torch
from torch import Tensor, nn

from fastspeech2.audio.source_filter import OVERLAP, SIZE, STEP
from fastspeech2.audio.spectra import HOP, RATE
from fastspeech2.model.transforms import overlap_add, stft

# Each filter is given at a few points, too coarse to fake harmonics out of noise.
GAINS, PHASES, NOISES = 96, 64, 48
POINTS = GAINS + PHASES + NOISES


class FilterHead(nn.Linear):
    """Frame states to the generator's filters."""

    is_gain: Tensor

    def __init__(self, width: int):
        super().__init__(width, HOP // STEP * POINTS)
        is_gain = torch.cat([torch.ones(GAINS), torch.zeros(PHASES), torch.ones(NOISES)])
        self.register_buffer("is_gain", is_gain, persistent=False)
        # Start from the slope of an average speech spectrum.
        slope = [torch.linspace(2, -3, GAINS), torch.zeros(PHASES), torch.linspace(0, -2, NOISES)]
        self.bias.data = torch.cat(slope).repeat(HOP // STEP)
        self.weight.data *= 0.1

    def at(self, x: Tensor, level: Tensor) -> Tensor:
        """With a log gain of [batch, frames, 1], to [batch, frames, HOP / STEP, POINTS]."""
        return self(x).unflatten(2, (-1, POINTS)) + (level * self.is_gain)[:, :, None]


class Generator(nn.Module):
    """It has no weights, and no layers at the sample rate."""

    to_gain: Tensor
    to_phase: Tensor
    to_noise: Tensor

    def __init__(self) -> None:
        super().__init__()
        # The phase is the gain's minimum phase, nearly a vocal tract's, plus a learned difference.
        cepstra = np.fft.irfft(spread(GAINS))[:, : SIZE // 2]
        to_phase = np.vstack([2 * np.fft.rfft(cepstra, SIZE).imag, spread(PHASES)])
        bases = {"to_gain": spread(GAINS), "to_phase": to_phase, "to_noise": spread(NOISES)}
        for name, basis in bases.items():
            self.register_buffer(name, torch.tensor(basis).float(), persistent=False)

    def responses(self, filters: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """[..., POINTS] to [..., bins] each: the pulses' gain and phase, and the noise's gain."""
        return (
            (filters[..., :GAINS] @ self.to_gain).exp(),
            filters[..., :-NOISES] @ self.to_phase,
            (filters[..., -NOISES:] @ self.to_noise).exp(),
        )

    def forward(self, pulses: Tensor, noise: Tensor, filters: Tensor, mask: Tensor) -> Tensor:
        """Sources of [batch, samples] and filters of [batch, steps, POINTS] to [batch, samples]."""
        real = mask[..., 0].repeat_interleave(HOP, 1)
        steps = real[:, ::STEP, None]
        pulses, noise = (stft(source * real, SIZE, STEP) * steps for source in (pulses, noise))
        gain, phase, hiss = self.responses(filters)
        # In real arithmetic, which PyTorch vectorises far better than complex.
        cos, sin = gain * phase.cos(), gain * phase.sin()
        a, b, c, d = (part.contiguous() for z in (pulses, noise) for part in (z.real, z.imag))
        spectrum = torch.complex(a * cos - b * sin + c * hiss, a * sin + b * cos + d * hiss)
        return overlap_add(torch.fft.irfft(spectrum), STEP) * (real / OVERLAP)


def spread(points: int) -> np.ndarray:
    """[points, bins]: interpolates between points that lie closer at low frequencies."""
    warped = np.log1p(np.fft.rfftfreq(SIZE, 1 / RATE) / 1000)
    knots = np.linspace(0, warped[-1], points)
    return np.stack([np.interp(warped, knots, row) for row in np.eye(points)])
