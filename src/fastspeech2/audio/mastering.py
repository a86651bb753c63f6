"""What a finished file has beside its format: a loudness, a bitrate and tags."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from fastspeech2.audio.formats import HIGH_BITRATE, NO_TAGS, Format, Tags
from fastspeech2.audio.spectra import Floats
from fastspeech2.errors import InputError, input_log

if TYPE_CHECKING:
    from fastspeech2.audio.loudness import Normaliser

MIN_LUFS, MAX_LUFS = -40, -14
# Louder speech is limited harder, and a lossy codec's noise then raises its peaks more.
MAX_DEFAULT_BITRATE_LUFS, MAX_LOW_BITRATE_LUFS = -19, -16
MAX_TRUE_PEAK_DB = -3.5  # half a decibel under the promised -3, since meters differ
MAX_SECTION_SECONDS = 3600  # of a file: the audio that waits on the disk for one gain
MAX_STREAM_SECTION_SECONDS = 30  # of a stream, whose listener waits for that audio
LAME_LOSS_DB = {192: 0.27, 224: 0.18, 256: 0.0, 320: 0.0}  # by bitrate: LAME scales its input down
MAX_LAME_LOSS_DB = 0.45  # at lower bitrates


class Mastering(NamedTuple):
    loudness: float | None = None  # LUFS. None keeps the voice's own level
    bitrate: int | None = None  # kbit/s. None is the format's default
    tags: Tags = NO_TAGS

    def check(self, format: Format) -> Format:
        """Return the format at this bitrate. Raise if a value is out of range."""
        if self.loudness is not None and not MIN_LUFS <= self.loudness <= MAX_LUFS:
            raise InputError(
                f"the loudness must be from {MIN_LUFS} to {MAX_LUFS} LUFS, not {self.loudness:g}"
            )
        is_loud = self.loudness is not None and self.loudness > MAX_DEFAULT_BITRATE_LUFS
        return (
            format.at_high_quality()
            if is_loud and self.bitrate is None
            else format.at(self.bitrate)
        )

    def apply(
        self, chunks: Iterable[Floats], rate: int, format: Format, section_seconds: float
    ) -> Iterable[Floats]:
        """Each section of the chunks gets the loudness, by a gain of its own."""
        if self.loudness is None:
            return chunks
        return normaliser(self.loudness, rate, format).apply(chunks, section_seconds)


AS_SPOKEN = Mastering()


def normaliser(lufs: float, rate: int, format: Format) -> "Normaliser":
    """Aims at what a player will decode: a lossy codec's noise adds to the peaks."""
    from fastspeech2.audio.loudness import Normaliser  # most calls have no loudness

    bitrate = format.file_bitrate(rate)
    if lufs > MAX_LOW_BITRATE_LUFS and format.name != "mp3" and 0 < bitrate < HIGH_BITRATE:
        input_log.warning("at %d kbit/s, speech this loud may have peaks above -3 dB", bitrate)
    loss = LAME_LOSS_DB.get(bitrate, MAX_LAME_LOSS_DB) if format.name == "mp3" else 0
    return Normaliser(rate, lufs + loss, MAX_TRUE_PEAK_DB + loss - _overshoot_db(format, bitrate))


def _overshoot_db(format: Format, bitrate: int) -> float:
    """Fitted to lie above the most by which encoding raised the peaks of limited speech."""
    if bitrate:
        by_codec = {"libopus": 150 / bitrate, "aac": 110 / bitrate}
        return min(by_codec.get(format.codec or "", 14 / bitrate**0.5), 5)
    return {"ogg": 3, "ulaw": 0.3}.get(format.name, 0)
