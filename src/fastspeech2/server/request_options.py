"""The options that a request may give, in any protocol."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from fastspeech2.audio.formats import FORMATS
from fastspeech2.audio.mastering import MAX_LUFS, MIN_LUFS, Mastering
from fastspeech2.errors import InputError
from fastspeech2.score.controls import RANGES
from fastspeech2.server.errors import ApiError
from fastspeech2.text.options import InputFormat, Unreadable


def _control(name: str, default: float) -> Any:
    low, high, unit = RANGES[name]
    return Field(default, ge=low, le=high, description=f"{low} to {high} {unit}")


class RequestOptions(BaseModel):
    """The options that a request may give. None of them names a file."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    speed: float = _control("speed", 1)
    pitch: float = _control("pitch", 0)
    pitch_range: float = _control("pitch_range", 1)
    energy: float = _control("energy", 0)
    variation: float = _control("variation", 0)
    seed: int = Field(default=0, ge=0, lt=2**64, description="Which delivery `variation` gives")
    unreadable: Unreadable | None = Field(default=None, description="Default: the server's")
    input_format: InputFormat = Field(default="auto", description="auto guesses it")

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: object) -> object:
        if not isinstance(data, dict):
            raise ValueError("it must be a JSON object")
        return {key: value for key, value in data.items() if value is not None}


class AudioOptions(RequestOptions):
    """The options of a request that is answered with audio."""

    loudness: float | None = Field(default=None, ge=MIN_LUFS, le=MAX_LUFS, description="LUFS")
    bitrate: int | None = Field(default=None, description="kbit/s, for a lossy format")

    def mastering(self, format: str) -> Mastering:
        """Raise if the format has no such bitrate."""
        try:
            FORMATS[format].at(self.bitrate)
        except InputError as error:
            raise ApiError(400, "invalid_value", str(error), "bitrate") from error
        return Mastering(self.loudness, self.bitrate)
