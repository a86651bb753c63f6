"""What markup asks for, as edits to the Score. What is beyond a control's range goes to its end."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple, TypeVar

import numpy as np

from fastspeech2.errors import input_log
from fastspeech2.score import segment as contours
from fastspeech2.score.fitting import fit_cue
from fastspeech2.score.score import Segment, Sentence, Word, within
from fastspeech2.text.annotations import Change, Shape, Style
from fastspeech2.text.symbols import GAPS

T = TypeVar("T")

EXACT = "="  # stands for an exact pause, which no speed changes


class StyledSentence(NamedTuple):
    sentence: Sentence
    styles: list[Style]  # one for each word


def apply_styles(line: StyledSentence) -> None:
    if set(line.styles) <= {Style()}:
        return
    sentence = line.sentence
    for word, style in zip(sentence.words, line.styles, strict=True):
        if style.emphasis:
            word.emphasize(style.emphasis)
    for change, segments in _runs(line, lambda style: style.pitch_range):
        if change != Change() and len(hertz := contours.voiced(segments)):
            width = max(float(np.ptp(np.percentile(hertz, [5, 95]))), 1)
            contours.scale(segments, pitch_range=within("pitch_range", change.of(width) / width))
    for change, segments in _runs(line, lambda style: style.pitch):
        contours.scale(segments, pitch=_semitones([change], segments)[0])
    for speed, segments in _runs(line, lambda style: style.speed):
        contours.scale(segments, speed=within("speed", speed))
    for energy, segments in _runs(line, lambda style: style.energy):
        contours.scale(segments, energy=within("energy", energy))
        if energy == -math.inf:
            for segment in segments:
                segment.pitch, segment.energy = [], []


def apply_passages(lines: Iterable[StyledSentence], rate: int) -> Iterator[Sentence]:
    """Shapes and cues, for which the sentences that they span are held back."""
    clock = 0
    for held, is_last in _passages(lines):
        sentences = [line.sentence for line in held]
        _apply_shapes(held)
        if cue := held[0].styles[0].cue:
            clock = fit_cue(sentences, cue, clock, is_last, rate)
        yield from sentences


def _passages(lines: Iterable[StyledSentence]) -> Iterator[tuple[list[StyledSentence], bool]]:
    """The lines that belong together, and whether the text ended while they were held."""
    held: list[StyledSentence] = []
    for line in lines:
        if held and _passage(held[-1].styles[-1]) != _passage(line.styles[0]):
            yield held, False
            held = []
        held.append(line)
        if not _passage(line.styles[-1]):
            yield held, False
            held = []
    if held:
        yield held, True


def _passage(style: Style) -> object:
    return style.cue or style.shapes[:1]


def _apply_shapes(lines: list[StyledSentence]) -> None:
    shapes: dict[Shape, list[Segment]] = {}
    for sentence, styles in lines:
        for word, style in zip(sentence.words, styles, strict=True):
            for shape in reversed(style.shapes):
                shapes.setdefault(shape, []).extend(_as_heard(sentence, word))
    for shape in sorted(shapes, key=lambda shape: len(shapes[shape])):  # the inner ones first
        _shape(shape, shapes[shape])


def _as_heard(sentence: Sentence, word: Word) -> list[Segment]:
    segments = _with_edges(sentence, word)
    if word.pause is None:
        return segments
    gap = next(i for i, segment in enumerate(segments) if segment is word.segments[-1])
    return [*segments[:gap], Segment(EXACT, word.pause, [], [])]


def _shape(shape: Shape, segments: list[Segment]) -> None:
    sounds = [i for i, segment in enumerate(segments) if segment.symbol not in (*GAPS, EXACT)]
    segments = segments[sounds[0] : sounds[-1] + 1]
    length = contours.starts(segments)[-1]
    if shape.contour:
        times = [share * length for share, _ in shape.contour]
        contours.bend(segments, times, _semitones([to for _, to in shape.contour], segments))
    if shape.duration is not None:
        fixed = sum(segment.duration for segment in segments if segment.symbol == EXACT)
        speed = (length - fixed) / max(shape.duration - fixed, 1e-6)
        if speed != within("speed", speed):
            speed = within("speed", speed)
            lasts = fixed + (length - fixed) / speed
            input_log.warning("%s lasts %.2f s, not %g", shape.where, lasts, shape.duration)
        contours.scale(segments, speed=speed)


def _runs(line: StyledSentence, key: Callable[[Style], T]) -> Iterator[tuple[T, list[Segment]]]:
    pairs = zip(line.sentence.words, line.styles, strict=True)
    for value, run in groupby(pairs, lambda pair: key(pair[1])):
        yield value, [segment for word, _ in run for segment in _with_edges(line.sentence, word)]


def _with_edges(sentence: Sentence, word: Word) -> list[Segment]:
    lead = [sentence.lead] if word is sentence.words[0] else []
    return [*lead, *word.segments, *([sentence.rest] if word is sentence.words[-1] else [])]


def _semitones(changes: list[Change], segments: list[Segment]) -> list[float]:
    """Hertz count from the median."""
    if set(changes) == {Change()} or not len(hertz := contours.voiced(segments)):
        return [0.0] * len(changes)
    middle = float(np.median(hertz))
    return [within("pitch", 12 * math.log2(max(to.of(middle), 1) / middle)) for to in changes]
