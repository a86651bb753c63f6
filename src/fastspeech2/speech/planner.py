"""From a text or a Score, and the options, to the sentences that will be voiced."""

import os
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy

import numpy as np

from fastspeech2.errors import InputError, input_log
from fastspeech2.inference import prosody as planner
from fastspeech2.inference.onnx import OnnxBackend
from fastspeech2.score import timing as frames
from fastspeech2.score.fitting import fit_duration
from fastspeech2.score.score import Score, Segment, Sentence
from fastspeech2.score.styling import StyledSentence, apply_passages, apply_styles
from fastspeech2.score.variation import vary
from fastspeech2.speech.options import File, Options
from fastspeech2.speech.prefetch import SERIAL, Prefetcher
from fastspeech2.text import Choices, Lexicon, Text, TextWord, read_sentences
from fastspeech2.text.annotations import Style
from fastspeech2.voices.file import Speaker, Tensors

NO_WORDS = "there is nothing to say: the text has no words"


class Planner:
    """Serves one call. Sentences pass through it one by one, unless an option needs them all."""

    def __init__(
        self, network: OnnxBackend, aligner: Tensors, speakers: list[Speaker], options: Options
    ):
        self._network, self._aligner, self._options = network, aligner, options
        self._speakers = {speaker.name: speaker for speaker in speakers}
        self._strangers: set[str] = set()
        self.speaker = speakers[0].name if options.speaker is None else options.speaker
        self._index(self.speaker)

    def sentences(self, text: Text | Score, ahead: Prefetcher = SERIAL) -> Iterator[Sentence]:
        network = self._network
        if isinstance(text, Score):
            for sentence in text.sentences:
                self.speaker_of(sentence)
                frames.check(sentence, network.symbols)
            return self.direct(_not_empty(_copy(one) for one in text.sentences if one.words))
        choices = Choices(self.lexicon(), self._options.unreadable, self._options.input_format)
        read = read_sentences(text, choices, network.language, network.symbols)
        return self.direct(_not_empty(ahead.stream(self.plan, read)))

    def lexicon(self) -> Lexicon | None:
        given, language = self._options.lexicon, self._network.language
        if isinstance(given, Mapping):
            return Lexicon(given, language)
        return Lexicon.load(given, language) if isinstance(given, str | os.PathLike) else given

    def direct(self, lines: Iterable[StyledSentence], first: int = 0) -> Iterator[Sentence]:
        """first: how many lines of the text came before these."""
        options, rate = self._options, self._network.rate
        if options.like is not None:
            lines = self._imitate(lines, options.like)
        sentences: Iterable[Sentence] = apply_passages(self._adjust(lines, first), rate)
        if options.duration is not None:
            sentences = list(sentences)
            fit_duration(sentences, options.duration, rate)
        yield from sentences

    def speaker_of(self, sentence: Sentence) -> int:
        return self._index(sentence.speaker or self.speaker)

    def _index(self, name: str) -> int:
        if name not in self._speakers:
            raise InputError(f"no speaker {name!r}: this voice has {', '.join(self._speakers)}")
        return list(self._speakers).index(name)

    def plan(self, words: list[TextWord]) -> StyledSentence:
        speaker = self._cast(words[0].style.speaker)
        sentence = planner.plan(self._network, self._index(speaker), words)
        sentence.speaker = None if speaker == self.speaker else speaker
        return StyledSentence(sentence, [word.style for word in words])

    def _cast(self, wanted: str | None) -> str:
        """Markup written for another engine names its voices, and is still spoken."""
        if wanted is None or wanted in self._speakers:
            return wanted or self.speaker
        if wanted in ("male", "female"):
            choose = min if wanted == "male" else max
            return choose(self._speakers, key=lambda name: self._speakers[name].pitch)
        if wanted not in self._strangers:
            self._strangers.add(wanted)
            names = ", ".join(self._speakers)
            input_log.warning(
                "%s speaks for %r: this voice has only %s", self.speaker, wanted, names
            )
        return self.speaker

    def _imitate(self, lines: Iterable[StyledSentence], recording: File) -> list[StyledSentence]:
        from fastspeech2.speech import (
            prosody_transfer as imitation,  # with the aligner, it is slow to import
        )

        def predict(sentence: Sentence, durations: list[int]) -> list[Segment]:
            symbols = list(sentence.symbols)
            return planner.predict(self._network, self.speaker_of(sentence), symbols, durations)

        def median(sentence: Sentence) -> float:
            return self._speakers[sentence.speaker or self.speaker].pitch

        lines = list(lines)
        sentences = [line.sentence for line in lines]
        imitation.imitate(sentences, recording, self._aligner, self._network.rate, predict, median)
        return lines

    def _adjust(self, lines: Iterable[StyledSentence], first: int) -> Iterator[StyledSentence]:
        options = self._options
        for number, line in enumerate(lines, first):
            if options.variation:
                rng = np.random.default_rng([options.seed, number])
                vary(line.sentence, options.variation, rng)
            apply_styles(line)
            line.sentence.adjust(**options.controls)
            yield line


def _copy(sentence: Sentence) -> StyledSentence:
    return StyledSentence(deepcopy(sentence), [Style()] * len(sentence.words))


def _not_empty(lines: Iterator[StyledSentence]) -> Iterator[StyledSentence]:
    if (first := next(lines, None)) is None:
        raise InputError(NO_WORDS)
    yield first
    yield from lines
