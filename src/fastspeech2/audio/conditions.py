"""The conditions in which a speaker was recorded: noise, echo, rumble and a dull channel.

Each limit lies just outside what studio recordings and the bundled speakers have.
"""

from dataclasses import dataclass, field

import numpy as np

from fastspeech2.audio.spectra import HOP, RATE, Floats, mel_filters, stft

FFT_SIZE = 1024
MAX_MEASURED_FRAMES = 1000  # of each clip

MIN_CLEAN_SNR_DB, QUIET_PERCENTILE = 42, 2  # of the mean power over that percentile
MIN_SILENCE_SAMPLES = 32  # in a row, that an editor has made
NOISE_PERCENTILE, NOISE_BIAS = 5, 2.3  # the percentile of smoothed power, and noise's mean over it

ECHO_LAGS = (4, 6, 8, 12, 16, 24)  # frames
ECHO_TEST_LAG, MAX_DRY_DECAY_DB = 8, -23  # a dry sound can fall further than this in 85 ms
DECAY_PERCENTILE = 5
MIN_DECAYS = 200  # to measure an echo from

RUMBLE_EDGE, RUMBLE_CUTOFF = 0.7, 0.9  # times the bottom of the speaker's pitch range
MAX_RUMBLE_DB = -18  # of the whole power

LOW_BAND_HZ, HIGH_BAND_HZ = (120, 600), (1200, 4800)
# From the low band down to the high one. With rumble, a slope is the microphone's, not the voice's.
USUAL_SLOPE_DB, MAX_SLOPE_DB, MAX_SLOPE_WITH_RUMBLE_DB = 10, 20, 14
MAX_BRIGHTENING_DB = 8


@dataclass(frozen=True)
class Conditions:
    """What is wrong with a speaker's clips. The defaults are those of a clean recording."""

    noise: tuple[float, ...] = ()  # its power in each bin
    echo: tuple[float, ...] = ()  # the share of a sound's power that is left after each lag
    cutoff: float = 0  # Hz, below which there is only rumble
    dullness: int = 0  # dB that the high band lacks
    snr: float = field(default=np.inf, compare=False, repr=False)  # dB

    def faults(self) -> list[str]:
        named = {
            "noise": self.noise,
            "echo": self.echo,
            "rumble": self.cutoff,
            "dullness": self.dullness,
        }
        return [name for name, value in named.items() if value]


CLEAN = Conditions()


def measure(clips: list[Floats], lowest_pitch: float, rate: int = RATE) -> Conditions:
    """clips: of one speaker, at one level, and in whole frames."""
    clips = [clip[: MAX_MEASURED_FRAMES * HOP] for clip in clips]
    if not clips:
        return CLEAN
    power = sounding_power(np.hstack(clips))
    mean, hertz = power.mean(0), np.fft.rfftfreq(FFT_SIZE, 1 / rate)

    def level(low: float, high: float) -> float:
        return float(_decibels(mean[(hertz >= low) & (hertz < high)].sum()))

    has_rumble = level(0, RUMBLE_EDGE * lowest_pitch) - level(0, rate) > MAX_RUMBLE_DB
    slope = level(*LOW_BAND_HZ) - level(*HIGH_BAND_HZ)
    is_dull = slope > (MAX_SLOPE_WITH_RUMBLE_DB if has_rumble else MAX_SLOPE_DB)
    snr = _snr(power, rate)
    return Conditions(
        tuple(noise_of(power).tolist()) if snr < MIN_CLEAN_SNR_DB else (),
        _echo(clips, rate),
        RUMBLE_CUTOFF * lowest_pitch * has_rumble,
        min(round(slope - USUAL_SLOPE_DB), MAX_BRIGHTENING_DB) * is_dull,
        snr,
    )


def sounding_power(samples: Floats) -> Floats:
    """[frames, bins]: a spectrogram without the digital silences, which would hide the noise."""
    blocks = samples.reshape(-1, MIN_SILENCE_SAMPLES)
    sounding = blocks[np.ptp(blocks, axis=1) > 1e-6].ravel()
    return np.abs(stft(sounding if len(sounding) > FFT_SIZE else samples, FFT_SIZE)) ** 2


def noise_of(power: Floats) -> Floats:
    """[bins]: the steady noise, from the quietest moments in each bin of a spectrogram."""
    return NOISE_BIAS * np.percentile(smooth(power, 7, 3), NOISE_PERCENTILE, axis=0)


def smooth(power: Floats, frames: int, bins: int) -> Floats:
    """The mean of each cell's neighbours. Both sizes are odd."""
    padded = np.pad(power, ((frames // 2,) * 2, (bins // 2,) * 2), "edge")
    rows = np.sum([padded[i : i + len(power)] for i in range(frames)], 0)
    return np.mean([rows[:, i : i + power.shape[1]] for i in range(bins)], 0) / frames


def _snr(power: Floats, rate: int) -> float:
    """In dB, averaged over the bands that a telephone or a codec has not emptied."""
    levels = smooth(power @ _bands(FFT_SIZE, rate), 3, 1)
    mean, quiet = levels.mean(0), np.percentile(levels, QUIET_PERCENTILE, axis=0)
    return float(np.mean((_decibels(mean) - _decibels(quiet))[mean >= 1e-4 * mean.max()]))


def _echo(clips: list[Floats], rate: int) -> tuple[float, ...]:
    """Speech can stop at once, so the fastest falls after loud sounds are the room's decay."""
    size = FFT_SIZE // 2  # a longer window would blur the falls
    powers, bands = [np.abs(stft(clip, size)) ** 2 for clip in clips], _bands(size, rate)
    noise = noise_of(np.vstack(powers)) @ bands / NOISE_BIAS
    levels = [smooth(power @ bands, 3, 1) for power in powers]
    loud = np.maximum(np.vstack(levels).mean(0), 100 * noise)
    decays = {}
    for lag in ECHO_LAGS:
        pairs = [(x[:-lag], np.maximum(x[lag:] - noise, noise / 3)) for x in levels]
        falls = np.hstack([after[before > loud] / before[before > loud] for before, after in pairs])
        if len(falls) < MIN_DECAYS:
            return ()
        decays[lag] = float(np.percentile(falls, DECAY_PERCENTILE))
    return tuple(decays.values()) if _decibels(decays[ECHO_TEST_LAG]) > MAX_DRY_DECAY_DB else ()


def _bands(size: int, rate: int) -> Floats:
    """[bins, bands], from 150 Hz to 6 kHz."""
    return mel_filters(size, 12, 6000, rate)[:, 1:]


def _decibels(power: Floats | float) -> Floats:
    return 10 * np.log10(power + 1e-12)
