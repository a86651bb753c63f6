"""The source-filter generator: `audio.source_filter.synthesise`, batched and differentiable."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fastspeech2.audio.source_filter import OVERLAP, SIZE, STEP
from fastspeech2.audio.spectra import HOP, RATE
from fastspeech2.model.transforms import overlap_add, stft

# Each filter is given at a few points, too coarse to fake harmonics out of noise.
GAINS, PHASES, NOISES = 96, 64, 48
POINTS = GAINS + PHASES + NOISES


class FilterHead(nn.Linear):
    """Frame states to the generator's filters."""

    is_gain: Tensor

    def __init__(self, width: int, stride: int = 1):
        super().__init__(width, stride * HOP // STEP * POINTS)
        is_gain = torch.cat([torch.ones(GAINS), torch.zeros(PHASES), torch.ones(NOISES)])
        self.register_buffer("is_gain", is_gain, persistent=False)
        # Start from the slope of an average speech spectrum.
        slope = [torch.linspace(2, -3, GAINS), torch.zeros(PHASES), torch.linspace(0, -2, NOISES)]
        self.bias.data = torch.cat(slope).repeat(stride * HOP // STEP)
        self.weight.data *= 0.1

    def at(self, x: Tensor, level: Tensor) -> Tensor:
        """With a log gain of [batch, frames, 1], gives [batch, frames, HOP / STEP, POINTS]."""
        filters = self(x).reshape(len(x), -1, HOP // STEP, POINTS)
        return filters + (level * self.is_gain)[:, :, None]


class Generator(nn.Module):
    """It has no weights, and no layers at the sample rate."""

    to_gain: Tensor
    to_phase: Tensor
    to_noise: Tensor

    def __init__(self, voiced_band: float):
        super().__init__()
        self.bins = bins = int(voiced_band * SIZE) // 2 + 1  # of the pulses
        # The phase is the gain's minimum phase, nearly a vocal tract's, plus a learned difference.
        cepstra = np.fft.irfft(spread(GAINS))[:, : SIZE // 2]
        to_phase = np.vstack([2 * np.fft.rfft(cepstra, SIZE).imag, spread(PHASES)])
        bases = {
            "to_gain": spread(GAINS)[:, :bins],
            "to_phase": to_phase[:, :bins],
            "to_noise": spread(NOISES),
        }
        for name, basis in bases.items():
            self.register_buffer(name, torch.tensor(basis).float(), persistent=False)

    def to_bins(self, filters: Tensor, emphasis: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """[..., POINTS] to [..., bins] each: the pulses' log gain and phase, the noise's log gain.

        emphasis: the postfilter's matrix.
        """
        gains, phases, noises = torch.split(filters, [GAINS, PHASES, NOISES], -1)
        gains = gains @ emphasis
        phase = torch.cat([gains, phases], -1) @ self.to_phase
        return gains @ self.to_gain, phase, noises @ self.to_noise

    def responses(
        self, head: FilterHead, x: Tensor, level: Tensor, emphasis: Tensor
    ) -> tuple[Tensor, ...]:
        """For speaking: what `synthesise` takes, [batch, steps, bins] each, from the head's input.

        The head and `to_bins` are both linear. So an exported graph joins them into one matrix
        as it loads, and that one can multiply in 8 bits.
        """
        rows = torch.cat([head.weight.T, head.bias[None]]).reshape(x.shape[2] + 1, -1, POINTS)
        matrices = self.to_bins(rows, emphasis)  # [width + 1, steps in a state, bins] each
        gain, phase, hiss = (
            (x @ matrix[:-1].flatten(1) + matrix[-1].flatten()).reshape(
                len(x), -1, HOP // STEP * matrix.shape[2]
            )
            for matrix in matrices
        )
        parts = (gain + level).exp(), phase, (hiss + level).exp()
        return tuple(y.reshape(len(x), -1, y.shape[2] * STEP // HOP) for y in parts)

    def forward(
        self, pulses: Tensor, noise: Tensor, filters: Tensor, emphasis: Tensor, mask: Tensor
    ) -> Tensor:
        """Sources of [batch, samples] and filters of [batch, steps, POINTS] to [batch, samples]."""
        real = mask[..., 0].repeat_interleave(HOP, 1)
        steps = real[:, ::STEP, None]
        pulses, noise = (stft(source * real, SIZE, STEP) * steps for source in (pulses, noise))
        gain, phase, hiss = self.to_bins(filters, emphasis)
        gain, hiss = gain.exp(), hiss.exp()
        # In real arithmetic, which PyTorch vectorises far better than complex.
        cos, sin = gain * phase.cos(), gain * phase.sin()
        pulses, above = pulses[..., : self.bins], (0, hiss.shape[2] - self.bins)
        a, b, c, d = (part.contiguous() for z in (pulses, noise) for part in (z.real, z.imag))
        spectrum = torch.complex(
            functional.pad(a * cos - b * sin, above) + c * hiss,
            functional.pad(a * sin + b * cos, above) + d * hiss,
        )
        return overlap_add(torch.fft.irfft(spectrum), STEP) * (real / OVERLAP)


def spread(points: int) -> np.ndarray:
    """[points, bins]: interpolates between points that lie closer at low frequencies."""
    warped = np.log1p(np.fft.rfftfreq(SIZE, 1 / RATE) / 1000)
    knots = np.linspace(0, warped[-1], points)
    return np.stack([np.interp(warped, knots, row) for row in np.eye(points)])
