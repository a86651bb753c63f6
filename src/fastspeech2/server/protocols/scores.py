"""/v1/plan, which gives a Score, and /v1/speak, which gives audio with timestamps."""

import base64
import json
import time
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Annotated, Any, Literal, Self

from fastapi import APIRouter, Request
from fastapi.routing import APIRoute
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    InstanceOf,
    ValidationError,
    WithJsonSchema,
    model_validator,
)
from starlette.responses import Response

from fastspeech2.audio.formats import FORMATS
from fastspeech2.errors import InputError
from fastspeech2.score import json_file
from fastspeech2.score.score import Score
from fastspeech2.server.encoding import Format, encode
from fastspeech2.server.errors import ApiError, api_error_for, invalid
from fastspeech2.server.request_options import AudioOptions, RequestOptions
from fastspeech2.server.responses import ERROR_RESPONSES, StreamedResponse
from fastspeech2.server.scheduler import (
    LARGE_BODY_BYTES,
    Part,
    ScheduledJob,
    Steps,
    YieldPoint,
    yield_before,
)
from fastspeech2.server.score_shape import object_check
from fastspeech2.server.service import Service
from fastspeech2.server.synthesis import SynthesisRequest
from fastspeech2.speech.options import Options
from fastspeech2.speech.output import Collector
from fastspeech2.text.overrides import PronunciationOverride

TEXT_HELP = "Plain text, Markdown, SSML or subtitles"
VOICE_HELP = "One of /v1/audio/voices. Default: the first, or the one that has the Score's speaker"
MAX_SHORT_TIMELINE_SECONDS = 60  # writing the timestamps of more is a long step
EXAMPLES: dict[str, Any] = {"examples": [{"text": "I never said that."}]}
ParsedScore = Annotated[InstanceOf[Score], WithJsonSchema({"type": "object"})]


class Pronunciation(BaseModel):
    """For one word, as `phonemes` or as an `alias`."""

    model_config = ConfigDict(extra="forbid")

    word: int = Field(ge=0, description="Its number among the Score's words, from 0")
    phonemes: str | None = Field(None, max_length=500, description="ARPAbet or IPA")
    alias: str | None = Field(None, max_length=100, description="Words to say in its place")

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.phonemes is None) == (self.alias is None):
            raise ValueError("give phonemes or an alias")
        return self


class PlanRequest(RequestOptions):
    model_config = ConfigDict(json_schema_extra=EXAMPLES)

    text: str = Field(description=TEXT_HELP)
    voice: str | None = Field(None, description=VOICE_HELP)
    pronunciations: list[Pronunciation] = Field([], max_length=1000)


class SpeakRequest(AudioOptions):
    """Has a text or a Score."""

    model_config = ConfigDict(json_schema_extra=EXAMPLES)

    text: str | None = Field(None, description=TEXT_HELP)
    score: ParsedScore | None = Field(None, description="As /v1/plan gives it")
    voice: str | None = Field(None, description=VOICE_HELP)
    format: Format = "wav"
    sample_rate: int | None = Field(None, description="Default: the voice's own")
    captions: Literal["srt", "vtt"] | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.text is None) == (self.score is None):
            raise ValueError("give a text or a score")
        return self


class Spoken(BaseModel):
    format: Format
    sample_rate: int
    audio: str = Field(description="The file, in Base64")
    timestamps: dict[str, Any] = Field(description="duration, marks, and words with their phonemes")
    captions: str | None
    warnings: list[str]


class _Request(Request):
    """Parses its body on a worker thread: a large Score would block the event loop."""

    async def json(self) -> Any:
        job, parse = self.scope["job"], partial(_parse, await self.body())
        pool = job.scheduler.pools[yield_before(job.size > LARGE_BODY_BYTES)]
        parsed = await pool.run(time.monotonic(), parse)
        if isinstance(parsed, ApiError):
            raise parsed
        return parsed


