"""Short-time Fourier transforms, framed as in `audio.spectra`, with gradients of their own.

PyTorch's gradient of a real FFT is a complex FFT of twice the size, and took a third of a step.
"""

from typing import Any

import torch
from torch import Tensor
from torch.autograd import Function
from torch.nn import functional


def stft(samples: Tensor, window: Tensor, hop: int) -> Tensor:
    """[batch, samples] to [batch, frames, size / 2 + 1], where the window is [size]."""
    return torch.fft.rfft(_windowed(samples, window, hop))


def power(samples: Tensor, size: int, hop: int) -> Tensor:
    """The squared magnitudes of `stft`, with a Hann window."""
    window = torch.hann_window(size, device=samples.device, dtype=samples.dtype)
    return _Power.apply(samples, window, hop)  # type: ignore[no-untyped-call]


def overlap_add(pieces: Tensor, window: Tensor, hop: int) -> Tensor:
    """[batch, frames, size] to [batch, frames * hop]. Each piece is windowed first."""
    return _OverlapAdd.apply(pieces, window, hop)  # type: ignore[no-untyped-call]


class _Power(Function):
    @staticmethod
    def forward(ctx: Any, samples: Tensor, window: Tensor, hop: int) -> Tensor:
        spectrum = stft(samples, window, hop)
        ctx.save_for_backward(spectrum)
        ctx.window, ctx.hop = window, hop
        return (spectrum.real * spectrum.real).addcmul_(spectrum.imag, spectrum.imag)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        spectrum = ctx.saved_tensors[0] * gradients[0]
        spectrum[..., :: spectrum.shape[2] - 1] *= 2  # the inverse counts the other bins twice
        pieces = torch.fft.irfft(spectrum, norm="forward")
        return overlap_add(pieces, ctx.window, ctx.hop), None, None


class _OverlapAdd(Function):
    @staticmethod
    def forward(ctx: Any, pieces: Tensor, window: Tensor, hop: int) -> Tensor:
        batch, count, size = pieces.shape
        ctx.window, ctx.hop = window, hop
        out = pieces.new_zeros(batch, count + size // hop - 1, hop)
        for i, part in enumerate(window.view(-1, hop)):
            out[:, i : i + count].addcmul_(pieces[..., i * hop : (i + 1) * hop], part)
        return out.flatten(1)[:, (size - hop) // 2 :][:, : count * hop]

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return _windowed(gradients[0], ctx.window, ctx.hop), None, None


def _windowed(samples: Tensor, window: Tensor, hop: int) -> Tensor:
    size = len(window)
    return functional.pad(samples, ((size - hop) // 2,) * 2).unfold(1, size, hop) * window
