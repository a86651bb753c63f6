"""Planning: from words, or from a Score, to sentences with every option applied."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from fastspeech2.errors import InputError
from fastspeech2.inference import prosody
from fastspeech2.inference.onnx import OnnxBackend
from fastspeech2.score.fitting import fit_duration
from fastspeech2.score.segment import Segment
from fastspeech2.score.sentence import Sentence, check_sentence
from fastspeech2.score.styling import StyledSentence, apply_passages, apply_styles
from fastspeech2.score.variation import vary
from fastspeech2.speech.options import File, Options
from fastspeech2.speech.other_voices import OtherVoices
from fastspeech2.speech.speaker_choice import SpeakerChoice
from fastspeech2.text import TextWord
from fastspeech2.text.annotations import Style
from fastspeech2.text.pauses import SENTENCE
from fastspeech2.voices.file import Tensors
from fastspeech2.voices.speakers import Blend, reading_language

if TYPE_CHECKING:
    from fastspeech2.alignment.aligner import Aligner


class LazyAligner:
    """A voice's aligner. Only `like` needs it, and making it takes milliseconds."""

    def __init__(self, tensors: Tensors):
        self._tensors = tensors

    @cached_property
    def loaded(self) -> "Aligner":
        from fastspeech2.alignment.aligner import Aligner  # slow to import

        return Aligner(**self._tensors)


class Planner:
    """Serves one call. Sentences pass through it one by one, unless an option needs them all."""

    def __init__(self, backend: OnnxBackend, aligner: LazyAligner, options: Options):
        self._backend, self._aligner, self._options = backend, aligner, options
        self._others = OtherVoices(backend)
        self._choice = SpeakerChoice(backend.speakers, options.speaker, self._others)
        self.speaker = self._choice.usual.name

    def predict(self, words: list[TextWord]) -> StyledSentence:
        """Return the model's own delivery of one sentence."""
        speaker = self._choice.of(words[0].style).name
        backend = self._others.backend_of(speaker)
        sentence = prosody.plan(backend, backend.speakers.find(speaker), words)
        sentence.speaker = None if speaker == self.speaker else speaker
        return StyledSentence(sentence, [word.style for word in words])

    def copy(self, sentences: list[Sentence]) -> Iterator[StyledSentence]:
        """Check all of a Score's sentences now, and then yield copies, which may be edited."""
        for sentence in sentences:
            self.blend_of(sentence)
            check_sentence(sentence, self.backend_of(sentence).symbols)
        spoken = (sentence for sentence in sentences if sentence.words)
        return (StyledSentence(deepcopy(one), [Style()] * len(one.words)) for one in spoken)

    def edit(self, predicted: Iterable[StyledSentence], first: int = 0) -> Iterator[Sentence]:
        """Apply `like`, variation, the markup and the controls, and then fit any given length.

        first: how many sentences of the text came before these. Each one's number seeds it.
        """
        options, rate = self._options, self._backend.rate
        if options.like is not None:
            predicted = list(predicted)
            self._transfer_prosody([styled.sentence for styled in predicted], options.like)
        sentences: Iterable[Sentence] = apply_passages(self._adjust(predicted, first), rate)
        if options.duration is not None:
            sentences = list(sentences)
            fit_duration(sentences, options.duration, rate)
        for sentence in sentences:
            check_sentence(sentence)  # an edit may have taken it past a limit
            yield sentence

    def backend_of(self, sentence: Sentence) -> OnnxBackend:
        return self._others.backend_of(sentence.speaker) if sentence.speaker else self._backend

    def blend_of(self, sentence: Sentence) -> Blend:
        return self.backend_of(sentence).speakers.find(sentence.speaker or self.speaker)

    def language_of(self, style: Style) -> str:
        """The front end that reads words of this style: their speaker's accent decides."""
        speaker = self._choice.of(style)
        return reading_language(speaker.accent, self._others.backend_of(speaker.name).language)

    def symbols_of(self, style: Style) -> frozenset[str]:
        return self._others.backend_of(self._choice.of(style).name).symbols

    def _transfer_prosody(self, sentences: list[Sentence], recording: File) -> None:
        from fastspeech2.speech.prosody_transfer import transfer_prosody  # slow to import

        if any(self.backend_of(sentence) is not self._backend for sentence in sentences):
            raise InputError("a recording can be imitated only in the voice's own language")

        def predict(sentence: Sentence, durations: list[int]) -> list[Segment]:
            symbols = list(sentence.symbols)
            return prosody.predict(self._backend, self.blend_of(sentence), symbols, durations)

        def median(sentence: Sentence) -> float:
            return self.blend_of(sentence).speaker.pitch

        aligner, rate = self._aligner.loaded, self._backend.rate
        transfer_prosody(sentences, recording, aligner, rate, predict, median)

    def _adjust(self, predicted: Iterable[StyledSentence], first: int) -> Iterator[StyledSentence]:
        options = self._options
        for number, styled in enumerate(predicted, first):
            if options.variation:
                rng = np.random.default_rng([options.seed, number])
                vary(styled.sentence, options.variation, rng)
            if options.sentence_pause is not None:
                _set_pause(styled.sentence, options.sentence_pause)
            apply_styles(styled)
            styled.sentence.adjust(**options.controls)
            yield styled


def _set_pause(sentence: Sentence, seconds: float) -> None:
    """A paragraph stays longer by as much as before. Exact pauses and the text's end stay."""
    last, extra = sentence.words[-1], sentence.rest.duration - SENTENCE.rest
    if last.pause is None and extra >= 0:
        last.pause = seconds + extra
