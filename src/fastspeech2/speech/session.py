"""The one pipeline from text to speech: read, plan, render."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from operator import call
from typing import NamedTuple

from fastspeech2.errors import InputError
from fastspeech2.inference import mels
from fastspeech2.inference.onnx import OnnxBackend
from fastspeech2.inference.synthesiser import Synthesiser
from fastspeech2.inference.vocoder import Vocoder
from fastspeech2.score.score import Score
from fastspeech2.score.sentence import Sentence
from fastspeech2.score.styling import StyledSentence
from fastspeech2.speech.options import Options
from fastspeech2.speech.planner import LazyAligner, Planner
from fastspeech2.speech.prefetch import SERIAL, Prefetcher
from fastspeech2.speech.renderer import Renderer
from fastspeech2.speech.result import Speech
from fastspeech2.text import Lexicon, Text, TextOptions, TextWord, read_sentences
from fastspeech2.text.annotations import Style
from fastspeech2.text.languages import front_end
from fastspeech2.text.reader import Reader

MIN_SAMPLE_RATE, MAX_SAMPLE_RATE = 8000, 192_000
NO_WORDS = "there is nothing to say: the text has no words"


class Models(NamedTuple):
    """The loaded parts of a voice, which all its sessions share."""

    backend: OnnxBackend
    aligner: LazyAligner
    vocoder: Vocoder | None  # an outside one, in place of the voice's own


class Session:
    """The state of one call or request. Making it checks the options.

    `sentences` and `speak` take a whole text through the pipeline. `read`, `plan` and `render` are
    its steps, for a caller that has work of its own between them.
    """

    def __init__(
        self,
        models: Models,
        options: Options,
        sample_rate: int | None = None,
        mel: bool = False,
        sound: bool = True,
    ):
        backend = self._backend = models.backend
        self.planner = Planner(backend, models.aligner, options)
        rate = backend.rate if sample_rate is None else sample_rate
        if rate not in range(MIN_SAMPLE_RATE, MAX_SAMPLE_RATE + 1):
            raise InputError(
                f"the sample rate must be from {MIN_SAMPLE_RATE} to {MAX_SAMPLE_RATE} Hz, "
                f"not {rate}"
            )
        if mel:
            mels.check_voice(backend, "a mel")
        elif not sound:
            raise InputError("sound=False leaves nothing to make: add mel=True")
        synthesiser = Synthesiser(backend, models.vocoder, sound, mel)
        self.renderer = Renderer(synthesiser, self.planner, int(rate))
        self.clock = self.renderer.clock
        lexicon = _lexicon(options, backend.language)
        self.text_options = TextOptions(
            lexicon,
            options.unreadable,
            options.input_format,
            self.planner.language_of,
            self.planner.symbols_of,
        )
        self.language = self.planner.language_of(Style())

    @cached_property
    def reader(self) -> Reader:
        """Made on first use: a Score can be spoken without its language's front end."""
        return Reader(front_end(self.language, self._backend.symbols), self.text_options)

    def read(self, fragment: str, is_last: bool) -> Iterator[list[TextWord]]:
        """Add to the text, and yield the words of each sentence that more text cannot change."""
        return self.reader.finish(fragment) if is_last else self.reader.add(fragment)

    def plan(self, read: Iterable[list[TextWord]], first: int = 0) -> Iterator[Sentence]:
        """Plan each sentence as it is asked for. first: how many of the text came before these."""
        return self.planner.edit(map(self.planner.predict, read), first)

    def render(self, sentence: Sentence) -> Iterator[Speech]:
        """Yield any silence before the sentence, and then its speech. The clock moves on."""
        return map(call, self.renderer.jobs(sentence))

    def sentences(self, text: Text | Score, prefetcher: Prefetcher = SERIAL) -> Iterator[Sentence]:
        """Read and plan a whole text, or apply the options to a copy of a Score."""
        if isinstance(text, Score):
            predicted = self.planner.copy(text.sentences)
        else:
            read = read_sentences(text, self.text_options, self.language, self._backend.symbols)
            predicted = prefetcher.stream(self.planner.predict, read)
        return self.planner.edit(_not_empty(predicted))

    def speak(self, text: Text | Score, prefetcher: Prefetcher = SERIAL) -> Iterator[Speech]:
        sentences = self.sentences(text, prefetcher)
        jobs = (job for sentence in sentences for job in self.renderer.jobs(sentence))
        return prefetcher.stream(call, jobs)


def _lexicon(options: Options, language: str) -> Lexicon | None:
    if (given := options.lexicon) is None:
        return None
    if isinstance(given, Mapping):
        return Lexicon(given, language)
    return Lexicon.load(given, language) if isinstance(given, str | os.PathLike) else given


def _not_empty(sentences: Iterator[StyledSentence]) -> Iterator[StyledSentence]:
    if (first := next(sentences, None)) is None:
        raise InputError(NO_WORDS)
    yield first
    yield from sentences