def _parse(body: bytes) -> dict[str, Any] | ApiError:
    """Parse and check a body in one step, so that large bodies become objects one at a time.

    An error is returned: if it were raised, its traceback would keep those objects alive.
    """
    try:
        fields = json.loads(body, object_hook=object_check())  # a hook also lets other threads run
        if isinstance(fields, dict) and isinstance(fields.get("score"), dict):
            fields["score"] = Score(*json_file.validate(fields["score"], "the score"))
        SpeakRequest.model_validate(fields)
    except json.JSONDecodeError as error:
        return ApiError(400, "invalid_json", f"this is not JSON: {error.msg}")
    except ValidationError as error:
        return invalid(error.errors())
    except InputError as error:
        return api_error_for(error)
    except ApiError as error:
        return error.with_traceback(None)
    return fields


class _Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handler(request: Request) -> Response:
            return await handle(_Request(request.scope, request.receive))

        return handler


def routes(service: Service) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["Scores"], responses=ERROR_RESPONSES)

    @router.post("/plan", response_model=dict[str, Any])
    async def plan(request: PlanRequest) -> Response:
        """How a text would be said: the JSON that `fastspeech2 plan` writes."""
        served = await service.voices.find(request.voice).load()
        steps = _plan(service.synthesis(served, request), served.speaker, request)
        return StreamedResponse(steps, "application/json")

    async def speak(request: SpeakRequest, http: Request) -> Response:
        """Audio, with the time of each word and phoneme."""
        voices, score = service.voices, request.score
        if score and not request.voice:
            served = voices.with_speaker(score.speaker)
        else:
            served = voices.find(request.voice)
        if score:
            Options(served.speaker).for_score(score)
        audio = request.format, request.sample_rate
        synthesis = service.synthesis(await served.load(), request, *audio)
        steps = _speak(synthesis, request, http.scope["job"])
        return StreamedResponse(steps, "application/json")

    router.add_api_route(
        "/speak", speak, methods=["POST"], response_model=Spoken, route_class_override=_Route
    )
    return router


def _plan(synthesis: SynthesisRequest, speaker: str, request: PlanRequest) -> Steps:
    overrides = {
        one.word: PronunciationOverride(one.phonemes, one.alias) for one in request.pronunciations
    }
    planned, sentences = (yield from synthesis.read_whole(request.text, overrides)), []
    for sentence in synthesis.plan(planned):
        sentences.append(json_file.dump_sentence(sentence))
        yield YieldPoint.SHORT
    yield Part(json_file.assemble(speaker, sentences).encode(errors="replace"))


def _speak(synthesis: SynthesisRequest, request: SpeakRequest, job: ScheduledJob) -> Steps:
    mastering = request.mastering(request.format)
    if request.score:
        planned = yield from synthesis.read_score(request.score)
    else:
        planned = yield from synthesis.read_whole(request.text or "")
    length = yield from synthesis.measure(planned)
    file_rate = mastering.check(FORMATS[request.format]).file_rate(synthesis.rate)
    collector, remainder = Collector(), b""  # Base64 takes three bytes at a time
    yield Part(f'{{"format": "{request.format}", "sample_rate": {file_rate}, "audio": "'.encode())
    chunks = synthesis.speak(planned)
    for step in encode(chunks, request.format, synthesis.rate, length, mastering):
        if isinstance(step, Part):
            if step.chunk is not None:
                collector.add(step.chunk)
            data = remainder + step.data
            remainder = data[len(data) // 3 * 3 :]
            step = Part(base64.b64encode(data[: len(data) - len(remainder)]), step.seconds)
        yield step

    yield yield_before(collector.timeline.duration > MAX_SHORT_TIMELINE_SECONDS)
    times = collector.timestamps("json")
    captions = request.captions and collector.timestamps(request.captions)
    rest = f'"captions": {json.dumps(captions)}, "warnings": {json.dumps(list(job.warnings))}'
    end = f'{base64.b64encode(remainder).decode()}", "timestamps": {times}, {rest}}}\n'
    yield Part(end.encode(errors="replace"))
