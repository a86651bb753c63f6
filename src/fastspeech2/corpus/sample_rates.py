"""The clips that have a low sample rate, or had one before they were converted."""

from contextlib import suppress
from pathlib import Path

from fastspeech2.audio.decoding import sample_rate
from fastspeech2.errors import InputError

MIN_FULL_RATE_HZ = 22_050
MAX_TELEPHONE_BAND_HZ = 4500  # of a clip that was once sampled at 8 kHz


def describe_low_rate(path: Path, band: float) -> str:
    """Empty if the rate is high enough. band: the highest frequency in its sound, in Hz."""
    with suppress(InputError):
        if (rate := sample_rate(path)) < MIN_FULL_RATE_HZ:
            return f"sampled at {rate} Hz"
    return "sound only up to about 4000 Hz" * (band <= MAX_TELEPHONE_BAND_HZ)
