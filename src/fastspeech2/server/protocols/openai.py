"""OpenAI's speech API, and the lists that chat front ends ask for."""

import base64
import json
from pathlib import Path
from typing import Any, Literal, get_args

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field
from starlette.responses import Response

from fastspeech2.audio.formats import FORMATS
from fastspeech2.audio.spectra import RATE
from fastspeech2.server.encoding import encode
from fastspeech2.server.errors import api_error_for
from fastspeech2.server.request_options import AudioOptions
from fastspeech2.server.responses import ERROR_RESPONSES, StreamedResponse
from fastspeech2.server.scheduler import Part, Steps, YieldPoint
from fastspeech2.server.service import Service
from fastspeech2.server.synthesis import SynthesisRequest
from fastspeech2.server.voices import ServedVoice

ResponseFormat = Literal["mp3", "opus", "aac", "flac", "wav", "pcm"]

MODELS = ("fastspeech2", "tts-1", "tts-1-hd", "gpt-4o-mini-tts")  # aliases of one model
EXAMPLE: dict[str, Any] = {"model": "tts-1", "voice": "alloy", "input": "Good morning."}


class VoiceId(BaseModel):
    id: str


class SpeechRequest(AudioOptions):
    """OpenAI's fields, and our options. Others are ignored: clients add their own."""

    model_config = ConfigDict(extra="ignore", json_schema_extra={"examples": [EXAMPLE]})

    model: str = Field(description="Any name")
    input: str = Field(min_length=1, description="Plain text, Markdown, SSML or subtitles")
    voice: str | VoiceId = Field(description="One of /v1/audio/voices, or one of OpenAI's names")
    response_format: ResponseFormat = "mp3"
    stream_format: Literal["audio", "sse"] = "audio"
    instructions: str | None = Field(None, description="Ignored, as tts-1 ignores it")


def routes(service: Service) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["OpenAI"], responses=ERROR_RESPONSES)
    kinds = [*(FORMATS[name].media_type for name in get_args(ResponseFormat)), "text/event-stream"]
    audio = {"description": "Sent as it is made", "content": {kind: {} for kind in kinds}}

    @router.post("/audio/speech", response_class=Response, responses={200: audio})
    async def create_speech(request: SpeechRequest) -> Response:
        """Mono audio at 24 kHz."""
        name = request.voice if isinstance(request.voice, str) else request.voice.id
        synthesis = service.synthesis(await service.voices.find(name).load(), request, rate=RATE)
        steps = _audio(synthesis, request)
        if request.stream_format == "sse":
            return StreamedResponse(_events(steps, len(request.input)), "text/event-stream")
        return StreamedResponse(steps, FORMATS[request.response_format].media_type)

    @router.get("/audio/voices")
    async def list_voices() -> dict[str, list[dict[str, object]]]:
        """The default comes first."""
        return {"voices": [*map(_voice, service.voices.all)]}

    @router.get("/models")
    async def list_models() -> dict[str, object]:
        return {"object": "list", "data": [*map(_model, MODELS)]}

    @router.get("/models/{model}")
    async def retrieve_model(model: str) -> dict[str, object]:
        return _model(model)

    @router.get("/audio/models")
    async def list_audio_models() -> dict[str, object]:
        """As Open WebUI asks for them."""
        return {"models": [*map(_model, MODELS)]}

    return router


def _voice(served: ServedVoice) -> dict[str, object]:
    return {
        "id": served.name,
        "name": served.name,
        "language": served.loader.language,
        "model": Path(served.loader.source).stem,
        "speaker": served.speaker,
        "accent": served.traits.accent,
        "sex": served.traits.sex,
        "pitch": served.traits.pitch,
    }


def _model(name: str) -> dict[str, object]:
    return {"id": name, "object": "model", "created": 0, "owned_by": "fastspeech2"}


def _audio(synthesis: SynthesisRequest, request: SpeechRequest) -> Steps:
    mastering = request.mastering(request.response_format)
    planned = yield from synthesis.read(request.input)
    chunks, length = synthesis.speak(planned), 0
    if silence := synthesis.silence_if_empty():
        chunks, length = iter([silence]), len(silence.samples)
    elif FORMATS[request.response_format].header_has_length or not planned.is_safe:
        length = yield from synthesis.measure(planned)
    yield from encode(chunks, request.response_format, synthesis.rate, length, mastering)


def _events(steps: Steps, characters: int) -> Steps:
    """Wrap audio in server-sent events. `usage` counts characters in and milliseconds out."""
    seconds = 0.0
    try:
        for step in steps:
            if isinstance(step, YieldPoint):
                yield step
                continue
            seconds += step.seconds
            for part in step.slices():
                delta = _event("speech.audio.delta", audio=base64.b64encode(part.data).decode())
                yield Part(delta, part.seconds)
    except Exception as error:
        if seconds:
            yield Part(_event("error", **(api_error := api_error_for(error)).body))
            raise api_error from error
        raise
    out = round(1000 * seconds)
    usage = {"input_tokens": characters, "output_tokens": out, "total_tokens": characters + out}
    yield Part(_event("speech.audio.done", usage=usage))


def _event(type: str, **fields: object) -> bytes:
    return f"data: {json.dumps({'type': type} | fields)}\n\n".encode()
