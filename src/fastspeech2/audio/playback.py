"""Playing sound on the default device."""

from collections.abc import Iterable

from fastspeech2.audio.spectra import Floats
from fastspeech2.errors import InputError

NO_DEVICE = "cannot play sound here ({}): use -o FILE, or -o - for a pipe"


def play(chunks: Iterable[Floats], rate: int) -> None:
    try:
        import sounddevice  # here, because importing it looks for devices
    except OSError as error:
        raise InputError(NO_DEVICE.format(error)) from error
    try:
        with sounddevice.OutputStream(rate, channels=1, dtype="float32", latency=0.2) as device:
            for chunk in chunks:
                device.write(chunk)
    except sounddevice.PortAudioError as error:
        raise InputError(NO_DEVICE.format("no sound device")) from error
