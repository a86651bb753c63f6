"""Speech as two filtered sources: a pulse train at F0, and noise.

`model/generator.py` does the same filtering in PyTorch, to learn the filters.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from fastspeech2.audio.spectra import HOP, RATE, Floats, hann, windows

SIZE = 512  # of the STFT in which the sources are filtered
# Its window is a power of Hann's, by the steps in a frame. A learned window came to about this one.
WINDOW_POWERS = {1: 0.65, 2: 1.0}
BLOCK_STEPS = 128  # filtered at a time, so that they stay in the processor's cache
NOISE_SAMPLES = 4 * BLOCK_STEPS * HOP  # five seconds: too long to be heard repeating
PRODUCT_ROWS = 32  # BLAS would wake its other threads for a much larger product


def fill_unvoiced(pitch: Floats, default: float = 150.0) -> Floats:
    """An F0 contour with lines drawn across its zeros."""
    (voiced,) = pitch.nonzero()
    if len(voiced) == len(pitch):
        return pitch
    if not len(voiced):
        return np.full_like(pitch, default)
    return np.interp(np.arange(len(pitch)), voiced, pitch[voiced]).astype(np.float32)


def to_samples(contour: Floats, points: int = HOP) -> Floats:
    """[frames] to [frames * points], linearly between the frames' middles."""
    ends = np.concatenate([contour[:1], contour, contour[-1:]])
    return _polynomials([ends[:-1], ends[1:] - ends[:-1]], points)


