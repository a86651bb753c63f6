"""The ear's weighting of frequencies, by ITU-R BS.1770."""

import numpy as np
from numpy.typing import NDArray

FILTER_RATE = 48_000  # Hz, at which the standard gives its two filters
SHELF = (
    (1.53512485958697, -2.69169618940638, 1.19839281085285),
    (1, -1.69065929318241, 0.73248077421585),
)
HIGH_PASS = (1, -2, 1), (1, -1.99004745483398, 0.99007225036621)


def k_weights(size: int, rate: int) -> NDArray[np.float64]:
    """The gain of each bin of a real FFT."""
    z = np.exp(2j * np.pi * np.minimum(np.fft.rfftfreq(size, 1 / rate) / FILTER_RATE, 0.5))
    return np.abs(np.prod([np.polyval(b, z) / np.polyval(a, z) for b, a in (SHELF, HIGH_PASS)], 0))
