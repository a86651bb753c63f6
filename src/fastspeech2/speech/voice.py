"""The Voice class, which is the library's way to speak."""

from collections.abc import AsyncGenerator, AsyncIterable, Iterable, Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Self, Unpack

from fastspeech2.errors import InputError
from fastspeech2.inference import mels
from fastspeech2.inference.onnx import ONE_CORE, OnnxBackend
from fastspeech2.inference.runtime import Runtime
from fastspeech2.inference.vocoder import Vocoder
from fastspeech2.score.score import Score
from fastspeech2.speech.options import File, Keywords, Options
from fastspeech2.speech.planner import LazyAligner
from fastspeech2.speech.prefetch import SERIAL, Prefetcher
from fastspeech2.speech.result import Speech
from fastspeech2.speech.session import Models, Session
from fastspeech2.text import Excerpt, Text
from fastspeech2.text.reader import Signal
from fastspeech2.voices.catalog import DEFAULT
from fastspeech2.voices.file import VoiceFile


class Voice:
    """One voice file, ready to speak. Several threads may share it.

    A text is plain, Markdown, SSML, SRT or WebVTT. docs/speaking.md lists the options.
    """

    def __init__(self, file: VoiceFile, runtime: Runtime = ONE_CORE, vocoder: File | None = None):
        self.card, self.sample_rate, self.language = file.card, file.sample_rate, file.language
        self.speakers = [speaker.name for speaker in file.speakers]
        self.symbols = list(file.symbols)
        backend, outside = OnnxBackend(file, runtime), None
        if vocoder is not None:
            mels.check_voice(backend, "an outside vocoder")
            outside = Vocoder(vocoder, backend.runtime)
        aligner = LazyAligner(file.aligner)
        self.models = Models(backend, aligner, outside)  # to make a Session

    @classmethod
    def load(
        cls,
        voice: File | None = None,
        threads: int = 1,
        *,
        device: str = "cpu",
        vocoder: File | None = None,
    ) -> Self:
        """A bundled voice by name, or a voice file. vocoder: an ONNX file to replace its own."""
        runtime = Runtime(threads, device)
        voice = DEFAULT if voice is None else voice
        file = VoiceFile.load(voice)
        try:
            return cls(file, runtime, vocoder)
        except InputError:
            raise
        except Exception as error:  # ONNX Runtime's errors share no other base
            raise InputError(f"{voice} is damaged: its model does not load") from error

    def plan(self, text: str | Excerpt | Score, **options: Unpack[Keywords]) -> Score:
        """How the text would be said, to edit and then `speak`."""
        session = self._session(text, Options(**options))
        return Score(session.planner.speaker, list(session.sentences(text, self._prefetcher(text))))

    def speak(
        self,
        text: str | Score,
        *,
        sample_rate: int | None = None,
        mel: bool = False,
        sound: bool = True,
        loudness: float | None = None,
        **options: Unpack[Keywords],
    ) -> Speech:
        """mel: also give the log mel. Without `sound`, no vocoder runs: the samples are silence.

        loudness: in LUFS, to which the whole is brought.
        """
        chunks = self.stream(text, sample_rate=sample_rate, mel=mel, sound=sound, **options)
        speech = Speech.join(chunks)
        return speech if loudness is None else speech.with_loudness(loudness)

    def stream(
        self,
        text: Text | Score,
        *,
        sample_rate: int | None = None,
        mel: bool = False,
        sound: bool = True,
        **options: Unpack[Keywords],
    ) -> Iterator[Speech]:
        """The samples of `speak`, a sentence at a time. The text may arrive in fragments."""
        session = self._session(text, Options(**options), sample_rate, mel, sound)
        return session.speak(text, self._prefetcher(text))

    async def astream(
        self,
        text: Text | Score | AsyncIterable[str | Signal | None],
        *,
        sample_rate: int | None = None,
        mel: bool = False,
        sound: bool = True,
        **options: Unpack[Keywords],
    ) -> AsyncGenerator[Speech, None]:
        """`stream`, for `async for`. It never blocks the event loop, and stops if cancelled."""
        import asyncio  # slow to import

        from fastspeech2.speech import asynchronous

        def stream(text: Text | Score) -> Iterator[Speech]:
            yield from self.stream(text, sample_rate=sample_rate, mel=mel, sound=sound, **options)

        asked = Options(**options)
        if not isinstance(text, AsyncIterable):
            chunks = asynchronous.on_thread(stream(text))
        elif asked.like is not None or asked.duration is not None:  # these need the whole text
            chunks = asynchronous.on_thread(stream([fragment async for fragment in text]))
        else:  # a session may have a lexicon's file to read
            session = await asyncio.to_thread(Session, self.models, asked, sample_rate, mel, sound)
            chunks = asynchronous.speak(session, text)
        async for chunk in chunks:
            yield chunk

    def speak_batch(
        self,
        texts: Iterable[str | Score],
        *,
        sample_rate: int | None = None,
        mel: bool = False,
        sound: bool = True,
        **options: Unpack[Keywords],
    ) -> Iterator[Speech]:
        """What `speak` gives for each text, in their order. Each thread takes a text."""
        if isinstance(texts, str):
            raise TypeError("speak_batch takes a list of texts: for one, use speak")
        asked, prefetcher = Options(**options), Prefetcher(self.models.backend.workers)
        # Bad options fail now, as they are no one text's fault, and the lexicon is loaded once.
        lexicon = Session(self.models, asked, sample_rate, mel, sound).text_options.lexicon
        asked = replace(asked, lexicon=lexicon)

        def speak(numbered: tuple[int, str | Score]) -> Speech:
            number, text = numbered
            try:
                chunks = self._session(text, asked, sample_rate, mel, sound).speak(text)
                return Speech.join(prefetcher.until_exit(chunks))
            except InputError as error:
                raise InputError(f"in text {number} of the batch: {error}") from error

        # A generator may go on to edit the Score that it has just given.
        return prefetcher.map(speak, enumerate(map(deepcopy, texts), 1))

    def _session(
        self,
        text: Text | Score,
        options: Options,
        sample_rate: int | None = None,
        mel: bool = False,
        sound: bool = True,
    ) -> Session:
        if isinstance(text, Score):
            options = options.for_score(text)
        return Session(self.models, options, sample_rate, mel, sound)

    def _prefetcher(self, text: Text | Score) -> Prefetcher:
        """Fragments are not prefetched: waiting for them would hold back audio that is ready."""
        workers, is_whole = self.models.backend.workers, isinstance(text, str | Excerpt | Score)
        return Prefetcher(workers) if is_whole and workers > 1 else SERIAL
