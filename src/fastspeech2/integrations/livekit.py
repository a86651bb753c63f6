"""Text to speech for LiveKit Agents. docs/integrations.md shows its use."""

from collections.abc import AsyncIterable, AsyncIterator
from typing import Never, Unpack

from livekit.agents import APIConnectOptions, APIError, tts, utils
from livekit.agents.types import DEFAULT_API_CONNECT_OPTIONS, TimedString

from fastspeech2.errors import InputError
from fastspeech2.integrations import pacing
from fastspeech2.integrations.agents import Speaking, Transcript
from fastspeech2.speech.options import File, Keywords
from fastspeech2.speech.voice import Voice
from fastspeech2.text.reader import FLUSH, Signal


class TTS(tts.TTS[Never]):
    """Speaks in this process. The options are those of `Voice.speak`."""

    def __init__(
        self,
        voice: Voice | File | None = None,
        *,
        language: str | None = None,
        sample_rate: int | None = None,
        **options: Unpack[Keywords],
    ):
        self._speaking = Speaking.start(voice, options)
        if language is not None:
            self.update_options(language=language)
        super().__init__(
            capabilities=tts.TTSCapabilities(streaming=True, aligned_transcript=True),
            sample_rate=sample_rate or self._speaking.voice.sample_rate,
            num_channels=1,
        )

    @property
    def provider(self) -> str:
        return "fastspeech2"

    @property
    def model(self) -> str:
        return self._speaking.voice.language

    def update_options(
        self,
        *,
        voice: Voice | File | None = None,
        language: str | None = None,
        **options: Unpack[Keywords],
    ) -> None:
        """Change how the next replies are spoken."""
        self._speaking = self._speaking.changed(options, voice, language)

    def synthesize(
        self, text: str, *, conn_options: APIConnectOptions = DEFAULT_API_CONNECT_OPTIONS
    ) -> "ChunkedStream":
        return ChunkedStream(tts=self, input_text=text, conn_options=conn_options)

    def stream(
        self, *, conn_options: APIConnectOptions = DEFAULT_API_CONNECT_OPTIONS
    ) -> "SynthesizeStream":
        return SynthesizeStream(tts=self, conn_options=conn_options)

    async def _speak(
        self, text: str | AsyncIterable[str | Signal], emitter: tts.AudioEmitter
    ) -> None:
        (voice, options, _), rate = self._speaking, self.sample_rate
        transcript = Transcript(options)
        text = transcript.add(text, True) if isinstance(text, str) else _added(text, transcript)
        request, is_stream, seconds = utils.shortuuid(), not isinstance(text, str), 0.0
        emitter.initialize(
            request_id=request,
            sample_rate=rate,
            num_channels=1,
            mime_type="audio/pcm",
            stream=is_stream,
        )
        if is_stream:
            emitter.start_segment(segment_id=request)
        try:
            with pacing.words_optional():
                async for chunk in voice.astream(text, sample_rate=rate, **options):
                    for piece, word in transcript.pieces(chunk.words):
                        emitter.push_timed_transcript(TimedString(piece, word.start, word.end))
                    emitter.push(chunk.encode("pcm"))
                    seconds += chunk.duration
        except InputError as error:
            raise APIError(str(error), retryable=False) from error
        if transcript.rest:
            emitter.push_timed_transcript(TimedString(transcript.rest, seconds, seconds))
        if not seconds:
            emitter.push(pacing.silence(pacing.WORDLESS_SECONDS, rate).encode("pcm"))


class ChunkedStream(tts.ChunkedStream):
    _tts: TTS

    async def _run(self, output_emitter: tts.AudioEmitter) -> None:
        await self._tts._speak(self.input_text, output_emitter)


class SynthesizeStream(tts.SynthesizeStream):
    _tts: TTS

    async def _run(self, output_emitter: tts.AudioEmitter) -> None:
        await self._tts._speak(self._fragments(), output_emitter)

    async def _fragments(self) -> AsyncIterator[str | Signal]:
        async for given in self._input_ch:
            self._mark_started()
            yield given if isinstance(given, str) else FLUSH


async def _added(
    fragments: AsyncIterable[str | Signal], transcript: Transcript
) -> AsyncIterator[str | Signal]:
    async for fragment in fragments:
        if fragment is FLUSH:
            yield transcript.add("", is_last=True)
            yield FLUSH
        else:
            yield transcript.add(fragment, is_last=False)
