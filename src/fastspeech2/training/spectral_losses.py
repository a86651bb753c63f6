"""How far a sound is from the recording, in spectra. Both are [batch, samples]."""

from collections.abc import Callable
from functools import cache

import torch
from numpy.typing import ArrayLike
from torch import Tensor

from fastspeech2.audio.spectra import HOP, RATE, mel_filters
from fastspeech2.model.transforms import power

PWG_RESOLUTIONS = [(1024, 120, 600), (2048, 240, 1200), (512, 50, 240)]  # FFT size, hop and window
# FFT size, hop and mel bands: from one glottal pulse up to single harmonics.
MEL_RESOLUTIONS = [(128, 64, 16), (512, 128, 64), (2048, 256, 160)]
FINE_RESOLUTION = 1024, 256  # FFT size and hop at which every bin is compared
OCTAVE_BINS = (0, 43, 85, 171, 341)  # its bins at 1, 2, 4 and 8 kHz
POWER_FLOOR = 1e-8  # power of a white noise below which differences are ignored


def multi_resolution(output: Tensor, true: Tensor) -> Tensor:
    """Parallel WaveGAN's loss: spectral convergence and the error of log magnitudes."""
    parts = []
    for size, hop, width in PWG_RESOLUTIONS:
        window = torch.hann_window(width, device=true.device)
        ours, theirs = (
            _squared(torch.stft(x, size, hop, width, window, return_complex=True))
            .clamp(min=1e-7)
            .sqrt()
            for x in (output, true)
        )
        parts.append((ours - theirs).norm() / theirs.norm() + (ours / theirs).log().abs().mean())
    return torch.stack(parts).mean()


def banded(
    output: Tensor, true: Tensor, frames: Tensor, periods: Tensor, floor: float = POWER_FLOOR
) -> dict[str, Tensor]:
    """The losses of the source-filter generator.

    frames: [batch, frames], 1 where they are real. periods: the same, in samples, 0 if unvoiced.
    """
    spectra = [power(x, *FINE_RESOLUTION) + floor * FINE_RESOLUTION[0] for x in (output, true)]
    buzz = torch.sub(*(harmonicity(spectrum, periods) for spectrum in spectra))
    ours, theirs = (spectrum.log() / 2 for spectrum in spectra)
    # Bins are evenly spaced and hearing is not: unweighted, half the loss would lie above 6 kHz.
    weights = 1 / (1 + (torch.linspace(0, RATE / 2, ours.shape[2], device=true.device) / 4000) ** 2)
    return {
        "bands": band_error(output, true, frames, floor),
        "bins": _mean((ours - theirs) * (weights / weights.mean()), frames, FINE_RESOLUTION[1]),
        "peaks": _mean((ours / 2).exp() - (theirs / 2).exp(), frames, FINE_RESOLUTION[1]),
        "buzz": masked_mean(buzz.square().mean(2), frames * (periods > 0)),
    }


def band_error(output: Tensor, true: Tensor, frames: Tensor, floor: float = POWER_FLOOR) -> Tensor:
    """Of the log magnitudes in mel bands, at several resolutions."""
    errors = []
    for size, hop, count in MEL_RESOLUTIONS:
        filters = constant(true.device, mel_filters, size, count)
        ours, theirs = (power(x, size, hop) @ filters + floor * size for x in (output, true))
        errors.append(_mean((ours / theirs).log(), frames, hop) / 2)
    return torch.stack(errors).mean()


def harmonicity(spectra: Tensor, periods: Tensor) -> Tensor:
    """[batch, frames, bands]: how like each band is to itself a period later, from 0 to 1.

    Errors of spectra alone favour harmonics, since noise never matches the recording's own.
    """
    bins = torch.arange(OCTAVE_BINS[-1], device=spectra.device)
    edges = constant(spectra.device, list, OCTAVE_BINS)
    bands = ((bins[:, None] >= edges[:-1]) & (bins[:, None] < edges[1:])).float()
    angles = periods[..., None] * bins * (2 * torch.pi / FINE_RESOLUTION[0])
    spectra = spectra[..., : len(bins)]
    real, imaginary = (
        (spectra * turn) @ bands / (spectra @ bands) for turn in (angles.cos(), angles.sin())
    )
    return (real * real + imaginary * imaginary + 1e-6).sqrt()


def below(samples: Tensor, tops: Tensor, rate: int) -> Tensor:
    """Each sound without what lies above its top, in Hz."""
    hertz = torch.fft.rfftfreq(samples.shape[1], 1 / rate, device=samples.device)
    return torch.fft.irfft(torch.fft.rfft(samples) * (hertz < tops[: len(samples), None]))


@cache
def constant(device: torch.device, make: Callable[..., ArrayLike], *given: object) -> Tensor:
    """Copied to the device only once: a CUDA graph cannot hold a copy from the host."""
    return torch.as_tensor(make(*given), device=device)


def _mean(error: Tensor, frames: Tensor, hop: int) -> Tensor:
    return masked_mean(error.abs().mean(2), frames.repeat_interleave(HOP // hop, 1))


def _squared(spectrum: Tensor) -> Tensor:
    real, imaginary = torch.view_as_real(spectrum).unbind(3)
    return real * real + imaginary * imaginary


def masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask).sum() / mask.sum().clamp(min=1)
