"""What every protocol shares: the voices, the scheduler, and the start of a synthesis."""

from dataclasses import dataclass

from fastspeech2.audio.formats import MP3_RATES, TELEPHONE_RATE
from fastspeech2.server.encoding import Format
from fastspeech2.server.errors import ApiError
from fastspeech2.server.limits import Limits
from fastspeech2.server.request_options import RequestOptions
from fastspeech2.server.scheduler import Scheduler
from fastspeech2.server.synthesis import SynthesisRequest
from fastspeech2.server.voices import ServedVoice, VoiceRegistry
from fastspeech2.speech.options import Options
from fastspeech2.text.options import Unreadable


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
