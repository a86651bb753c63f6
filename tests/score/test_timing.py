"""Exact pauses, and contours that are squeezed to fit."""

import numpy as np
import pytest
from measures import cut, level, silence_after

from fastspeech2.score.timing import contours, time_sentence, unhurried

LINE = "We all know the long way around the yellow barn."
TEXT = f"{LINE} It costs $38.50, or so they say!"


def test_a_hurried_contour_is_as_smooth_as_a_planned_one(fixed_voice):
    def steps(speed):
        (sentence,) = fixed_voice.plan(LINE, speed=speed).sentences
        _, energy = contours(sentence, time_sentence(sentence, None).durations)
        return np.mean(np.diff(energy) ** 2)

    assert steps(1.5) < 1.3 * steps(1)  # merely squeezed, it would be twice as rough


def test_smoothing_leaves_short_pauses_and_quiet_words_quiet(fixed_voice):
    score = fixed_voice.plan(LINE)
    score.words[1].pause = 0.05
    speech = fixed_voice.speak(score)
    start = round(speech.words[1].end * speech.sample_rate)
    assert level(speech.samples[start : start + 1200]) < -55

    score = fixed_voice.plan(LINE, speed=1.5)
    loud = level(cut(speech := fixed_voice.speak(score), speech.words[4]))
    score.words[4].adjust(energy=-40)
    assert level(cut(speech := fixed_voice.speak(score), speech.words[4])) < loud - 28


@pytest.mark.parametrize("seconds", [0, 0.013, 0.4, 5])
@pytest.mark.parametrize("index", [2, 9])
def test_pauses_are_exact(fixed_voice, index, seconds):
    score = fixed_voice.plan(TEXT)
    score.words[index].pause = seconds
    speech = fixed_voice.speak(score, speed=1.3)
    assert silence_after(speech, index) == pytest.approx(seconds, abs=2e-4)
    start = int(speech.words[index].end * speech.sample_rate)
    assert (
        seconds < 0.1 or level(speech.samples[start + 500 :][: int(seconds * 24_000) - 1000]) < -60
    )


def test_the_more_speech_is_squeezed_the_less_the_model_hurries(fixed_voice):
    def decoded_frames(speed):
        (sentence,) = fixed_voice.plan(LINE, speed=speed).sentences
        return sum(unhurried(sentence, time_sentence(sentence, None).durations))

    plain, *frames = map(decoded_frames, (1, 1.5, 1.75, 2, 3))
    assert frames[0] == pytest.approx(plain / 1.5, rel=0.1)
    assert frames[0] < frames[1] < frames[2] < frames[3] == pytest.approx(plain, rel=0.1)
