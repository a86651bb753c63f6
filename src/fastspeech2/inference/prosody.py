"""Predicting durations, pitch and energy: from words to a sentence of a Score."""

from itertools import islice

from fastspeech2.audio.spectra import HOP
from fastspeech2.inference.onnx import OnnxBackend
from fastspeech2.score.intonation import rise
from fastspeech2.score.segment import DECIMALS, Segment, divided
from fastspeech2.score.sentence import Sentence, Word
from fastspeech2.text import TextWord, symbols_of
from fastspeech2.text.symbols import GAPS, SPACE
from fastspeech2.voices.speakers import Blend

MIN_PHONEME_FRAMES = 3  # the aligner gives no phoneme or pause less
MAX_PHONEME_FRAMES = 200
# Creak is tracked as unvoiced, and as noise it sounds hoarse. So a frame in doubt is voiced.
VOICING_THRESHOLD = 0.15
MAX_MODELLED_PAUSE_SECONDS = 0.3  # the model is told of no longer pause: the words would not change
MIN_COMMA_SECONDS = 0.12  # also within a word, as in a phone number
PAUSE_DB, PAUSE_EDGE_DB, FADE_DB = -64.0, -40.0, 12.0  # the most within a pause; the fall per frame
MAX_SPACE_FRAMES = 6  # where no punctuation asks for a pause


def plan(backend: OnnxBackend, blend: Blend, words: list[TextWord]) -> Sentence:
    symbols = symbols_of(words)
    if symbols[-1] == SPACE:  # where a very long sentence was cut
        symbols[-1] = ","
    _, predicted = backend.encode(tuple(symbols), blend)
    durations = _durations(words, symbols, predicted.tolist(), HOP / backend.rate)
    segments = iter(predict(backend, blend, symbols, durations))
    sentence = Sentence(
        next(segments),
        [_word(word, [*islice(segments, len(word.symbols))]) for word in words],
        Segment(SPACE, words[-1].after.rest, [], []),
        delay=words[0].delay,
        accent=blend.speaker.accent,
    )
    for word in sentence.words[:-1]:
        if word.segments[-1].symbol != SPACE:
            _silence(word.segments[-1])
    if words[-1].after.rises:
        rise(sentence)
    return sentence


def predict(
    backend: OnnxBackend, blend: Blend, symbols: list[str], durations: list[int]
) -> list[Segment]:
    """Return segments with the pitch and energy that suit `durations`, which are in frames."""
    states, _ = backend.encode(tuple(symbols), blend)
    hertz, voicing, level = backend.predict(states, blend, durations)
    pitch = (hertz.astype(float) * (voicing > VOICING_THRESHOLD)).round(DECIMALS["pitch"])
    energy = level.astype(float).round(DECIMALS["energy"])
    frame = HOP / backend.rate
    seconds = [frames * frame for frames in durations]
    return list(
        map(Segment, symbols, seconds, divided(pitch, durations), divided(energy, durations))
    )


def _durations(
    words: list[TextWord], symbols: list[str], predicted: list[float], frame: float
) -> list[int]:
    """Whole frames for each symbol. frame: its seconds."""
    breaks, place = {}, 0
    for word in words:
        breaks[place := place + len(word.symbols)] = word.after
    durations = []
    for i, (symbol, frames) in enumerate(zip(symbols, predicted, strict=True)):
        if symbol not in GAPS:
            durations.append(round(min(max(frames, MIN_PHONEME_FRAMES), MAX_PHONEME_FRAMES)))
            continue
        min_seconds = MIN_COMMA_SECONDS * (symbol == ",")
        if i == place:
            min_seconds = 0
        elif (after := breaks.get(i)) and after.pause is not None:
            min_seconds = min(after.pause, MAX_MODELLED_PAUSE_SECONDS)
        elif after:
            min_seconds = max(min_seconds, after.rest)
        limit = MAX_SPACE_FRAMES if symbol == SPACE else MAX_PHONEME_FRAMES
        count = round(max(min(frames, limit), min_seconds / frame))
        durations.append(count * (count >= MIN_PHONEME_FRAMES))
    return durations


def _silence(gap: Segment) -> None:
    """Some speakers fill a short pause with breath or echo, and then it is not heard as one."""
    last = len(gap.energy) - 1
    gap.energy = [
        min(level, max(PAUSE_DB, PAUSE_EDGE_DB - FADE_DB * min(i, last - i)))
        for i, level in enumerate(gap.energy)
    ]


def _word(word: TextWord, segments: list[Segment]) -> Word:
    pause, marks = word.after.pause, list(word.marks)
    return Word(word.text, word.span, word.spoken, segments, word.caption, pause, marks)