def cycles_of(pitch: Floats, rate: int = RATE) -> NDArray[np.float64]:
    """[frames]: the cycles that have passed at the middle of each."""
    speed = fill_unvoiced(pitch).astype(np.float64) / rate
    passed = HOP * speed[:-1] + (HOP + 1) / 2 * (speed[1:] - speed[:-1])
    return np.concatenate([(HOP // 2 + 1) * speed[:1], passed]).cumsum()


def phase_of(pitch: Floats, rate: int = RATE, points: int = HOP) -> Floats:
    """[frames * points], in cycles, as the pitch glides between the frames' middles.

    Whole cycles are dropped at every frame, or float32 would drift audibly within a sentence.
    """
    pitch = fill_unvoiced(pitch)
    speed = np.concatenate([pitch[:1], pitch, pitch[-1:]]) * np.float32(HOP / rate)  # per frame
    middles, glide = cycles_of(pitch, rate), (speed[1:] - speed[:-1]) / 2
    middles = np.concatenate([middles[:1] - speed[0], middles]) % 1
    return _polynomials([middles.astype(np.float32), speed[:-1] + glide / HOP, glide], points)


def _polynomials(terms: list[Floats], points: int) -> Floats:
    """[frames * points]: a curve of one polynomial from each frame's middle to the next's.

    terms: [frames + 1] each, the coefficients of 1, x, x² and so on. The first starts half a frame
    early. A product of matrices is several times as fast as broadcasting.
    """
    count = len(terms[0])
    rows = np.zeros((count + -count % PRODUCT_ROWS, len(terms)), terms[0].dtype)
    rows.T[:, :count] = terms
    curve = rows.reshape(-1, PRODUCT_ROWS, len(terms)) @ _powers(len(terms), points)
    return curve.ravel()[points // 2 :][: (count - 1) * points]


def pulse_train(pitch: Floats, phase: Floats, rate: int = RATE, band: float = 1.0) -> Floats:
    """The value of the pulses at each phase. Their power in each Hz is the same at any pitch.

    band: the share of the spectrum that their harmonics fill.
    """
    points = len(phase) // len(pitch)
    harmonics = np.float32(rate / 2) / fill_unvoiced(pitch)
    half = np.rint(phase)
    np.subtract(phase, half, out=half)
    half *= np.pi
    half += 1e-20  # too little to change anything but 0, which could not be divided by
    # The sum of cos(k x) over the harmonics, in closed form.
    pulses = (2 * np.floor(band * harmonics) - 1).astype(half.dtype).repeat(points)
    pulses *= half
    np.sin(pulses, out=pulses)
    pulses /= np.sin(half, out=half)
    del half  # so that the heights can reuse its memory, which is in the cache
    pulses -= 1
    is_sounded = np.convolve(pitch > 0, [True] * 3)[1:-1]
    pulses *= to_samples(np.divide(is_sounded, np.sqrt(2 * harmonics), dtype=np.float32), points)
    return pulses


def synthesise(pitch: Floats, filters: list[Floats], rate: int = RATE) -> Floats:
    """[frames] of pitch to [frames * HOP] samples.

    filters: [steps, bins] each: the pulses' gain and phase, and the noise's gain. If the first two
    have fewer bins, the pulses are made at a sample rate that is lower by as much. A fourth, of
    [points], is an envelope for the result.
    """
    gain, phase, hiss, *envelopes = filters
    steps, bins = gain.shape
    frame_steps, size = steps // len(pitch), 2 * (bins - 1)
    step, parts, band = HOP // frame_steps, SIZE // HOP * frame_steps, size / SIZE
    pulses = pulse_train(pitch, phase_of(pitch, rate, int(band * HOP)), rate, band)
    framed, noise = windows(pulses, size, size // parts), _noise_spectra(frame_steps)
    # Pulses fade for a frame and a half beyond a voiced one, and a window reaches a frame further.
    reach = 3 * frame_steps - 1
    has_pulses = np.convolve((pitch > 0).repeat(frame_steps), [True] * (2 * reach + 1))[reach:]
    out = np.zeros((steps + parts - 1, step), np.float32)
    for start in range(0, steps, BLOCK_STEPS):
        block = slice(start, min(start + BLOCK_STEPS, steps))
        spectrum = noise[start % len(noise) :][: block.stop - start] * hiss[block]
        rows = start + has_pulses[block].nonzero()[0]
        voiced = framed[rows]
        voiced *= window(size, frame_steps)
        spectrum[rows - start, :bins] += _filtered(voiced, gain.take(rows, 0), phase.take(rows, 0))
        pieces = np.fft.irfft(spectrum)
        pieces *= SIZE * window(SIZE, frame_steps)
        for i in range(parts):
            out[start + i :][: len(pieces)] += pieces[:, i * step : (i + 1) * step]
    samples = out.ravel()[(SIZE - step) // 2 :][: steps * step]
    for envelope in envelopes:
        samples *= to_samples(envelope, len(samples) // len(envelope))
    return samples


def _filtered(framed: Floats, gain: Floats, phase: Floats) -> NDArray[np.complexfloating]:
    """[steps, size] to [steps, bins]"""
    spectrum = np.fft.rfft(framed, norm="forward")  # unscaled, NumPy would work in float64
    response = np.empty_like(spectrum)
    np.multiply(gain, np.cos(phase), out=response.real)
    np.multiply(gain, np.sin(phase), out=response.imag)
    spectrum *= response
    return spectrum


@cache
def window(size: int, frame_steps: int) -> Floats:
    """For analysis and synthesis alike: its squares sum to 1 where it overlaps itself."""
    parts = (hann(size) ** WINDOW_POWERS[frame_steps]).reshape(SIZE // HOP * frame_steps, -1)
    return (parts / np.linalg.norm(parts, axis=0)).ravel()


def noise_loop() -> Floats:
    """The noise source. It is seeded, so that the same input gives the same samples."""
    return np.random.default_rng(0).standard_normal(NOISE_SAMPLES, np.float32)


@cache
def _noise_spectra(frame_steps: int) -> NDArray[np.complexfloating]:
    """[steps, bins]: the noise's STFT, which every sentence shares."""
    framed = windows(noise_loop(), SIZE, HOP // frame_steps, "wrap")
    return np.fft.rfft(framed * window(SIZE, frame_steps), norm="forward")


@cache
def _powers(count: int, points: int) -> Floats:
    """[count, points]: 1, x, x² and so on, as x goes from 0 towards 1."""
    return np.float32(np.arange(points) / points) ** np.arange(count, dtype=np.float32)[:, None]
