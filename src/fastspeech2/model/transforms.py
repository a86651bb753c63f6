"""Short-time Fourier transforms, framed as in `audio.spectra`, with gradients of their own.

PyTorch's gradient of a real FFT is a complex FFT of twice the size, and took a third of a step.
"""

from typing import Any

import torch
from torch import Tensor
from torch.autograd import Function
from torch.nn import functional


def stft(samples: Tensor, size: int, hop: int) -> Tensor:
    """[batch, samples] to [batch, frames, size / 2 + 1]"""
    return torch.fft.rfft(_frames(samples, size, hop) * _window(size, samples))


def power(samples: Tensor, size: int, hop: int) -> Tensor:
    """The squared magnitudes of `stft`."""
    return _Power.apply(samples, size, hop)  # type: ignore[no-untyped-call]


def overlap_add(pieces: Tensor, hop: int) -> Tensor:
    """[batch, frames, size] to [batch, frames * hop]. Each piece is windowed first."""
    return _OverlapAdd.apply(pieces, hop)  # type: ignore[no-untyped-call]


class _Power(Function):
    @staticmethod
    def forward(ctx: Any, samples: Tensor, size: int, hop: int) -> Tensor:
        spectrum = stft(samples, size, hop)
        ctx.save_for_backward(spectrum)
        ctx.hop = hop
        return (spectrum.real * spectrum.real).addcmul_(spectrum.imag, spectrum.imag)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        spectrum = ctx.saved_tensors[0] * gradients[0]
        spectrum[..., :: spectrum.shape[2] - 1] *= 2  # the inverse counts the other bins twice
        return overlap_add(torch.fft.irfft(spectrum, norm="forward"), ctx.hop), None, None


class _OverlapAdd(Function):
    @staticmethod
    def forward(ctx: Any, pieces: Tensor, hop: int) -> Tensor:
        batch, count, size = pieces.shape
        ctx.size, ctx.hop = size, hop
        out = pieces.new_zeros(batch, count + size // hop - 1, hop)
        for i, window in enumerate(_window(size, pieces).view(-1, hop)):
            out[:, i : i + count].addcmul_(pieces[..., i * hop : (i + 1) * hop], window)
        return out.flatten(1)[:, (size - hop) // 2 :][:, : count * hop]

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return _frames(gradients[0], ctx.size, ctx.hop) * _window(ctx.size, gradients[0]), None


def _frames(samples: Tensor, size: int, hop: int) -> Tensor:
    return functional.pad(samples, ((size - hop) // 2,) * 2).unfold(1, size, hop)


def _window(size: int, like: Tensor) -> Tensor:
    return torch.hann_window(size, device=like.device, dtype=like.dtype)
