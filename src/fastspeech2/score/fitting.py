"""Making sentences last a given time."""

from fastspeech2.errors import InputError, input_log
from fastspeech2.score.controls import RANGES
from fastspeech2.score.sentence import MAX_SENTENCE_SECONDS, Sentence
from fastspeech2.score.timing import end_of
from fastspeech2.text.annotations import Cue

MAX_CUE_SPEED = 2.0  # a factor


def fit_duration(sentences: list[Sentence], seconds: float, rate: int) -> None:
    """Change the speed to last `seconds`. Exact pauses stay, and silence fills any remainder."""
    if any(sentence.start is not None for sentence in sentences):
        raise InputError("subtitles have their own times, and take no duration")
    slowest, fastest, _ = RANGES["speed"]
    shortest, longest = (end_of(sentences, 0, rate, speed) / rate for speed in (fastest, slowest))
    if not shortest <= seconds <= longest:
        raise InputError(
            f"this text can last from {shortest + 0.005:.2f} to {longest - 0.005:.2f} s, "
            f"not {seconds:g}"
        )
    _fit_speed(sentences, 0, round(seconds * rate), rate, slowest, fastest)
    _pad(sentences, 0, round(seconds * rate), rate)


def fit_cue(sentences: list[Sentence], cue: Cue, start: int, is_last: bool, rate: int) -> int:
    """Start the sentences at the cue's time, and speed them up if they would overrun it.

    `start`, where the previous cue ended, and the result, where this one ends, are in samples.
    """
    sentences[0].start = cue.start
    sentences[-1].rest.duration = sentences[-1].words[-1].segments[-1].duration = 0.0
    sentences[-1].words[-1].pause = 0.02  # enough to fade
    deadline = round(cue.end * rate)
    if end_of(sentences, start, rate) > deadline:
        _fit_speed(sentences, start, deadline, rate, 1.0, MAX_CUE_SPEED)
    if (over := (end_of(sentences, start, rate) - deadline) / rate) > 0:
        begins = "".join(word.caption for word in sentences[0].words[:5]).strip()
        input_log.warning(
            "the cue at %s (%r) does not fit its %.2f s: at %g times the speed it ends %.2f s late",
            *(cue.where, begins, cue.end - cue.start, MAX_CUE_SPEED, over),
        )
    if is_last:
        until = min(cue.until, cue.start + MAX_SENTENCE_SECONDS - 1)
        _pad(sentences, start, round(until * rate), rate)
    return end_of(sentences, start, rate)


def _fit_speed(
    sentences: list[Sentence], start: int, end: int, rate: int, slow: float, fast: float
) -> None:
    """Adjust the sentences to the lowest speed at which they finish by `end`, by bisection."""
    for _ in range(14):
        speed = (slow * fast) ** 0.5
        is_late = end_of(sentences, start, rate, speed) > end
        slow, fast = (speed, fast) if is_late else (slow, speed)
    for sentence in sentences:
        sentence.adjust(speed=fast)


def _pad(sentences: list[Sentence], start: int, end: int, rate: int) -> None:
    last, spare = sentences[-1], max(end - end_of(sentences, start, rate), 0) / rate
    if last.words[-1].pause is None:
        last.rest.duration = round(last.rest.duration * rate) / rate + spare
    else:
        last.words[-1].pause += spare
