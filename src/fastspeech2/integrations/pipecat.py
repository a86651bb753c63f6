"""A text-to-speech service for Pipecat. docs/integrations.md shows its use."""

import asyncio
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from typing import Any, cast

from pipecat.frames.frames import ErrorFrame, Frame, InterruptionFrame, TTSAudioRawFrame
from pipecat.processors.frame_processor import FrameDirection
from pipecat.services.settings import ServiceSettings, TTSSettings
from pipecat.services.tts_service import TextAggregationMode, TTSService
from pipecat.utils.tracing.service_decorators import traced_tts
from pipecat.utils.types import NOT_GIVEN, NotGiven

from fastspeech2.errors import InputError
from fastspeech2.integrations import pacing
from fastspeech2.integrations.agents import Speaking, Transcript
from fastspeech2.speech.options import File, Keywords
from fastspeech2.speech.result import Speech
from fastspeech2.speech.voice import Voice


@dataclass
class FastSpeech2TTSSettings(TTSSettings):
    """`voice` names a speaker or a voice. Other options of `speak` may go in `extra`."""

    speed: float | None | NotGiven = NOT_GIVEN
    pitch: float | None | NotGiven = NOT_GIVEN
    energy: float | None | NotGiven = NOT_GIVEN


class FastSpeech2TTSService(TTSService):
    """Speaks in this process. The keywords are those of `Voice.speak` and of `TTSService`."""

    Settings = FastSpeech2TTSSettings

    def __init__(
        self,
        voice: Voice | File | None = None,
        *,
        settings: TTSSettings | None = None,
        **keywords: Any,
    ):
        options = _options(keywords)
        self._speaking = Speaking.start(voice, options)
        stored: TTSSettings = self.Settings(
            model="fastspeech2", voice=None, language=None, speed=None, pitch=None, energy=None
        )
        if settings is not None:
            self._speaking = self._changed(settings)
            stored.apply_update(settings)
        keywords = {name: value for name, value in keywords.items() if name not in options}
        keywords["text_aggregation_mode"] = TextAggregationMode.SENTENCE  # a token has no melody
        super().__init__(
            push_start_frame=True,
            push_stop_frames=True,
            push_text_frames=False,
            settings=stored,
            **keywords,
        )
        self._playout = pacing.Playout()
        self._origins: dict[str, float] = {}  # when each context's first audio is heard

    def can_generate_metrics(self) -> bool:
        return True

    @traced_tts
    async def run_tts(self, text: str, context_id: str) -> AsyncGenerator[Frame | None, None]:
        await self.start_tts_usage_metrics(text)
        (voice, options, _), rate = self._speaking, self.sample_rate
        transcript = Transcript(options)
        chunks = voice.astream(transcript.add(text, is_last=True), sample_rate=rate, **options)
        spoken = 0.0  # seconds of this text
        try:
            with pacing.words_optional():
                async for chunk in chunks:
                    pause = 0 if spoken else self._playout.remaining(pacing.sentence_pause(options))
                    if len((gap := pacing.silence(pause, rate)).samples):
                        yield self._frame(gap, context_id)[0]
                    frame, start = self._frame(chunk, context_id)
                    yield frame
                    pieces = transcript.pieces(chunk.words)
                    times = [(piece.strip(), start + word.start - spoken) for piece, word in pieces]
                    await self.add_word_timestamps(times, context_id)
                    spoken += chunk.duration
        except InputError as error:
            yield ErrorFrame(str(error), exception=error)
        if not spoken:  # Pipecat would wait for audio, and then take the service for broken
            yield self._frame(pacing.silence(pacing.WORDLESS_SECONDS, rate), context_id)[0]

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        if isinstance(frame, InterruptionFrame):
            self._playout = pacing.Playout()
        await super().process_frame(frame, direction)

    async def on_audio_context_completed(self, context_id: str) -> None:
        self._origins.pop(context_id, None)

    async def on_audio_context_interrupted(self, context_id: str) -> None:
        self._origins.pop(context_id, None)

    async def _update_settings(self, delta: ServiceSettings) -> dict[str, Any]:
        try:
            self._speaking = await asyncio.to_thread(self._changed, delta)
        except InputError as error:
            await self.push_error(str(error), exception=error)
            return {}
        return await super()._update_settings(cast(TTSSettings, delta))

    def _changed(self, settings: ServiceSettings) -> Speaking:
        given = {key: value for key, value in settings.given_fields().items() if value is not None}
        return self._speaking.changed(_options(given), given.get("voice"), given.get("language"))

    def _frame(self, chunk: Speech, context_id: str) -> tuple[TTSAudioRawFrame, float]:
        """Also return when it is heard, in seconds of its context. Waits for the text count."""
        start = self._playout.add(chunk.duration)
        frame = TTSAudioRawFrame(chunk.encode("pcm"), chunk.sample_rate, 1, context_id=context_id)
        return frame, start - self._origins.setdefault(context_id, start)


def _options(keywords: dict[str, Any]) -> Keywords:
    names = keywords.keys() & Keywords.__annotations__
    return cast(Keywords, {name: keywords[name] for name in names})
