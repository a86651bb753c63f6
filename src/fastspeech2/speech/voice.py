"""The public face of speaking."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import replace
from operator import call
from typing import Self, Unpack

from fastspeech2.errors import InputError
from fastspeech2.inference import mels
from fastspeech2.inference.onnx import ONE_CORE, OnnxBackend
from fastspeech2.inference.runtime import Runtime
from fastspeech2.inference.synthesiser import Synthesiser
from fastspeech2.inference.vocoder import Vocoder
from fastspeech2.score.score import Score
from fastspeech2.speech.options import File, Keywords, Options
from fastspeech2.speech.planner import Planner
from fastspeech2.speech.prefetch import SERIAL, Prefetcher
from fastspeech2.speech.renderer import Renderer
from fastspeech2.speech.result import Speech
from fastspeech2.text import Excerpt, Text
from fastspeech2.voices.catalog import DEFAULT
from fastspeech2.voices.file import VoiceFile

RATES = range(8000, 192_001)


class Voice:
    """One voice file, ready to speak. Several threads may share it.

    A text is plain, Markdown, SSML, SRT or WebVTT. docs/speaking.md lists the options.
    """

    def __init__(self, file: VoiceFile, runtime: Runtime = ONE_CORE, vocoder: File | None = None):
        self.card, self.sample_rate, self.language = file.card, file.sample_rate, file.language
        self.speakers = [speaker.name for speaker in file.speakers]
        self.symbols = list(file.symbols)
        self._network = OnnxBackend(file, runtime)
        self._aligner, self._speakers = file.aligner, file.speakers
        self._vocoder = None
        if vocoder is not None:
            mels.check_voice(self._network, "an outside vocoder")
            self._vocoder = Vocoder(vocoder, self._network.runtime)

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

    def plan(self, text: str | Score, **options: Unpack[Keywords]) -> Score:
        """How the text would be said, to edit and then `speak`."""
        director = self.director(Options(**options), text)
        return Score(director.speaker, list(director.sentences(text, self._ahead(text))))

    def speak(
        self,
        text: str | Score,
        *,
        sample_rate: int | None = None,
        mel: bool = False,
        sound: bool = True,
        **options: Unpack[Keywords],
    ) -> Speech:
        """mel: also give the log mel. Without `sound`, no vocoder runs: the samples are silence."""
        chunks = self.stream(text, sample_rate=sample_rate, mel=mel, sound=sound, **options)
        return Speech.join(chunks)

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
        return self._stream(text, Options(**options), self._ahead(text), sample_rate, mel, sound)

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
        asked, ahead = Options(**options), Prefetcher(self._network.workers)
        director = self.director(asked)
        self.renderer(director, sample_rate, mel, sound)  # bad options are not one text's fault
        asked = replace(asked, lexicon=director.lexicon())

        def speak(numbered: tuple[int, str | Score]) -> Speech:
            number, text = numbered
            try:
                chunks = self._stream(text, asked, SERIAL, sample_rate, mel, sound)
                return Speech.join(ahead.until_exit(chunks))
            except InputError as error:
                raise InputError(f"in text {number} of the batch: {error}") from error

        # A generator may go on to edit the Score that it has just given.
        return ahead.map(speak, enumerate(map(deepcopy, texts), 1))

    def director(self, options: Options, text: Text | Score = "") -> Planner:
        """The first half of `stream`, for the server, which takes a step at a time."""
        if isinstance(text, Score):
            options = options.for_score(text)
        return Planner(self._network, self._aligner, self._speakers, options)

    def renderer(
        self, director: Planner, sample_rate: int | None, mel: bool = False, sound: bool = True
    ) -> Renderer:
        """And the second half."""
        rate = self.sample_rate if sample_rate is None else sample_rate
        if rate not in RATES:
            raise InputError(f"the sample rate must be from 8000 to 192000 Hz, not {rate}")
        if mel:
            mels.check_voice(self._network, "a mel")
        elif not sound:
            raise InputError("sound=False leaves nothing to make: add mel=True")
        synthesiser = Synthesiser(self._network, self._vocoder, sound, mel)
        return Renderer(synthesiser, director.speaker_of, int(rate))

    def _stream(
        self,
        text: Text | Score,
        options: Options,
        ahead: Prefetcher,
        rate: int | None,
        mel: bool,
        sound: bool,
    ) -> Iterator[Speech]:
        director = self.director(options, text)
        renderer = self.renderer(director, rate, mel, sound)
        jobs = (job for one in director.sentences(text, ahead) for job in renderer.jobs(one))
        return ahead.stream(call, jobs)

    def _ahead(self, text: Text | Score) -> Prefetcher:
        """To wait for fragments that have not come would hold back the sound that is ready."""
        workers, is_whole = self._network.workers, isinstance(text, str | Excerpt | Score)
        return Prefetcher(workers) if is_whole and workers > 1 else SERIAL
