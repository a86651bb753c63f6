"""What every protocol shares: the voices, the scheduler, and a request's options."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from fastspeech2.audio.formats import MP3_RATES, TELEPHONE_RATE
from fastspeech2.score.controls import RANGES
from fastspeech2.server.encoding import Format
from fastspeech2.server.errors import ApiError
from fastspeech2.server.limits import Limits
from fastspeech2.server.scheduler import Scheduler
from fastspeech2.server.synthesis import SynthesisRequest
from fastspeech2.server.voices import ServedVoice, VoiceRegistry
from fastspeech2.speech.options import Options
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
    seed: int = Field(default=0, ge=0, lt=2**64, description="Which reading `variation` gives")
    unreadable: Unreadable | None = Field(default=None, description="Default: the server's")
    input_format: InputFormat = Field(default="auto", description="auto guesses it")

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: object) -> object:
        if not isinstance(data, dict):
            raise ValueError("it must be a JSON object")
        return {key: value for key, value in data.items() if value is not None}


@dataclass(frozen=True)
class Service:
    voices: VoiceRegistry
    scheduler: Scheduler
    unreadable: Unreadable = "describe"

    @property
    def limits(self) -> Limits:
        return self.scheduler.limits

    def synthesis(
        self,
        served: ServedVoice,
        directions: RequestOptions,
        format: Format = "pcm",
        rate: int | None = None,
    ) -> SynthesisRequest:
        """Begin one request's synthesis. rate: by default, the voice's own."""
        rates = (TELEPHONE_RATE,) if format == "ulaw" else MP3_RATES
        if rate not in (None, *rates):
            message = f"the sample rate must be one of {', '.join(map(str, rates))}"
            raise ApiError(400, "invalid_value", message, "sample_rate")
        given = directions.model_dump(include=set(RequestOptions.model_fields))
        given["unreadable"] = directions.unreadable or self.unreadable
        return SynthesisRequest(
            served, Options(**given), self.limits, TELEPHONE_RATE if format == "ulaw" else rate
        )
