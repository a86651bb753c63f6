"""How far a sound is from the recording, in spectra. Both are [batch, samples]."""

import torch
from torch import Tensor

from fastspeech2.audio.spectra import HOP, RATE, mel_filters
from fastspeech2.model.transforms import power

PUBLISHED = [(1024, 120, 600), (2048, 240, 1200), (512, 50, 240)]  # FFT size, hop and window
# FFT size, hop and mel bands: from one glottal pulse up to single harmonics.
RESOLUTIONS = [(128, 64, 16), (512, 128, 64), (2048, 256, 160)]
DETAIL = 1024, 256  # FFT size and hop at which every bin is compared
FLOOR = 1e-8  # power of a white noise below which differences are ignored


def multi_resolution(guess: Tensor, true: Tensor) -> Tensor:
    """Parallel WaveGAN's: spectral convergence and the error of log magnitudes."""
    parts = []
    for size, hop, width in PUBLISHED:
        window = torch.hann_window(width, device=true.device)
        ours, theirs = (
            _squared(torch.stft(x, size, hop, width, window, return_complex=True))
            .clamp(min=1e-7)
            .sqrt()
            for x in (guess, true)
        )
        parts.append((ours - theirs).norm() / theirs.norm() + (ours / theirs).log().abs().mean())
    return torch.stack(parts).mean()


def banded(guess: Tensor, true: Tensor, frames: Tensor) -> dict[str, Tensor]:
    """The source-filter generator's. frames: [batch, frames], 1 where they are real."""

    def mean(error: Tensor, hop: int) -> Tensor:
        return masked_mean(error.abs().mean(2), frames.repeat_interleave(HOP // hop, 1))

    bands = []
    for size, hop, count in RESOLUTIONS:
        filters = torch.as_tensor(mel_filters(size, count), device=true.device)
        ours, theirs = (power(x, size, hop) @ filters + FLOOR * size for x in (guess, true))
        bands.append(mean((ours / theirs).log(), hop) / 2)
    ours, theirs = ((power(x, *DETAIL) + FLOOR * DETAIL[0]).log() / 2 for x in (guess, true))
    # Bins are evenly spaced and hearing is not: unweighted, half the loss would lie above 6 kHz.
    weights = 1 / (1 + (torch.linspace(0, RATE / 2, ours.shape[2], device=true.device) / 4000) ** 2)
    return {
        "bands": torch.stack(bands).mean(),
        "bins": mean((ours - theirs) * (weights / weights.mean()), DETAIL[1]),
        "peaks": mean((ours / 2).exp() - (theirs / 2).exp(), DETAIL[1]),
    }


def below(samples: Tensor, tops: Tensor, rate: int) -> Tensor:
    """Each sound without what lies above its top, in Hz."""
    hertz = torch.fft.rfftfreq(samples.shape[1], 1 / rate, device=samples.device)
    return torch.fft.irfft(torch.fft.rfft(samples) * (hertz < tops[: len(samples), None]))


def _squared(spectrum: Tensor) -> Tensor:
    real, imaginary = torch.view_as_real(spectrum).unbind(3)
    return real * real + imaginary * imaginary


def masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask).sum() / mask.sum().clamp(min=1)
