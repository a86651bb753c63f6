"""How far the model's outputs are from the recording. Padding counts for nothing."""

import torch
from torch import Tensor
from torch.nn import functional

from fastspeech2.audio.spectra import HOP, RATE, mel_filters
from fastspeech2.model.fastspeech import Outputs
from fastspeech2.model.generator import stft
from fastspeech2.model.variance_adaptor import ENERGY_UNIT, OCTAVE
from fastspeech2.training.batches import Batch

# FFT size, hop and mel bands: from one glottal pulse up to single harmonics.
RESOLUTIONS = [(128, 64, 16), (512, 128, 64), (2048, 256, 160)]
DETAIL = 1024, 256  # FFT size and hop at which every bin is compared
FLOOR = 1e-8  # power of a white noise below which differences are ignored
WEIGHTS = {
    "duration": 0.5,
    "pitch": 0.3,
    "voicing": 0.2,
    "energy": 0.4,
    "mel": 1.0,
    "bands": 1.5,
    "bins": 1.5,
    "peaks": 3.0,
}


def losses(out: Outputs, batch: Batch) -> dict[str, Tensor]:
    given, frames = batch.inputs, batch.inputs.frame_mask[..., 0]
    true, guess = given.contours, out.contours
    pitch_error = OCTAVE * (guess.pitch / true.pitch).log2()
    voicing_error = functional.binary_cross_entropy(guess.voicing, true.voicing, reduction="none")
    duration_error = out.log_durations - given.durations.log1p()
    return {
        "duration": _mean(duration_error**2, given.symbol_mask[..., 0]),
        # Nearly L1, so that the tracker's rare octave errors pull little.
        "pitch": _mean((pitch_error**2 + 0.01).sqrt(), frames * true.voicing),
        "voicing": _mean(voicing_error, frames),
        "energy": _mean((guess.energy - true.energy).abs() / ENERGY_UNIT, frames),
        "mel": _mean((out.mel - batch.mel).abs().mean(2), frames),
        **_spectral(out.samples, batch.samples, frames),
    }


def total(parts: dict[str, Tensor]) -> Tensor:
    return torch.stack([WEIGHTS[name] * loss for name, loss in parts.items()]).sum()


def _spectral(guess: Tensor, true: Tensor, frames: Tensor) -> dict[str, Tensor]:
    def mean(error: Tensor, hop: int) -> Tensor:
        return _mean(error.abs().mean(2), frames.repeat_interleave(HOP // hop, 1))

    bands = []
    for size, hop, count in RESOLUTIONS:
        filters = torch.as_tensor(mel_filters(size, count), device=true.device)
        ratio = (_power(guess, size, hop) @ filters) / (_power(true, size, hop) @ filters)
        bands.append(mean(ratio.log(), hop) / 2)
    ours, theirs = _power(guess, *DETAIL).log() / 2, _power(true, *DETAIL).log() / 2
    # Bins are evenly spaced and hearing is not: unweighted, half the loss would lie above 6 kHz.
    weights = 1 / (1 + (torch.linspace(0, RATE / 2, ours.shape[2], device=true.device) / 4000) ** 2)
    return {
        "bands": torch.stack(bands).mean(),
        "bins": mean((ours - theirs) * (weights / weights.mean()), DETAIL[1]),
        "peaks": mean((ours / 2).exp() - (theirs / 2).exp(), DETAIL[1]),
    }


def _power(samples: Tensor, size: int, hop: int) -> Tensor:
    real, imaginary = torch.view_as_real(stft(samples, size, hop)).unbind(3)
    return real * real + imaginary * imaginary + FLOOR * size


def _mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask).sum() / mask.sum().clamp(min=1)
