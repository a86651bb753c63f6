"""Wyoming, the protocol of Home Assistant's voice services."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from importlib.metadata import version
from typing import Any, get_args

from pydantic import BaseModel, Field, ValidationError
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.error import Error
from wyoming.event import Event, Eventable, async_read_event, async_write_event
from wyoming.info import Attribution, Describe, Info, TtsProgram, TtsVoice
from wyoming.ping import Ping, Pong
from wyoming.tts import (
    Synthesize,
    SynthesizeChunk,
    SynthesizeStart,
    SynthesizeStop,
    SynthesizeStopped,
)

from fastspeech2.errors import InputError
from fastspeech2.server.client import CLIENT
from fastspeech2.server.encoding import encode
from fastspeech2.server.errors import ApiError, api_error_for, invalid
from fastspeech2.server.limits import check_values
from fastspeech2.server.log_filter import RepeatFilter
from fastspeech2.server.request_options import RequestOptions
from fastspeech2.server.scheduler import Part, ScheduledJob
from fastspeech2.server.service import Service
from fastspeech2.server.synthesis import SynthesisRequest
from fastspeech2.server.voices import ServedVoice, VoiceRegistry
from fastspeech2.text.options import InputFormat

log = logging.getLogger(__name__)
log.addFilter(RepeatFilter())

MAX_IDLE_SECONDS = 300  # between events: a language model may think for long


class RequestedVoice(BaseModel):
    name: str | None = None
    language: str | None = None
    speaker: str | None = None


class Request(BaseModel):
    """The data of any event that asks for speech. The `wyoming` package checks no types."""

    text: str = Field(default="", min_length=0)  # with a constraint, it must be valid Unicode
    voice: RequestedVoice | None = None
    text_format: str | None = None

    @property
    def options(self) -> RequestOptions:
        """Home Assistant names no format, and the protocol allows ones that we do not know."""
        is_known = self.text_format in get_args(InputFormat)
        return RequestOptions.model_validate({"input_format": self.text_format} if is_known else {})


class _Reader(asyncio.StreamReader):
    """Limits an event's size: the `wyoming` package reads as many bytes as a header claims."""

    def __init__(self, max_bytes: int):
        super().__init__(max_bytes)
        self._max_bytes = max_bytes

    def feed_data(self, data: Any) -> None:
        CLIENT.get().record_received(data)
        super().feed_data(data)

    async def readline(self) -> bytes:
        check_values(line := await super().readline())
        return line

    async def readexactly(self, n: int) -> bytes:
        if n > self._max_bytes:
            raise ApiError(413, "too_large", f"an event may have {self._max_bytes:,} bytes at most")
        check_values(data := await super().readexactly(n))
        return data


def protocol(service: Service) -> asyncio.Protocol:
    async def converse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.CancelledError):  # when the server stops
            await Connection(service, reader, writer).run()

    return asyncio.StreamReaderProtocol(_Reader(service.limits.message_bytes), converse)


