"""Music and noise behind the speech, which show as a floor that the sound never falls below."""

from collections.abc import Sequence

import numpy as np

from fastspeech2.audio.spectra import Floats, log_mel

BANDS, TOP_HZ = 24, 4000
FLOOR_PERCENTILE = 10  # of a band's frames
MUTED_BELOW_PEAK_DB = 60  # an editor's silence tells nothing of the room
CLEAR_DB = 27  # a floor this far below the sound is harmless
MAX_RISE_DB = 10  # above the floor of the recording's clearer parts
MIN_SPEECH_DB = 9  # with less above its floor, a sound that has no words is not speech


def clarity(samples: Floats) -> float:
    """dB from the floor to the sound's mean level. Each band has its floor at its own moments."""
    power = np.exp(2 * log_mel(samples, 1024, BANDS, TOP_HZ))[:, 1:]
    levels = power.sum(1)
    power = power[levels >= levels.max() * 10 ** (-MUTED_BELOW_PEAK_DB / 10)]
    floor = np.percentile(power, FLOOR_PERCENTILE, axis=0)
    return float(10 * np.log10(power.sum(1).mean() / floor.sum()))


def least_clarity(clarities: Sequence[float]) -> float:
    """For one person in one recording. A noise that is there throughout leaves nothing out."""
    return min(float(np.percentile(clarities, 80)) - MAX_RISE_DB, CLEAR_DB)
