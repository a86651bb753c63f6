"""Planning: from words, or from a Score, to sentences with every option applied."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from fastspeech2.errors import InputError, input_log
from fastspeech2.inference import prosody
from fastspeech2.inference.onnx import OnnxBackend
from fastspeech2.score.fitting import fit_duration
from fastspeech2.score.segment import Segment
from fastspeech2.score.sentence import Sentence, check_sentence
from fastspeech2.score.styling import StyledSentence, apply_passages, apply_styles
from fastspeech2.score.variation import vary
from fastspeech2.speech.options import File, Options
from fastspeech2.text import TextWord
from fastspeech2.text.annotations import Style
from fastspeech2.voices.file import Speaker, Tensors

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

    def __init__(
        self, backend: OnnxBackend, aligner: LazyAligner, speakers: list[Speaker], options: Options
    ):
        self._backend, self._aligner, self._options = backend, aligner, options
        self._speakers = {speaker.name: speaker for speaker in speakers}
        self._unknown_speakers: set[str] = set()  # each is warned of once
        self.speaker = speakers[0].name if options.speaker is None else options.speaker
        self._index(self.speaker)  # an unknown speaker fails at once

    def predict(self, words: list[TextWord]) -> StyledSentence:
        """Return the model's own delivery of one sentence."""
        speaker = self._choose_speaker(words[0].style.speaker)
        sentence = prosody.plan(self._backend, self._index(speaker), words)
        sentence.speaker = None if speaker == self.speaker else speaker
        return StyledSentence(sentence, [word.style for word in words])

    def copy(self, sentences: list[Sentence]) -> Iterator[StyledSentence]:
        """Check all of a Score's sentences now, and then yield copies, which may be edited."""
        for sentence in sentences:
            self.speaker_of(sentence)
            check_sentence(sentence, self._backend.symbols)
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
        yield from sentences

    def speaker_of(self, sentence: Sentence) -> int:
        return self._index(sentence.speaker or self.speaker)

    def _index(self, name: str) -> int:
        if name not in self._speakers:
            raise InputError(f"no speaker {name!r}: this voice has {', '.join(self._speakers)}")
        return list(self._speakers).index(name)

    def _choose_speaker(self, wanted: str | None) -> str:
        """An unknown name gets the call's speaker, so that another engine's SSML is spoken."""
        if wanted is None or wanted in self._speakers:
            return wanted or self.speaker
        if wanted in ("male", "female"):
            choose = min if wanted == "male" else max
            return choose(self._speakers, key=lambda name: self._speakers[name].pitch)
        if wanted not in self._unknown_speakers:
            self._unknown_speakers.add(wanted)
            names = ", ".join(self._speakers)
            input_log.warning(
                "%s speaks for %r: this voice has only %s", self.speaker, wanted, names
            )
        return self.speaker

    def _transfer_prosody(self, sentences: list[Sentence], recording: File) -> None:
        from fastspeech2.speech.prosody_transfer import transfer_prosody  # slow to import

        def predict(sentence: Sentence, durations: list[int]) -> list[Segment]:
            symbols = list(sentence.symbols)
            return prosody.predict(self._backend, self.speaker_of(sentence), symbols, durations)

        def median(sentence: Sentence) -> float:
            return self._speakers[sentence.speaker or self.speaker].pitch

        aligner, rate = self._aligner.loaded, self._backend.rate
        transfer_prosody(sentences, recording, aligner, rate, predict, median)

    def _adjust(self, predicted: Iterable[StyledSentence], first: int) -> Iterator[StyledSentence]:
        options = self._options
        for number, styled in enumerate(predicted, first):
            if options.variation:
                rng = np.random.default_rng([options.seed, number])
                vary(styled.sentence, options.variation, rng)
            apply_styles(styled)
            styled.sentence.adjust(**options.controls)
            yield styled
