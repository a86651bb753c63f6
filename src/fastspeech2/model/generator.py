"""The source-filter generator: `audio.source_filter.synthesise`, batched and differentiable."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fastspeech2.audio.source_filter import SIZE, window
from fastspeech2.audio.spectra import HOP, RATE
from fastspeech2.model.config import Config
from fastspeech2.model.transforms import overlap_add, stft

# Each filter is given at a few points, too coarse to fake harmonics out of noise.
GAINS, PHASES, NOISES = 96, 64, 48
# One filter for a whole frame would blur bursts and onsets. So it comes with an envelope in time.
ENVELOPE_POINTS = {1: 4, 2: 0}  # by the filters in a frame


def filter_sizes(frame_filters: int) -> list[int]:
    """The points in each part of a filter."""
    return [GAINS, PHASES, NOISES, ENVELOPE_POINTS[frame_filters]]


class FilterHead(nn.Linear):
    """Frame states to the generator's filters."""

    is_gain: Tensor

    def __init__(self, width: int, frame_filters: int, stride: int = 1):
        sizes = filter_sizes(frame_filters)
        super().__init__(width, stride * frame_filters * sum(sizes))
        self.shape = frame_filters, sum(sizes)
        is_gain = torch.tensor([1.0, 0, 1, 0]).repeat_interleave(torch.tensor(sizes))
        self.register_buffer("is_gain", is_gain, persistent=False)
        # Start from the slope of an average speech spectrum.
        slopes = map(torch.linspace, (2, 0, 0, 0), (-3, 0, -2, 0), sizes)
        self.bias.data = torch.cat([*slopes]).repeat(stride * frame_filters)
        self.weight.data *= 0.1

    def at(self, x: Tensor, level: Tensor) -> Tensor:
        """With a log gain of [batch, frames, 1], gives [batch, frames, filters, points]."""
        return self(x).reshape(len(x), -1, *self.shape) + (level * self.is_gain)[:, :, None]


class Generator(nn.Module):
    """It has no weights, and no layers at the sample rate."""

    to_gain: Tensor
    to_phase: Tensor
    to_noise: Tensor
    window: Tensor

    def __init__(self, config: Config):
        super().__init__()
        self.frame_filters = config.frame_filters
        self.bins = bins = int(config.voiced_band * SIZE) // 2 + 1  # of the pulses
        # The phase is the gain's minimum phase, nearly a vocal tract's, plus a learned difference.
        cepstra = np.fft.irfft(spread(GAINS))[:, : SIZE // 2]
        to_phase = np.vstack([2 * np.fft.rfft(cepstra, SIZE).imag, spread(PHASES)])
        bases = {
            "to_gain": spread(GAINS)[:, :bins],
            "to_phase": to_phase[:, :bins],
            "to_noise": spread(NOISES),
            "window": window(SIZE, config.frame_filters),
        }
        for name, basis in bases.items():
            self.register_buffer(name, torch.tensor(basis).float(), persistent=False)

    def to_bins(self, filters: Tensor, emphasis: Tensor) -> tuple[Tensor, ...]:
        """[..., points] to [..., bins] each: the pulses' log gain and phase, the noise's log gain.

        The log envelope comes fourth, if there is one. emphasis: the postfilter's matrix.
        """
        sizes = [size for size in filter_sizes(self.frame_filters) if size]
        gains, phases, noises, *envelopes = torch.split(filters, sizes, -1)
        gains = gains @ emphasis
        phase = torch.cat([gains, phases], -1) @ self.to_phase
        return gains @ self.to_gain, phase, noises @ self.to_noise, *envelopes

    def responses(
        self, head: FilterHead, x: Tensor, level: Tensor, emphasis: Tensor
    ) -> tuple[Tensor, ...]:
        """For speaking: what `synthesise` takes, with a batch dimension, from the head's input.

        The head and `to_bins` are both linear. So an exported graph can join them into one matrix,
        and that one can multiply in 8 bits.
        """
        rows = torch.cat([head.weight.T, head.bias[None]]).reshape(
            x.shape[2] + 1, -1, head.shape[1]
        )
        matrices = self.to_bins(rows, emphasis)  # [width + 1, steps in a state, bins] each
        gain, phase, hiss, *envelopes = (
            (x @ matrix[:-1].flatten(1) + matrix[-1].flatten()).reshape(
                len(x), -1, self.frame_filters * matrix.shape[2]
            )
            for matrix in matrices
        )
        parts = (gain + level).exp(), phase, (hiss + level).exp()
        filters = (y.reshape(len(x), -1, y.shape[2] // self.frame_filters) for y in parts)
        return *filters, *(envelope.exp().flatten(1) for envelope in envelopes)

    def forward(
        self, pulses: Tensor, noise: Tensor, filters: Tensor, emphasis: Tensor, mask: Tensor
    ) -> Tensor:
        """Sources of [batch, samples] and filters of [batch, steps, points] to [batch, samples]."""
        real, step = mask[..., 0].repeat_interleave(HOP, 1), HOP // self.frame_filters
        steps = real[:, ::step, None]
        pulses, noise = (stft(x * real, self.window, step) * steps for x in (pulses, noise))
        gain, phase, hiss, *envelopes = self.to_bins(filters, emphasis)
        gain, hiss = gain.exp(), hiss.exp()
        # In real arithmetic, which PyTorch vectorises far better than complex.
        cos, sin = gain * phase.cos(), gain * phase.sin()
        pulses, above = pulses[..., : self.bins], (0, hiss.shape[2] - self.bins)
        a, b, c, d = (part.contiguous() for z in (pulses, noise) for part in (z.real, z.imag))
        spectrum = torch.complex(
            functional.pad(a * cos - b * sin, above) + c * hiss,
            functional.pad(a * sin + b * cos, above) + d * hiss,
        )
        samples = overlap_add(torch.fft.irfft(spectrum), self.window, step) * real
        for envelope in envelopes:
            points = envelope.exp().flatten(1)[:, None]
            samples = samples * functional.interpolate(points, real.shape[1], mode="linear")[:, 0]
        return samples


def spread(points: int) -> np.ndarray:
    """[points, bins]: interpolates between points that lie closer at low frequencies."""
    warped = np.log1p(np.fft.rfftfreq(SIZE, 1 / RATE) / 1000)
    knots = np.linspace(0, warped[-1], points)
    return np.stack([np.interp(warped, knots, row) for row in np.eye(points)])
