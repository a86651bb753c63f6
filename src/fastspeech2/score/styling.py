"""Applying the markup's styles as edits to the Score, clamped to each control's range."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple, TypeVar

import numpy as np

from fastspeech2.errors import input_log
from fastspeech2.score.controls import clamp
from fastspeech2.score.fitting import fit_cue
from fastspeech2.score.segment import Segment, bend, scale, starts, voiced_pitch
from fastspeech2.score.sentence import Sentence, Word
from fastspeech2.text.annotations import Change, Shape, Silence, Style
from fastspeech2.text.symbols import GAPS, SPACE, START

T = TypeVar("T")

EXACT_PAUSE = "="  # the symbol of an exact pause, which no speed changes
WHISPER_DB = -8.0


class StyledSentence(NamedTuple):
    sentence: Sentence
    styles: list[Style]  # one for each word


def apply_styles(styled: StyledSentence) -> None:
    if all(style.is_plain for style in set(styled.styles)):
        return
    sentence = styled.sentence
    for word, style in zip(sentence.words, styled.styles, strict=True):
        if style.emphasis:
            word.emphasize(style.emphasis)
        if style.is_whispered:
            _whisper(word)
        word.bleep = style.is_bleeped
    for change, segments in _runs(styled, lambda style: style.pitch_range):
        if change != Change() and len(hertz := voiced_pitch(segments)):
            width = max(float(np.ptp(np.percentile(hertz, [5, 95]))), 1)
            scale(segments, pitch_range=clamp("pitch_range", change.of(width) / width))
    for change, segments in _runs(styled, lambda style: style.pitch):
        scale(segments, pitch=_semitones([change], segments)[0])
    for speed, segments in _runs(styled, lambda style: style.speed):
        scale(segments, speed=clamp("speed", speed))
    for energy, segments in _runs(styled, lambda style: style.energy):
        scale(segments, energy=clamp("energy", energy))
        if energy == -math.inf:
            for segment in segments:
                segment.pitch, segment.energy = [], []


def _whisper(word: Word) -> None:
    """Take the voice out of a word, so that the generator makes it from noise alone."""
    scale(word.segments, energy=WHISPER_DB)
    for segment in word.segments:
        segment.pitch = [0.0] * len(segment.pitch)


def apply_passages(text: Iterable[StyledSentence], rate: int) -> Iterator[Sentence]:
    """Apply SSML's contours and durations, and subtitles' cues, which may span sentences."""
    end = 0
    for passage, is_last in _passages(part for styled in text for part in _by_cue(styled)):
        sentences = [styled.sentence for styled in passage]
        _apply_shapes(passage)
        if cue := passage[0].styles[0].cue:
            end = fit_cue(sentences, cue, end, is_last, rate)
        yield from sentences


def _by_cue(styled: StyledSentence) -> Iterator[StyledSentence]:
    """Divide a sentence that runs over several cues. Its parts keep the melody of the whole."""
    sentence, styles = styled
    if styles[0].cue == styles[-1].cue:
        yield styled
        return
    lead, first = sentence.lead, 0
    for _, run in groupby(styles, lambda style: style.cue):
        end = first + len(list(run))
        words = sentence.words[first:end]
        if (gap := words[-1].segments[-1]).symbol == SPACE:
            gap.symbol = ","  # the model has never seen speech end without punctuation
        part = replace(sentence, lead=lead, words=words, rest=replace(sentence.rest))
        yield StyledSentence(part, styles[first:end])
        lead, first = Segment(START, 0.0, [], []), end


def _passages(text: Iterable[StyledSentence]) -> Iterator[tuple[list[StyledSentence], bool]]:
    """Group the sentences that share a cue or shape. The flag marks one still open at the end."""
    passage: list[StyledSentence] = []
    for styled in text:
        if passage and _passage(passage[-1].styles[-1]) != _passage(styled.styles[0]):
            yield passage, False
            passage = []
        passage.append(styled)
        if not _passage(styled.styles[-1]):
            yield passage, False
            passage = []
    if passage:
        yield passage, True


def _passage(style: Style) -> object:
    return style.cue or style.shapes[:1]


def _apply_shapes(passage: list[StyledSentence]) -> None:
    shapes: dict[Shape, list[tuple[Sentence, Word]]] = {}
    for sentence, styles in passage:
        for word, style in zip(sentence.words, styles, strict=True):
            for shape in reversed(style.shapes):
                shapes.setdefault(shape, []).append((sentence, word))
    # Pauses come first, since a duration includes them, and then the inner shapes.
    for shape in sorted(shapes, key=lambda shape: (not shape.silence, len(shapes[shape]))):
        if shape.silence:
            for sentence, word in shapes[shape][:-1]:
                _apply_silence(shape.silence, sentence, word)
        else:
            _apply_shape(shape, [one for pair in shapes[shape] for one in _with_pause(*pair)])


def _apply_silence(silence: Silence, sentence: Sentence, word: Word) -> None:
    gap = word.segments[-1]
    if gap.symbol in silence.gaps and word.pause is None:
        own = gap.duration + sentence.rest.duration * (word is sentence.words[-1])
        word.pause = silence.seconds + own * silence.is_extra


def _with_pause(sentence: Sentence, word: Word) -> list[Segment]:
    """Return the word's segments, with any exact pause in place of the gaps that it replaces."""
    segments = _with_edges(sentence, word)
    if word.pause is None:
        return segments
    gap = next(i for i, segment in enumerate(segments) if segment is word.segments[-1])
    return [*segments[:gap], Segment(EXACT_PAUSE, word.pause, [], [])]


def _apply_shape(shape: Shape, segments: list[Segment]) -> None:
    phonemes = [
        i for i, segment in enumerate(segments) if segment.symbol not in (*GAPS, EXACT_PAUSE)
    ]
    segments = segments[phonemes[0] : phonemes[-1] + 1]
    length = starts(segments)[-1]
    if shape.contour:
        times = [share * length for share, _ in shape.contour]
        bend(segments, times, _semitones([to for _, to in shape.contour], segments))
    if shape.duration is not None:
        fixed = sum(segment.duration for segment in segments if segment.symbol == EXACT_PAUSE)
        speed = (length - fixed) / max(shape.duration - fixed, 1e-6)
        if shape.is_limit:
            speed = max(speed, 1)
        if speed != clamp("speed", speed):
            speed = clamp("speed", speed)
            lasts = fixed + (length - fixed) / speed
            input_log.warning("%s lasts %.2f s, not %g", shape.where, lasts, shape.duration)
        scale(segments, speed=speed)


def _runs(styled: StyledSentence, key: Callable[[Style], T]) -> Iterator[tuple[T, list[Segment]]]:
    pairs = zip(styled.sentence.words, styled.styles, strict=True)
    for value, run in groupby(pairs, lambda pair: key(pair[1])):
        yield value, [segment for word, _ in run for segment in _with_edges(styled.sentence, word)]


def _with_edges(sentence: Sentence, word: Word) -> list[Segment]:
    lead = [sentence.lead] if word is sentence.words[0] else []
    return [*lead, *word.segments, *([sentence.rest] if word is sentence.words[-1] else [])]


def _semitones(changes: list[Change], segments: list[Segment]) -> list[float]:
    """Convert changes of pitch to semitones. Those in Hz count from the median."""
    if set(changes) == {Change()} or not len(hertz := voiced_pitch(segments)):
        return [0.0] * len(changes)
    median = float(np.median(hertz))
    return [clamp("pitch", 12 * math.log2(max(to.of(median), 1) / median)) for to in changes]
