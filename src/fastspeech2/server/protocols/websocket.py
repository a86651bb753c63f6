"""The WebSocket for voice agents: fragments of text in, and audio with word times out."""

import asyncio
import json
from collections import deque
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import Literal

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from fastspeech2.server import warnings
from fastspeech2.server.encoding import encode
from fastspeech2.server.errors import ApiError, api_error_for, invalid
from fastspeech2.server.request_options import AudioOptions
from fastspeech2.server.scheduler import Part, ScheduledJob, first_completed
from fastspeech2.server.service import Service
from fastspeech2.server.synthesis import SynthesisRequest
from fastspeech2.speech import timestamps

MAX_WAITING_UTTERANCES = 1000
CLOSE_POLICY_VIOLATION, CLOSE_TRY_AGAIN_LATER = 1008, 1013


class Settings(AudioOptions):
    """The parameters in the URL's query."""

    voice: str | None = None
    format: Literal["pcm", "ulaw"] = "pcm"
    sample_rate: int | None = None
    api_key: str | None = None


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid")

    type: Literal["text", "flush", "interrupt"]
    text: str | None = None

    @model_validator(mode="after")
    def _only_text_has_text(self) -> "Message":
        if self.type != "text" and self.text:
            raise ValueError(f"{self.type} takes no text: send that first")
        return self


@dataclass
class Utterance:
    """The text up to one flush. `text` holds the part that has not been read yet."""

    text: str = ""
    is_flushed: bool = False
    began_before_closing: bool = False  # such an utterance is finished during a shutdown
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    async def next(self) -> tuple[str, bool]:
        await self.changed.wait()
        self.changed.clear()
        text, self.text = self.text, ""
        return text, self.is_flushed


def routes(service: Service) -> APIRouter:
    router = APIRouter()

    @router.websocket("/v1/stream")
    async def stream(socket: WebSocket) -> None:
        await socket.accept()
        with suppress(WebSocketDisconnect):
            try:
                with service.scheduler.session():
                    await Conversation(service, socket).run()
            except (ApiError, ValidationError) as error:
                api_error = error if isinstance(error, ApiError) else invalid(error.errors())
                await _send_error(service, socket, api_error)
                await socket.close(
                    CLOSE_TRY_AGAIN_LATER if api_error.status == 429 else CLOSE_POLICY_VIOLATION
                )

    return router


async def _send_error(service: Service, socket: WebSocket, api_error: ApiError) -> None:
    service.scheduler.counters.count_error("websocket", api_error.status)
    await socket.send_text(json.dumps({"type": "error"} | api_error.body))


class Conversation:
    def __init__(self, service: Service, socket: WebSocket):
        self._service, self._socket = service, socket
        self._settings = Settings.model_validate(dict(socket.query_params))
        self._mastering = self._settings.mastering(self._settings.format)
        self._served = service.voices.find(self._settings.voice)
        self._waiting = deque([Utterance()])  # the first is being spoken; text goes to the last

    async def run(self) -> None:
        await self._served.load()
        sound = {"format": self._settings.format, "sample_rate": self._new_synthesis().rate}
        await self._send("ready", voice=self._served.name, **sound)
        while True:
            await first_completed(self._listen(), self._speak())
            self._waiting = deque([Utterance()])
            await self._send("interrupted")

    async def _listen(self) -> None:
        """Queue the client's text until it sends an interruption."""
        while (message := await self._receive()).type != "interrupt":
            last = self._waiting[-1]
            last.text += message.text or ""
            last.is_flushed = message.type == "flush"
            last.began_before_closing |= not self._service.scheduler.is_closing
            last.changed.set()
            if last.is_flushed:
                self._waiting.append(Utterance())
            self._service.limits.check_characters(sum(len(one.text) for one in self._waiting))
            if len(self._waiting) > MAX_WAITING_UTTERANCES:
                raise ApiError(
                    429, "queue_full", f"over {MAX_WAITING_UTTERANCES} flushes are waiting"
                )

    async def _receive(self) -> Message:
        await asyncio.sleep(0)  # a flood of messages must not keep the other clients waiting
        event = await self._socket.receive()
        if event["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        return Message.model_validate_json(event.get("text") or event.get("bytes") or "")

    async def _speak(self) -> None:
        while True:
            utterance = self._waiting[0]
            await utterance.changed.wait()
            with ExitStack() as stack:  # the job lasts until "flushed", so shutdown waits for it
                try:
                    job = stack.enter_context(
                        self._service.scheduler.job("websocket", utterance.began_before_closing)
                    )
                    await self._say(utterance, job)
                except (WebSocketDisconnect, TimeoutError):
                    raise
                except Exception as error:
                    stack.close()
                    await _send_error(self._service, self._socket, api_error_for(error))
                    while not utterance.is_flushed:  # drop the rest, which makes no sense alone
                        await utterance.next()
                self._waiting.popleft()
                await self._send("flushed")

    async def _say(self, utterance: Utterance, job: ScheduledJob) -> None:
        async def warn() -> None:
            for message in warnings.unsent(job.warnings):
                await self._send("warning", message=message)

        async def send(part: Part) -> None:
            await warn()
            if (chunk := part.chunk) is not None:
                words = [*map(timestamps.entry, chunk.words)]
                marks = [mark._asdict() for mark in chunk.marks]
                await self._send("audio", samples=len(chunk.samples), words=words, marks=marks)
            await self._socket.send_bytes(part.data)

        synthesis, is_last = self._new_synthesis(), False
        while not is_last:
            text, is_last = await utterance.next()
            chunks, format = synthesis.say(text, is_last), self._settings.format
            steps = encode(chunks, format, synthesis.rate, mastering=self._mastering)
            await job.deliver(steps, send)
            await warn()

    def _new_synthesis(self) -> SynthesisRequest:
        settings = self._settings
        return self._service.synthesis(
            self._served, settings, settings.format, settings.sample_rate
        )

    async def _send(self, type: str, **fields: object) -> None:
        await self._socket.send_text(json.dumps({"type": type} | fields))
