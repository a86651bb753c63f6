"""The excitation that a WaveNet's first cycle can be taught to make of its noise. Not in the paper.

A WaveNet is given no phase, so its voice is only as steady as its filter of the noise is narrow.
Spectral losses teach such a filter very slowly. Its output, as a target, teaches it in minutes.
"""

import numpy as np

from fastspeech2.audio.source_filter import phase_of, to_samples
from fastspeech2.audio.spectra import HOP, Floats

CYCLE_FRAMES = 4  # on each side: all that a cycle of layers can read
NOISE_GAIN, BAND_GAIN = 0.5, 1.4


def excitation(noise: Floats, pitch: Floats, rate: int) -> Floats:
    """[frames * HOP]: the noise, with a narrow band around the pitch made far louder.

    pitch: [frames], 0 if unvoiced.
    """
    carrier = np.exp(2j * np.pi * phase_of(pitch, rate))
    baseband = (noise * carrier.conj()).reshape(-1, HOP).sum(1) / HOP**0.5
    frames, is_voiced = np.arange(len(pitch)), pitch > 0
    runs = np.cumsum(~is_voiced)  # the phase cannot be followed through frames that have no pitch
    window = np.cos(np.pi / 2 * (abs(frames[:, None] - frames) / CYCLE_FRAMES).clip(max=1))
    window *= (runs[:, None] == runs) & is_voiced[:, None] & is_voiced
    smooth = window @ baseband / (np.linalg.norm(window, axis=1) + 1e-6)
    band = to_samples(smooth.real.astype("f4")) + 1j * to_samples(smooth.imag.astype("f4"))
    return (NOISE_GAIN * noise + BAND_GAIN * (band * carrier).real).astype(np.float32)
