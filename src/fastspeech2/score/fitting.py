"""Making sentences last a given time."""

from fastspeech2.errors import InputError, input_log
from fastspeech2.score.controls import RANGES
from fastspeech2.score.sentence import MAX_SENTENCE_SECONDS, Sentence
from fastspeech2.score.timing import end_of
from fastspeech2.text.annotations import Cue

MAX_CUE_SPEED = 2.0  # a factor
MAX_UNHURRIED_SPEED = 1.25  # SSML's "fast"; a cue that needs more is reported
MAX_UNNOTICED_DELAY_SECONDS = 0.1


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
    speed = _lowest_speed(sentences, 0, round(seconds * rate), rate, slowest, fastest)
    for sentence in sentences:
        sentence.adjust(speed=speed)
    _pad(sentences, 0, round(seconds * rate), rate)


def fit_cue(sentences: list[Sentence], cue: Cue, start: int, is_last: bool, rate: int) -> int:
    """Start the sentences at the cue's time, and speed them up if they would overrun it.

    `start`, where the previous cue ended, and the result, where this one ends, are in samples.
    """
    sentences[0].start = cue.start
    sentences[-1].rest.duration = sentences[-1].words[-1].segments[-1].duration = 0.0
    sentences[-1].words[-1].pause = 0.02  # enough to fade
    # Where cues overlap, a little haste lets the next one start on time.
    deadlines = (cue.end, MAX_CUE_SPEED), (cue.following, MAX_UNHURRIED_SPEED)
    speed, natural_end = 1.0, end_of(sentences, start, rate)
    for seconds, fastest in deadlines:
        if natural_end > (deadline := round(seconds * rate)):
            speed = max(speed, _lowest_speed(sentences, start, deadline, rate, 1.0, fastest))
    for sentence in sentences:
        sentence.adjust(speed=speed)
    _report(sentences[0], cue, speed, start / rate, end_of(sentences, start, rate) / rate)
    if is_last:
        until = min(cue.until, cue.start + MAX_SENTENCE_SECONDS - 1)
        _pad(sentences, start, round(until * rate), rate)
    return end_of(sentences, start, rate)


def _report(first: Sentence, cue: Cue, speed: float, soonest: float, end: float) -> None:
    """Warn of a cue that is hurried or late. `soonest` is where the previous cue ended."""
    faults, slot = [], f"its {cue.end - cue.start:.2f} s"
    if soonest - cue.start > MAX_UNNOTICED_DELAY_SECONDS:
        faults.append(f"starts {soonest - cue.start:.2f} s late, after the cue before")
    if (over := end - cue.end) > 0.005:
        faults.append(
            f"does not fit {slot}: at {speed:g} times the speed it ends {over:.2f} s late"
        )
    elif speed > MAX_UNHURRIED_SPEED:
        faults.append(f"is hurried to {speed:.2f} times the speed, to fit {slot}")
    if faults:
        begins = "".join(word.caption for word in first.words[:5]).strip()
        input_log.warning("the cue at line %d (%r) %s", cue.line, begins, ", and ".join(faults))


def _lowest_speed(
    sentences: list[Sentence], start: int, end: int, rate: int, slow: float, fast: float
) -> float:
    """The lowest speed at which the sentences finish by `end`, or else `fast`, by bisection."""
    for _ in range(14):
        speed = (slow * fast) ** 0.5
        is_late = end_of(sentences, start, rate, speed) > end
        slow, fast = (speed, fast) if is_late else (slow, speed)
    return fast


def _pad(sentences: list[Sentence], start: int, end: int, rate: int) -> None:
    last, spare = sentences[-1], max(end - end_of(sentences, start, rate), 0) / rate
    if last.words[-1].pause is None:
        last.rest.duration = round(last.rest.duration * rate) / rate + spare
    else:
        last.words[-1].pause += spare
