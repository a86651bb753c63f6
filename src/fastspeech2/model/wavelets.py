"""A pitch contour as ten components, from a phoneme's length up to a sentence's, and back."""

import math

import torch
from torch import Tensor

SCALES = 10
FLAT = 1e-3  # octaves: a contour that varies less has no shape to speak of
GAIN = 9.0  # makes the sum of the components about as large as the contour


def transform(octaves: Tensor, frame: float) -> tuple[Tensor, Tensor]:
    """The log of F0, drawn across unvoiced frames of `frame` seconds, is [frames].

    Returns its components, [frames, SCALES], and its mean and standard deviation, [2].
    """
    mean, spread = octaves.mean(), octaves.std(correction=0)
    size, i = len(octaves), torch.arange(1.0, SCALES + 1)[:, None]
    scales = 2 ** (i + 1) * 0.005 / frame
    u = (torch.arange(2 * size) - size).roll(size) / scales
    hats = 2 / (math.sqrt(3) * math.pi**0.25) * (1 - u * u) * (-u * u / 2).exp() / scales.sqrt()
    shape = torch.fft.rfft((octaves - mean) / spread.clamp(min=FLAT), 2 * size)
    components = torch.fft.irfft(shape * torch.fft.rfft(hats))[:, :size]
    # Weighted here rather than in the inverse, each counts in the loss as much as in the contour.
    return (GAIN * (i + 2.5) ** -2.5 * components).T, torch.stack([mean, spread])


def invert(components: Tensor, moments: Tensor) -> Tensor:
    """[..., frames, SCALES] and [..., 2] to [..., frames].

    The sum is the contour only up to a constant, so it is normalised again.
    """
    shape = components.sum(-1)
    shape = shape - shape.mean(-1, keepdim=True)
    shape = shape / (shape.square().mean(-1, keepdim=True) + 1e-6).sqrt()
    return moments[..., :1] + moments[..., 1:].clamp(min=0) * shape
