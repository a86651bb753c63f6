"""Making sentences last a given time."""

from fastspeech2.errors import InputError, input_log
from fastspeech2.score import timing as frames
from fastspeech2.score.score import RANGES, Sentence
from fastspeech2.speech.renderer import end_of
from fastspeech2.text.annotations import Cue

MAX_CUE_SPEED = 2.0  # the most that a cue is sped up


def fit_duration(sentences: list[Sentence], seconds: float, rate: int) -> None:
    """Exact pauses keep their length, and what rounding leaves over is silence at the end."""
    if any(sentence.start is not None for sentence in sentences):
        raise InputError("subtitles have their own times, and take no duration")
    slowest, fastest, _ = RANGES["speed"]
    shortest, longest = (end_of(sentences, 0, rate, speed) / rate for speed in (fastest, slowest))
    if not shortest <= seconds <= longest:
        raise InputError(
            f"this text can last from {shortest + 0.005:.2f} to {longest - 0.005:.2f} s, "
            f"not {seconds:g}"
        )
    _hurry(sentences, 0, round(seconds * rate), rate, slowest, fastest)
    _pad(sentences, 0, round(seconds * rate), rate)


def fit_cue(sentences: list[Sentence], cue: Cue, clock: int, is_last: bool, rate: int) -> int:
    """Starts them on cue, as much faster as they need. Returns where they end, in samples."""
    sentences[0].start = cue.start
    sentences[-1].rest.duration = sentences[-1].words[-1].segments[-1].duration = 0.0
    sentences[-1].words[-1].pause = 0.02  # enough to fade
    deadline = round(cue.end * rate)
    if end_of(sentences, clock, rate) > deadline:
        _hurry(sentences, clock, deadline, rate, 1.0, MAX_CUE_SPEED)
    if (over := (end_of(sentences, clock, rate) - deadline) / rate) > 0:
        begins = "".join(word.caption for word in sentences[0].words[:5]).strip()
        input_log.warning(
            "the cue at %s (%r) does not fit its %.2f s: at %g times the speed it ends %.2f s late",
            *(cue.where, begins, cue.end - cue.start, MAX_CUE_SPEED, over),
        )
    if is_last:
        _pad(
            sentences,
            clock,
            round(min(cue.until, cue.start + frames.MAX_SENTENCE_SECONDS - 1) * rate),
            rate,
        )
    return end_of(sentences, clock, rate)


def _hurry(
    sentences: list[Sentence], clock: int, end: int, rate: int, slow: float, fast: float
) -> None:
    """To the lowest speed at which they are over by `end`."""
    for _ in range(14):
        speed = (slow * fast) ** 0.5
        is_late = end_of(sentences, clock, rate, speed) > end
        slow, fast = (speed, fast) if is_late else (slow, speed)
    for sentence in sentences:
        sentence.adjust(speed=fast)


def _pad(sentences: list[Sentence], clock: int, end: int, rate: int) -> None:
    last, spare = sentences[-1], max(end - end_of(sentences, clock, rate), 0) / rate
    if last.words[-1].pause is None:
        last.rest.duration = round(last.rest.duration * rate) / rate + spare
    else:
        last.words[-1].pause += spare
