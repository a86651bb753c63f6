"""The limits that a sentence of a Score must keep."""

import pytest

from fastspeech2 import InputError

PARTS = ("lead", "phoneme", "gap", "paused gap", "rest")


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("duration", -1, "negative"),
        ("duration", 1e9, "600 s"),
        ("duration", float("nan"), "negative"),
        ("pitch", [5.0], "pitch"),
        ("energy", [float("inf")], "energy"),
        ("symbol", "QQ", "'QQ'"),
    ],
)
def test_an_impossible_score_is_refused(fixed_voice, field, value, cause):
    score = fixed_voice.plan("Hello")
    setattr(score.words[0].segments[1], field, value)
    with pytest.raises(InputError, match=cause):
        fixed_voice.speak(score)


def part_of(sentence, name):
    """Of these, the rest and a gap that a pause replaces never reach the model."""
    first, second = sentence.words
    second.pause = 0.2
    parts = sentence.lead, first.segments[0], first.segments[-1], second.segments[-1], sentence.rest
    return dict(zip(PARTS, parts, strict=True))[name]


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("contour", ["pitch", "energy"])
@pytest.mark.parametrize("value", [float("nan"), 1e300, -300])
def test_a_score_that_is_spoiled_as_it_streams_is_refused(fixed_voice, part, contour, value):
    score = fixed_voice.plan("Hi. Go on.")
    chunks = fixed_voice.stream(score)
    next(chunks)
    setattr(part_of(score.sentences[1], part), contour, [20, value, 20])
    with pytest.raises(InputError, match=f"begins 'Go', {contour} must be"):
        next(chunks)


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("method", ["plan", "speak"])
def test_an_option_cannot_take_a_score_past_a_limit(fixed_voice, part, method):
    score = fixed_voice.plan("Go on.")
    part_of(score.sentences[0], part).energy = [18.0]
    getattr(fixed_voice, method)(score, energy=2)
    with pytest.raises(InputError, match="energy must be from -200 to 20 dB"):
        getattr(fixed_voice, method)(score, energy=3)
