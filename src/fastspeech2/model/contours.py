"""Pitch and energy, in physical units and in the network's."""

from typing import NamedTuple

from torch import Tensor

OCTAVE = 3.0  # in the network's units
ENERGY_MIDDLE, ENERGY_UNIT = -30.0, 12.0  # dB


class Contours(NamedTuple):
    """[batch, frames] each."""

    pitch: Tensor  # Hz, drawn across unvoiced frames too
    voicing: Tensor  # 0 to 1
    energy: Tensor  # dB


class Variances(NamedTuple):
    """Contours as the predictors give them."""

    pitch: Tensor  # [batch, frames, 1], from the speaker's median; or the wavelet components
    moments: Tensor  # [batch, 0]; or with wavelets [batch, 2], the utterance's mean and deviation
    voicing: Tensor  # [batch, frames], 0 to 1
    energy: Tensor  # [batch, frames]