class Connection:
    def __init__(
        self, service: Service, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ):
        self._service, self._reader, self._writer = service, reader, writer
        self._has_started = False  # whether audio-start has been sent for this text
        # With no buffer, a write ends when the system has all of it, so closing loses nothing.
        writer.transport.set_write_buffer_limits(0)

    async def run(self) -> None:
        try:
            with self._service.scheduler.session():
                while True:
                    await self._answer(await self._read())
        except (ConnectionError, EOFError, TimeoutError):
            pass
        except Exception as error:  # some clients ignore an error, but all notice the closing
            api_error = api_error_for(error)
            self._service.scheduler.counters.count_error("wyoming", api_error.status)
            log.warning("Wyoming: refused a request (%s)", api_error.code)
            with suppress(OSError):
                async with asyncio.timeout(self._service.limits.timeout_seconds):
                    await self._write(Error(api_error.message, api_error.code))
                    self._writer.write_eof()
                    # A client that is still writing would miss the error.
                    while await self._reader.read(65_536):
                        pass
        finally:
            self._writer.transport.abort()

    async def _answer(self, event: Event) -> None:
        if Describe.is_type(event.type):
            await self._write(_info(self._service.voices))
        elif Ping.is_type(event.type):
            await self._write(Pong(_request(event).text or None))
        elif Synthesize.is_type(event.type):
            request = _request(event)
            async with self._begin(request) as (job, synthesis):
                await self._say(job, synthesis, request.text, is_last=True)
        elif SynthesizeStart.is_type(event.type):
            async with self._begin(_request(event)) as (job, synthesis):
                await self._stream(job, synthesis)
            await self._write(SynthesizeStopped())
        elif SynthesizeChunk.is_type(event.type) or SynthesizeStop.is_type(event.type):
            raise ApiError(400, "invalid_event", "synthesize-start must come first")

    async def _stream(self, job: ScheduledJob, synthesis: SynthesisRequest) -> None:
        whole, has_chunks = "", False
        while not SynthesizeStop.is_type((event := await self._read()).type):
            if SynthesizeChunk.is_type(event.type):
                has_chunks = True
                await self._say(job, synthesis, _request(event).text, is_last=False)
            elif Synthesize.is_type(event.type):  # the chunks again, for servers that cannot stream
                whole = _request(event).text
            elif SynthesizeStart.is_type(event.type):
                raise ApiError(400, "invalid_event", "synthesize-stop must come first")
            else:
                await self._answer(event)
        await self._say(job, synthesis, "" if has_chunks else whole, is_last=True)

    @asynccontextmanager
    async def _begin(
        self, request: Request
    ) -> AsyncIterator[tuple[ScheduledJob, SynthesisRequest]]:
        served = await _choose_voice(self._service.voices, request.voice).load()
        synthesis = self._service.synthesis(served, request.options)
        self._has_started = False
        with self._service.scheduler.job("wyoming") as job:
            yield job, synthesis
        if job.warnings:
            log.warning("Wyoming: a text was spoken with %d warnings", len(job.warnings))

    async def _say(
        self, job: ScheduledJob, synthesis: SynthesisRequest, text: str, is_last: bool
    ) -> None:
        async def send(part: Part) -> None:
            if not self._has_started:  # any sooner, and a refused text would look like silence
                self._has_started = True
                await self._write(AudioStart(synthesis.rate, 2, 1))
            await self._write(AudioChunk(synthesis.rate, 2, 1, part.data))

        await job.deliver(encode(synthesis.say(text, is_last), "pcm", synthesis.rate), send)
        if is_last:
            if silence := synthesis.silence_if_empty():
                await send(Part(silence.encode("pcm")))
            # The protocol has no warning. A client may stop at an error, but ignores a new field.
            stop = AudioStop().event()
            if job.warnings:
                stop.data["warnings"] = list(job.warnings)
            await self._write(stop)

    async def _read(self) -> Event:
        await asyncio.sleep(0)  # a flood of events must not keep the other clients waiting
        try:
            async with asyncio.timeout(MAX_IDLE_SECONDS):
                event = await async_read_event(self._reader)
        except (AttributeError, KeyError, TypeError, RecursionError):
            event = None
        if event is None and self._reader.at_eof():
            raise EOFError
        if event is None or not isinstance(event.data, dict):
            raise ApiError(400, "invalid_event", "this is no Wyoming event, or it is too large")
        return event

    async def _write(self, message: Event | Eventable) -> None:
        event = message if isinstance(message, Event) else message.event()
        async with asyncio.timeout(2 * MAX_IDLE_SECONDS):
            await async_write_event(event, self._writer)


def _request(event: Event) -> Request:
    try:
        return Request.model_validate({k: v for k, v in event.data.items() if v is not None})
    except ValidationError as error:
        raise invalid(error.errors()) from error


def _choose_voice(voices: VoiceRegistry, wanted: RequestedVoice | None) -> ServedVoice:
    if wanted is None:
        return voices.find(None)
    if wanted.name and wanted.speaker:
        served = voices.find(wanted.name)
        with suppress(InputError):  # any speaker or blend of the same voice file
            served.loader.speakers.find(wanted.speaker)
            return served._replace(speaker=wanted.speaker)
        return voices.find(f"{wanted.name}:{wanted.speaker}")
    if wanted.name or wanted.speaker or not wanted.language:
        return voices.find(wanted.name or wanted.speaker)
    return voices.with_language(wanted.language)


@cache  # the version is read from disk
def _info(voices: VoiceRegistry) -> Info:
    common: dict[str, Any] = {
        "attribution": Attribution("fastspeech2", ""),
        "installed": True,
        "version": version("fastspeech2"),
    }
    listed = [
        TtsVoice(served.name, description=served.name, languages=served.language_tags, **common)
        for served in voices.all
    ]
    program = TtsProgram(
        "fastspeech2",
        description="Fast text to speech",
        voices=listed,
        supports_synthesize_streaming=True,
        **common,
    )
    return Info(tts=[program])
